// `mondex card show` prints the purse in a card file.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/card/card_file.hpp"
#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/issuer_common.hpp"
#include "tools/report/replay_formats.hpp"
#include "world/terminal/introduction.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::cli {

struct CardShowCommand final : Command {
  std::string card;

  void declare(Flags& flags) override {
    flags.path("card", card, "The card file").required();
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

/// Adds what a card with keys of its own has besides its purse.
void add_layer(card::CardFile& file, Json& report, std::string& text) {
  const auto exchange = [&](Bytes command) {
    const keys::LongApdu reply =
        file.transmit(command).value_or(keys::LongApdu{});
    return transport::Frame(reply.bytes().begin(), reply.bytes().end());
  };
  const std::string expiry = card::date_text(
      keys::Certificate::in(world::certificate_of(exchange)).expiry);
  report["expires"] = expiry;
  report["block_list"] = nullptr;
  const card::Signed bytes = world::list_of(exchange);
  text += fmt::format("good until {}; {}\n", expiry,
                      bytes.empty() ? "no block list" : list_text(bytes));
  if (!bytes.empty()) report["block_list"] = list_json(bytes);
}

}  // namespace

Exit CardShowCommand::run() const {
  card::CardFile file(card, world::catalogue().rules(""));
  const auto& [generation, scheme, purse] = file.state();
  const world::Labels numbers;
  std::string text =
      fmt::format("card {} of scheme {:016X}\n{}\n{}\n", purse.name, scheme,
                  numbers.text(purse), world::text(purse.limits));
  Json report{{"name", std::to_string(purse.name)},
              {"scheme", fmt::format("{:016X}", scheme)}};
  report.update(formats::to_json(numbers, purse));
  report["limits"] = formats::to_json(purse.limits);
  if (file.has_own_keys()) add_layer(file, report, text);
  if (json) {
    print_json(report);
  } else {
    fmt::print("{}", text);
  }
  return Exit::done;
}

CommandPtr card_show_command() { return std::make_unique<CardShowCommand>(); }

}  // namespace mondex::cli
