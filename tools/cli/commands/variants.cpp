// `mondex variants` lists the purses that have one rule changed.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::cli {

struct VariantsCommand final : Command {
  void declare(Flags& /*flags*/) override {}

  [[nodiscard]] Exit run() const override;
};

Exit VariantsCommand::run() const {
  Json list = Json::array();
  for (const auto& [name, change, rules] : world::catalogue().entries()) {
    list.push_back({{"name", name}, {"change", change}});
    if (!json) fmt::print("{:17} {}\n", name, change);
  }
  if (json) {
    print_json({{"variants", list}});
  } else {
    fmt::print(
        "\nFor a purse of your own, give --variant FILE.hpp: see "
        "docs/variants.md.\n");
  }
  return Exit::done;
}

CommandPtr variants_command() { return std::make_unique<VariantsCommand>(); }

}  // namespace mondex::cli
