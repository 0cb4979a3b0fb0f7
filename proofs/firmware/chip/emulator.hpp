// Runs a card's program in an emulator, through the C API.
#pragma once

#include <memory>
#include <span>
#include <stdexcept>
#include <vector>

#include "proofs/firmware/chip/memory_map.hpp"
#include "purse/wire.hpp"

struct uc_context;
struct uc_struct;

namespace mondex::chip {

/// The program did what the C API or the processor does not allow.
class Crash : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// The program ran for too long. It might still have returned.
class Endless : public Crash {
 public:
  using Crash::Crash;
};

/// The functions of a `mondex_host`. The first two return 0 for success.
class Host : public Mac {
 public:
  virtual std::uint32_t read(unsigned slot, std::span<std::uint8_t> bytes) = 0;
  virtual std::uint32_t write(unsigned slot, Bytes bytes) = 0;

 protected:
  ~Host() = default;
};

/// Each call throws Crash, and passes on what the host throws.
class Emulator {
 public:
  /// The image and the host must outlive it. Memory and registers that the
  /// program has not set hold `fill` in each byte.
  Emulator(const Image& image, Host& host, std::uint8_t fill = 0);

  /// Loses all that was in RAM, and runs the constructors. A constructor may
  /// touch hardware that is not emulated. It is left there, and
  /// `has_started_whole` is then false.
  void reset();
  /// Resets, and calls `mondex_card_init`.
  void start();
  [[nodiscard]] bool has_started_whole() const { return started_whole_; }
  /// Calls any function with no arguments, for a short while at most, and says
  /// whether it returned.
  bool try_function(Address entry, std::uint64_t most_steps);
  [[nodiscard]] std::vector<std::uint8_t> peek(Address start,
                                               std::uint32_t size) const;
  /// Calls `mondex_card_init` again, with the globals as they are.
  void init();
  Sw issue(Bytes terms);
  Sw power_up();
  std::vector<std::uint8_t> transmit(Bytes command, Buffers buffers = {});

  /// The longest command that the emulator has room for.
  static constexpr std::uint32_t kLongestCommand = 1U << 25U;

 private:
  struct Hooks;

  std::uint32_t call(Call call, std::array<std::uint32_t, 3> arguments);
  std::uint32_t call_at(Address entry, std::uint64_t most_steps, Call call,
                        std::array<std::uint32_t, 3> arguments);
  void prepare_registers(std::array<std::uint32_t, 3> arguments);
  void check_registers() const;
  void run(Address start);
  void call_host(Address function);
  Sw status_in(std::uint32_t result) const;
  void check(Access access, Address start, std::uint32_t size) const;
  [[noreturn]] void crash(const std::string& what) const;

  /// These two take Unicorn's numbers.
  [[nodiscard]] std::uint32_t reg(int id) const;
  void set_reg(int id, std::uint32_t value);
  [[nodiscard]] int argument(std::size_t place) const;
  /// Unicorn's numbers for those of the set that it has.
  [[nodiscard]] std::vector<int> ids_of(firmware::RegisterSet set) const;
  [[nodiscard]] std::uint32_t callers_value(int id) const;
  void poke(Address start, Bytes bytes);
  void fill(Address start, std::uint32_t size);

  const Image& image_;
  const firmware::Convention& convention_ = image_.processor().convention;
  const firmware::Emulation& ids_ = image_.processor().emulation;
  Host& host_;
  std::uint8_t fill_;
  std::unique_ptr<uc_struct, void (*)(uc_struct*)> engine_;
  /// Each call begins from this, whatever state a crash has left.
  std::unique_ptr<uc_context, void (*)(uc_context*)> at_reset_;
  Permissions permissions_;
  Address instruction_ = 0;  ///< The last one that the program began.
  std::uint64_t steps_left_ = 0;
  bool started_whole_ = true;
  /// No exception may pass through the engine, so a hook leaves it here.
  std::exception_ptr failure_;
};

}  // namespace mondex::chip
