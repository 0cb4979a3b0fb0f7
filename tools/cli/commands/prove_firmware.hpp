// `mondex prove --firmware` proves a card's machine code.
#pragma once

#include "proofs/firmware/prover.hpp"
#include "tools/cli/output.hpp"

namespace mondex::cli {

Exit prove_firmware(const std::string& path, firmware::Options options,
                    bool json);

}  // namespace mondex::cli
