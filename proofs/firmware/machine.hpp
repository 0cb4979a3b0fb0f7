// The memory and the host around the processor, for one path at a time.
#pragma once

#include "proofs/firmware/brancher.hpp"

namespace mondex::firmware {

/// The state in which a call begins, given the card's RAM.
State at_entry(Setting& setting, Memory ram);

/// The instruction at the PC would branch on the order of a long log.
struct BeginsSort {};

/// Each function may add paths to `forks`, which must begin it again. Each
/// throws NeedsNoProof if the path ends there, and Inconclusive at a limit.
class Machine final : Bus {
 public:
  Machine(Setting& setting, State& state, std::vector<State>& forks);

  /// Runs the instruction at the PC, and says how it went on. Throws
  /// BeginsSort.
  Control step();
  /// Runs the host's function at the PC, and returns from it.
  void call_host();
  /// Checks all that must be true once the card's function has returned.
  void finish();

 private:
  bool decide(Bit condition) override;
  std::uint32_t value_of(Bits bits) override {
    return bits.is_number() ? bits.payload : brancher_.value_of(bits);
  }
  Bits load(Bits address, unsigned size, Alignment alignment) override;
  void store(Bits address, Bits value, Alignment alignment) override;
  void set_stack_pointer(Address address) override;
  [[noreturn]] void fault(const std::string& what) override;
  [[noreturn]] void give_up(const std::string& why) override;

  [[nodiscard]] std::string doing(const std::string& what) const;
  const Instruction& fetch();
  Bits& argument(std::size_t place) {
    return r_[convention_.arguments.at(place)];
  }
  void check(chip::Access access, Address start, std::uint32_t size);
  Address allowed(chip::Access access, Bits address, unsigned size,
                  Alignment alignment);
  Bits byte_at(Address address);
  Bits byte_read_at(Address address);
  Octets bytes_at(Address start, std::uint32_t size);
  Bits byte_of_command(Bits offset);
  [[nodiscard]] bool compares_records(Bit condition) const;
  bool asks_for_code(Address message);
  void call_mac();
  Bits call_storage(bool reads);
  Octets response();

  Setting& setting_;
  State& state_;
  Brancher brancher_;
  const Convention& convention_ = setting_.program.convention();
  std::vector<Bits>& r_ = state_.registers.r;
  Decide decide_ = [this](Bit condition) {
    return brancher_.decide(condition);
  };
  StorageRules storage_;
};

}  // namespace mondex::firmware
