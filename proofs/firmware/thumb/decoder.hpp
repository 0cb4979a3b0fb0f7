// Reads an instruction by the table of encodings.
#pragma once

#include "proofs/firmware/thumb/operation.hpp"

namespace mondex::firmware::thumb {

/// An instruction's second byte says whether it has two or four.
constexpr std::uint8_t size_of_instruction(std::uint8_t second_byte) {
  return second_byte >= 0xE8 ? 4 : 2;
}

/// Returns nothing for an instruction that the architecture lacks or gives no
/// meaning, or that the proof leaves out.
std::optional<Operation> decode(std::span<const std::uint8_t> code,
                                Features features);

}  // namespace mondex::firmware::thumb
