// A program's instructions, and the shape of its functions.
//
// The shapes only say in which order to follow paths and where to try to join
// them. If one is wrong the proof is slower, but no less sound.
#pragma once

#include <bitset>
#include <unordered_map>

#include "proofs/firmware/chip/image.hpp"
#include "proofs/firmware/thumb/instruction.hpp"

namespace mondex::firmware {

/// A bit for each word at the top of the stack, where a compiler keeps what it
/// has no register for.
using StackWords = std::bitset<256>;

struct Place {
  /// An instruction ranks after those that lead to it, and a whole loop before
  /// what follows the loop.
  std::uint32_t rank = 0;
  /// At the head of a loop, this is the rank of a path that has come round
  /// again: it waits for the others to finish the turn.
  std::uint32_t rank_again = 0;
  /// The registers that may be read before they are next written.
  std::uint16_t live = 0;
  /// The words that the function stores to and, from here, will not load first.
  StackWords spent;
  bool is_join = false;
};

/// All that can be reached from one address without calling or returning.
using Flow = std::unordered_map<Address, Place>;

class Program {
 public:
  explicit Program(const chip::Image& image) : image_(image) {}

  [[nodiscard]] const chip::Image& image() const { return image_; }
  /// Returns null if there is no supported instruction in constant memory.
  const Instruction* at(Address address);
  /// Says why `at` returned null.
  [[nodiscard]] std::string why_not(Address address) const;
  const Flow& flow_from(Address root);

 private:
  [[nodiscard]] std::span<const std::uint8_t> code_at(Address address) const;

  const chip::Image& image_;
  Decoder decoder_;
  std::unordered_map<Address, std::optional<Instruction>> instructions_;
  std::unordered_map<Address, Flow> flows_;
};

}  // namespace mondex::firmware
