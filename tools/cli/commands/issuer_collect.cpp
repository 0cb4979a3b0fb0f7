// `mondex issuer collect` archives a card's log and then clears it.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/issuer_common.hpp"
#include "world/text/labels.hpp"

namespace mondex::cli {

struct IssuerCollectCommand final : IssuerCardCommand {
  void declare(Flags& flags) override {
    IssuerCardCommand::declare(flags);
    flags.toggle("--on-trust", consent.on_trust,
                 "Believe a card that is blocked");
  }

  void act(issuer::Database& scheme, issuer::Issuer& issuer) const override;
};

void IssuerCollectCommand::act(issuer::Database& /*scheme*/,
                               issuer::Issuer& issuer) const {
  const Log<> log = issuer.collect();
  const Native::Name name = issuer.card().name;
  Json list = Json::array();
  for (const Payment<>& p : records(log))
    list.push_back(world::Labels().text(p));
  if (json) {
    print_json({{"name", std::to_string(name)}, {"archived", list}});
  } else if (list.empty()) {
    fmt::print("card {} has an empty log\n", name);
  } else {
    fmt::print("archived and cleared the log of card {}: {}\n", name,
               world::Labels().text(log));
  }
}

CommandPtr issuer_collect_command() {
  return std::make_unique<IssuerCollectCommand>();
}

}  // namespace mondex::cli
