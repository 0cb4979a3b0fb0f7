// `mondex card serve` puts a card file on a loopback port or in vpcd's reader.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/transport/server.hpp"
#include "tools/variants/variant.hpp"

namespace mondex::cli {

struct CardServeCommand final : Command {
  std::string card;
  std::string variant;
  std::string firmware;
  std::optional<std::uint16_t> port;
  bool vpcd = false;
  card::Tear tear;

  void declare(Flags& flags) override {
    declare_variant(flags, variant);
    flags.path("card", card, "The card file").required();
    declare_firmware(flags, firmware,
                     "Run this Cortex-M program as the card, in an emulator");
    flags.number("--port", port,
                 "On loopback; default: any free one, or vpcd's 35963");
    flags.toggle("--vpcd", vpcd,
                 "Connect to vsmartcard's virtual reader instead of listening");
    flags
        .number("--tear-at", tear.write,
                "Lose power in the Nth write, and exit", 1)
        .default_text("");
    flags
        .number("--tear-bytes", tear.bytes, "How much of that write is done", 0,
                kSlotSize)
        .needs("--tear-at");
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

using transport::Duration;

constexpr std::uint16_t kVpcdPort = 35963;
/// Only one terminal has the card at a time, so a silent one is dropped.
constexpr Duration kIdleLimit{60};

void announce(bool json, const char* what, std::uint16_t port) {
  if (json) {
    print_json_line({{"address", fmt::format("tcp:{}", port)}, {"port", port}});
  } else {
    fmt::print("{} 127.0.0.1:{}\n", what, port);
  }
  std::fflush(stdout);
}

}  // namespace

Exit CardServeCommand::run() const {
  std::optional<chip::Image> image;
  if (!firmware.empty()) image.emplace(firmware);
  card::CardFile file(card, variants::find_for_card(variant), {}, tear,
                      image ? &*image : nullptr);
  if (vpcd) {
    auto reader = transport::Socket::connect(port.value_or(kVpcdPort),
                                             Duration(kDefaultTimeout));
    announce(json, "in the reader of vpcd at", port.value_or(kVpcdPort));
    serve(file, reader, Duration(-1));
  } else {
    transport::Listener listener(port.value_or(0));
    announce(json, "listening on", listener.port());
    while (!file.torn()) {
      transport::Socket terminal = listener.accept();
      serve(file, terminal, kIdleLimit);
    }
  }
  if (file.torn()) {
    fmt::print(stderr, "torn at write {}, after {} bytes\n", tear.write,
               tear.bytes);
  } else {
    fmt::print(stderr, "the reader has gone\n");
  }
  return Exit::done;
}

CommandPtr card_serve_command() { return std::make_unique<CardServeCommand>(); }

}  // namespace mondex::cli
