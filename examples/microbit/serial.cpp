#include "examples/microbit/serial.hpp"

#include "examples/microbit/nrf51.hpp"

namespace microbit {
namespace {

// The registers have the names that Nordic and Arm give them.
constexpr unsigned kHfClkStart = 0x000, kHfClkStarted = 0x100;
constexpr unsigned kOutSet = 0x508, kDirSet = 0x518, kPinCnf = 0x700;
constexpr unsigned kStartRx = 0x000, kStartTx = 0x008, kRxdRdy = 0x108,
                   kTxdRdy = 0x11C, kIntEnSet = 0x304, kEnable = 0x500,
                   kPselTxd = 0x50C, kPselRxd = 0x514, kRxd = 0x518,
                   kTxd = 0x51C, kBaudRate = 0x524;
constexpr unsigned kStart = 0x000, kCompare = 0x140, kShorts = 0x200,
                   kPrescaler = 0x510, kCc = 0x540;
constexpr unsigned kIser = 0x100, kIcpr = 0x280;

constexpr unsigned kTxPin = 24, kRxPin = 25;
/// The interrupts of the UART and the timer.
constexpr std::uint32_t kInterrupts = 1U << 2U | 1U << 8U;
constexpr unsigned kTicksPerSecond = 10;
constexpr unsigned kTicksOfPatience = 5;

/// The chip's own oscillator is too rough for a UART.
void start_crystal() {
  clocks[kHfClkStart] = 1;
  while (clocks[kHfClkStarted] == 0) continue;
}

void start_uart() {
  gpio[kOutSet] = 1U << kTxPin;
  gpio[kDirSet] = 1U << kTxPin;
  gpio[kPinCnf + 4 * kRxPin] = 0;  // This makes it an input.
  uart[kPselTxd] = kTxPin;
  uart[kPselRxd] = kRxPin;
  uart[kBaudRate] = 0x01D7E000;  // This stands for 115,200.
  uart[kEnable] = 4;
  uart[kIntEnSet] = 1U << 2U;  // RXDRDY raises the interrupt.
  uart[kStartTx] = 1;
  uart[kStartRx] = 1;
}

void start_ticks() {
  timer[kPrescaler] = 8;  // It counts at 16 MHz / 256.
  timer[kCc] = 62'500 / kTicksPerSecond;
  timer[kShorts] = 1;            // COMPARE restarts the count.
  timer[kIntEnSet] = 1U << 16U;  // COMPARE raises the interrupt.
  timer[kStart] = 1;
}

void sleep_until_interrupt() {
  asm volatile("wfi");
  nvic[kIcpr] = kInterrupts;
}

}  // namespace

void start_serial() {
  // A masked interrupt still wakes the processor, and needs no handler.
  asm volatile("cpsid i");
  nvic[kIser] = kInterrupts;
  start_crystal();
  start_uart();
  start_ticks();
}

std::optional<std::uint8_t> receive_byte() {
  unsigned ticks = 0;
  while (!uart.take(kRxdRdy)) {
    if (timer.take(kCompare) && ++ticks > kTicksOfPatience) return {};
    sleep_until_interrupt();
  }
  return static_cast<std::uint8_t>(uart[kRxd]);
}

void send_byte(std::uint8_t byte) {
  uart[kTxd] = byte;
  while (!uart.take(kTxdRdy)) continue;
}

}  // namespace microbit
