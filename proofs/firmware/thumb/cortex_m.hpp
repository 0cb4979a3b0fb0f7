// Arm's Cortex-M, as the proof and the emulator see a processor.
#pragma once

#include "proofs/firmware/thumb/operation.hpp"

namespace mondex::firmware::thumb {

Processor cortex_m(Features features);

}  // namespace mondex::firmware::thumb
