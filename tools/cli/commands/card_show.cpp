// `mondex card show` prints the purse in a card file.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/card/card_file.hpp"
#include "tools/cli/commands/commands.hpp"
#include "tools/report/replay_formats.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::cli {

struct CardShowCommand final : Command {
  std::string card;

  void declare(Flags& flags) override {
    flags.path("card", card, "The card file").required();
  }

  [[nodiscard]] Exit run() const override;
};

Exit CardShowCommand::run() const {
  const card::CardFile file(card, world::catalogue().rules(""));
  const auto& [generation, scheme, purse] = file.state();
  const world::Labels numbers;
  if (!json) {
    fmt::print("card {} of scheme {:016X}\n{}\n{}\n", purse.name, scheme,
               numbers.text(purse), world::text(purse.limits));
    return Exit::done;
  }
  Json report{{"name", std::to_string(purse.name)},
              {"scheme", fmt::format("{:016X}", scheme)}};
  report.update(formats::to_json(numbers, purse));
  report["limits"] = formats::to_json(purse.limits);
  print_json(report);
  return Exit::done;
}

CommandPtr card_show_command() { return std::make_unique<CardShowCommand>(); }

}  // namespace mondex::cli
