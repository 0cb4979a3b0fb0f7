#include "tools/cli/commands/issuer.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/issuer/issuer.hpp"
#include "tools/transport/link.hpp"
#include "world/errors.hpp"
#include "world/issuer/issuer.hpp"
#include "world/text/labels.hpp"

namespace mondex::cli {

Exit IssuerInitCommand::run() const {
  const std::uint64_t scheme = Reader(card::Key::random().secret()).u64();
  card::Issuer::init(database, scheme, card::Key::random());
  if (json) {
    print_json({{"scheme", fmt::format("{:016X}", scheme)}});
  } else {
    fmt::print("made scheme {:016X} in {}\n", scheme, database);
  }
  return Exit::done;
}

Exit IssuerIssueCommand::run() const {
  const Native::Name given =
      card::Issuer(database).issue(card, name, terms.balance, terms.limits);
  if (json) {
    print_json({{"name", std::to_string(given)},
                {"balance", std::to_string(terms.balance)}});
  } else {
    fmt::print("issued card {} with balance {} as {}\n", given, terms.balance,
               card);
  }
  return Exit::done;
}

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

Exit IssuerReconcileCommand::run() const {
  card::Issuer issuer(database);
  const auto [lost, owed, unmatched] = world::reconcile(issuer.archived());
  spec::Wide issued = 0;
  for (const Purse<>& card : issuer.cards()) issued += card.balance;
  const world::Labels numbers;
  std::string text = fmt::format("issued in all: {}\n{}", issued,
                                 owed.empty() ? "nothing is owed\n" : "");
  Json report{{"issued", fmt::format("{}", issued)},
              {"owed", Json::array()},
              {"lost", Json::array()},
              {"unmatched", Json::array()}};
  for (const auto& [payer, value] : owed) {
    report["owed"].push_back({{"payer", std::to_string(payer)},
                              {"value", fmt::format("{}", value)}});
    text += fmt::format("owed to card {}: {}\n", payer, value);
  }
  for (const Payment<>& p : lost) {
    report["lost"].push_back(numbers.text(p));
    text += fmt::format("  lost: {}, logged by both\n", numbers.text(p));
  }
  if (!unmatched.empty()) text += "records that prove no loss yet:\n";
  for (const auto& [kind, name, p] : unmatched) {
    report["unmatched"].push_back(
        {{"purse", std::to_string(name)}, {"payment", numbers.text(p)}});
    text += fmt::format("  {}, logged only by its {}\n", numbers.text(p),
                        name == p.payer ? "payer" : "payee");
  }
  if (json) {
    print_json(report);
  } else {
    fmt::print("{}", text);
  }
  return Exit::done;
}

}  // namespace mondex::cli
