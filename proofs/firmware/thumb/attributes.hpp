// Reads which architecture a program is built for.
#pragma once

#include "proofs/firmware/thumb/operation.hpp"

namespace mondex::firmware::thumb {

/// `attributes` is the ELF file's section `.ARM.attributes`. A file that names
/// no M-profile architecture is taken to be for ARMv6-M, which every Cortex-M
/// runs.
Features features_in(std::span<const std::uint8_t> attributes);

}  // namespace mondex::firmware::thumb
