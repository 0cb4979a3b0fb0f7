// `mondex issuer collect` archives a card's log and then clears it.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/issuer/issuer.hpp"
#include "tools/transport/link.hpp"
#include "world/errors.hpp"
#include "world/issuer/issuer.hpp"
#include "world/text/labels.hpp"

namespace mondex::cli {

struct IssuerCollectCommand final : Command {
  std::string database;
  std::string card;
  bool abandon = false;
  double timeout = kDefaultTimeout;

  void declare(Flags& flags) override {
    declare_database(flags, database);
    declare_card(flags, "card", card).required();
    flags.toggle("--abandon", abandon, "Abort a payment that is under way");
    declare_timeout(flags, timeout);
  }

  [[nodiscard]] Exit run() const override;
};

Exit IssuerCollectCommand::run() const {
  card::Issuer issuer(database);
  const auto link = card::open_link(card, card::Duration(timeout));
  const auto exchange = [&](Bytes command) {
    card::Frame reply = link->exchange(command);
    if (link->fault().empty()) return reply;
    throw world::BadInput("cannot use " + card + link->fault());
  };
  const auto [name, log] = world::collect(
      exchange, issuer.scheme(), issuer.key(), abandon,
      [&](Native::Name n, const Log<>& read) { issuer.archive(n, read); });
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
  return Exit::done;
}

CommandPtr issuer_collect_command() {
  return std::make_unique<IssuerCollectCommand>();
}

}  // namespace mondex::cli
