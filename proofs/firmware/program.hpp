// A program's instructions, and the shape of its functions.
//
// The shapes only say in which order to follow paths and where to try to join
// them. If one is wrong the proof is slower, but no less sound.
#pragma once

#include <unordered_map>

#include "proofs/firmware/chip/image.hpp"

namespace mondex::firmware {

struct Place {
  /// An instruction ranks after those that lead to it, and a whole loop before
  /// what follows the loop.
  std::uint32_t rank = 0;
  /// At the head of a loop, this is the rank of a path that has come round
  /// again: it waits for the others to finish the turn.
  std::uint32_t rank_again = 0;
  /// The registers that may be read before they are next written.
  RegisterSet live;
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
  [[nodiscard]] const Convention& convention() const {
    return image_.processor().convention;
  }
  /// The instruction that the program is loaded with, or null if it is not
  /// supported.
  const Instruction* at(Address address);
  /// Code in RAM may have been changed. There must be an instruction at the
  /// address, and `byte_at` gives memory as it is now.
  bool is_as_loaded(Address address, const auto& byte_at) {
    if (!has_code_in_ram_ || !image_.section_at(address)->writable) return true;
    for (Address i = 0; i < at(address)->size; ++i) {
      if (!byte_at(address + i).is(image_.code_at(address)[i])) return false;
    }
    return true;
  }
  /// Says why `at` returned null.
  [[nodiscard]] std::string why_not(Address address) const;
  const Flow& flow_from(Address root);

 private:
  const chip::Image& image_;
  bool has_code_in_ram_ = false;
  std::unordered_map<Address, std::optional<Instruction>> instructions_;
  std::unordered_map<Address, Flow> flows_;
};

}  // namespace mondex::firmware
