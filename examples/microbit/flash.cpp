#include "examples/microbit/flash.hpp"

#include "examples/microbit/nrf51.hpp"

namespace microbit {
namespace {

constexpr unsigned kReady = 0x400, kConfig = 0x504, kErasePage = 0x508;
constexpr std::uint32_t kReadOnly = 0, kMayWrite = 1, kMayErase = 2;

void wait_for_flash() {
  while (nvmc[kReady] == 0) continue;
}

void configure_flash(std::uint32_t mode) {
  nvmc[kConfig] = mode;
  wait_for_flash();
}

}  // namespace

bool write_page(Page& page, std::span<const std::uint32_t> words) {
  configure_flash(kMayErase);
  const auto address = reinterpret_cast<std::uintptr_t>(page.data());
  nvmc[kErasePage] = static_cast<std::uint32_t>(address);
  wait_for_flash();

  configure_flash(kMayWrite);
  for (std::size_t i = 0; i < words.size(); ++i) {
    page[i] = words[i];
    wait_for_flash();
  }
  configure_flash(kReadOnly);

  for (std::size_t i = 0; i < words.size(); ++i) {
    if (page[i] != words[i]) return false;
  }
  return true;
}

}  // namespace microbit
