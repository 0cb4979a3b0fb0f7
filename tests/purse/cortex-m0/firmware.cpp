// Two cards pay through the C API, while this measures how deep their stack
// goes.
#include "purse/mondex.h"
#include "tests/support/bare_payment.hpp"

extern "C" void semihost(int operation, std::uintptr_t argument);
extern "C" volatile std::uint32_t* stack_pointer();

namespace {

using mondex::Apdu;
using Slots = std::array<std::array<std::uint8_t, MONDEX_SLOT_SIZE>, 2>;

int read_slot(void* slots, unsigned slot, std::uint8_t* bytes) {
  for (const std::uint8_t byte : (*static_cast<Slots*>(slots))[slot])
    *bytes++ = byte;
  return 0;
}

int write_slot(void* slots, unsigned slot, const std::uint8_t* bytes) {
  for (std::uint8_t& byte : (*static_cast<Slots*>(slots))[slot])
    byte = *bytes++;
  return 0;
}

void mac(void* /*slots*/, const std::uint8_t* message, std::size_t size,
         std::uint8_t* tag) {
  for (const std::uint8_t byte : mondex::test::ToyMac{}.tag({message, size}))
    *tag++ = byte;
}

/// Paints the free stack, and afterwards sees how much paint is gone.
[[gnu::noinline]] void measured(std::size_t& deepest, auto&& call) {
  constexpr std::size_t kWords = 1024;
  constexpr std::uint32_t kPaint = 0xC5C5C5C5;
  volatile std::uint32_t* bottom = stack_pointer() - kWords;
  for (std::size_t i = 0; i < kWords; ++i) bottom[i] = kPaint;
  call();
  std::size_t clean = 0;
  while (bottom[clean] == kPaint) ++clean;
  if (4 * (kWords - clean) > deepest) deepest = 4 * (kWords - clean);
}

struct Chip {
  Slots slots{};
  mondex_card card{};
  std::size_t& deepest;

  Chip(std::uint64_t name, std::uint64_t balance, std::size_t& stack)
      : deepest(stack) {
    const mondex_host host{&slots, read_slot, write_slot, mac};
    const mondex_terms terms{1, name, balance, 100, 100, 8};
    mondex_card_init(&card, &host);
    measured(deepest, [&] { mondex_card_issue(&card, &terms); });
  }

  // From cold each time, and with a slot to mend: that path is the deepest.
  Apdu operator()(const Apdu& command) {
    const mondex_host host{&slots, read_slot, write_slot, mac};
    mondex_card_init(&card, &host);
    slots[1][9] ^= 1U;
    Apdu reply;
    measured(deepest, [&] {
      reply.size = static_cast<std::uint16_t>(mondex_card_transmit(
          &card, command.data.data(), command.size, reply.data.data()));
    });
    return reply;
  }
};

void print(const char* text) {
  constexpr int kWrite = 4;
  semihost(kWrite, reinterpret_cast<std::uintptr_t>(text));
}

void print(const char* label, std::size_t number) {
  std::array<char, 6> digits{"0000\n"};
  for (std::size_t i = 4; i-- > 0; number /= 10)
    digits[i] = static_cast<char>('0' + number % 10);
  print(label);
  print(digits.data());
}

}  // namespace

extern "C" void firmware() {
  constexpr int kExit = 0x18;
  constexpr std::uintptr_t kSuccess = 0x20026;
  std::size_t stack = 0;
  if (!mondex::test::pay_and_clear(Chip(1, 10, stack), Chip(2, 0, stack)))
    return;
  print("card ", sizeof(mondex_card));
  print("stack ", stack);
  semihost(kExit, kSuccess);
}
