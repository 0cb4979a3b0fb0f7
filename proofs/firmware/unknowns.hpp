// The inputs of a call, and the MAC. They are symbols during the proof, and
// numbers when a counterexample is run.
#pragma once

#include <map>
#include <unordered_set>

#include "proofs/firmware/bits/bit_solver.hpp"
#include "purse/sealed.hpp"

namespace mondex::firmware {

class Unknowns {
 public:
  Unknowns() = default;
  /// Takes each input from the model, and each tag from a real MAC.
  Unknowns(Model model, const Mac& mac)
      : model_(std::move(model)), mac_(&mac) {}

  [[nodiscard]] bool are_numbers() const { return model_.has_value(); }

  /// These two give inputs that tell nothing of any tag.
  Bits value(const std::string& name, unsigned width);
  Octets bytes(const std::string& name, std::size_t count);
  [[nodiscard]] bool is_public(Bits symbol) const {
    return public_.contains(symbol.payload);
  }
  /// These may hold a tag.
  Octets secret_bytes(const std::string& name, std::size_t count);
  /// The symbols of the condition that `secret_bytes` has made.
  const std::vector<Bits>& secret_bytes_in(Bit condition);

  /// Messages that are written alike get the same symbols as their tag.
  Octets tag(const Octets& message);

  /// A condition under which two things that end in tags are equal. Where it
  /// can, it compares what went under the MAC, and not the tags.
  Bit same_sealed(std::span<const Bits> a, std::span<const Bits> b) const;

  /// A condition under which the bytes end with their right tag, likewise.
  Bit is_sealed(std::span<const Bits> bytes);

  /// The messages on whose tags the conditions depend, oldest first.
  [[nodiscard]] std::vector<Octets> messages_in(const Path& conditions) const;

  /// Adds all that is known of the MAC: equal messages have equal tags.
  void add_laws_of_mac(Path& conditions);

 private:
  using Kind = std::unordered_set<std::uint32_t>;

  Bits input(const std::string& name, unsigned width);
  Octets inputs(const std::string& name, std::size_t count, Kind& kind);
  [[nodiscard]] const Octets* message_of(std::span<const Bits> tag) const;

  std::optional<Model> model_;
  const Mac* mac_ = nullptr;
  std::map<std::string, Octets> bytes_;  ///< Making their names is slow.
  /// These have the indexes of symbols.
  Kind public_;
  Kind secret_;
  std::unordered_map<std::uint32_t, std::vector<Bits>> secrets_in_;
  std::map<Octets, Octets> tags_;
  /// Each symbol of a tag leads to its message.
  std::map<Bits, const Octets*> messages_;
};

Octets octets(Bytes bytes);
/// Each must be a number.
std::vector<std::uint8_t> numbers(std::span<const Bits> bytes);

}  // namespace mondex::firmware
