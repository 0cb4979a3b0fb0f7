#include "tools/cli/commands/issuer_common.hpp"

#include <fmt/format.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "tools/io/unicode.hpp"
#include "tools/transport/link.hpp"
#include "world/terminal/introduction.hpp"

namespace mondex::cli {
namespace {

/// A user who saw the command die after its last commit would run it again, and
/// that would be a new order.
void finish_without_interruption() {
  for (const int each : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    std::signal(each, SIG_IGN);
}

/// SQLite can fail after it has committed. A second try would then be a new
/// order, so the user must not be told to make one.
bool is_reported(issuer::Database& scheme, const issuer::Receipt& receipt) try {
  scheme.reopen();
  return std::ranges::all_of(receipt.events, [&](const issuer::Event& each) {
    return scheme.books().event(each.number).value_or(each).reported;
  });
} catch (const std::runtime_error&) {
  return false;
}

}  // namespace

void IssuerCardCommand::declare(Flags& flags) {
  declare_database(flags, database);
  declare_card(flags, "card", card).required();
  flags.toggle("--abandon", consent.abandon,
               "Abort a payment that is under way");
  declare_tear(flags, tear_at);
  declare_timeout(flags, timeout);
}

void declare_id(Flags& flags, std::string& id) {
  constexpr std::size_t kLongest = 200;
  const auto set = [&id](const std::string& given) {
    // Two ways of typing one id must not make two orders.
    id = io::decode_text(given, "the id");
    id.erase(id.find_last_not_of(" \t\n") + 1);
    id.erase(0, id.find_first_not_of(" \t\n"));
    if (id.empty() || id.size() > kLongest ||
        id.find_first_of("\t\n") != std::string::npos)
      throw world::BadInput("an id is one line of 1 to 200 bytes");
  };
  flags
      .custom("--id", set,
              "Your name for this order, which is then done only once")
      .placeholder("TEXT");
}

void declare_at_a_loss(Flags& flags, bool& at_a_loss) {
  flags.toggle(
      "--at-a-loss", at_a_loss,
      "Pay out even if forged money has left too little in circulation");
}

void IssuerOrderCommand::declare(Flags& flags) {
  IssuerCardCommand::declare(flags);
  declare_id(flags, id);
}

void IssuerAmountCommand::declare(Flags& flags) {
  IssuerOrderCommand::declare(flags);
  flags.number("amount", amount, "How much", 1).required();
}

Exit IssuerCardCommand::run() const {
  return advising_a_second_try([&] {
    issuer::Database scheme(database);
    const auto link = transport::open_link(card, transport::Duration(timeout));
    link->select();
    transport::FrameCounter frames(tear_at);
    const auto exchange = [&](Bytes command) {
      const bool counts = !world::is_of_introduction(command);
      if (counts) frames.count();
      transport::Frame reply = link->exchange(command);
      if (counts) frames.count();
      if (link->fault().empty()) return reply;
      throw std::runtime_error("cannot use " + card + link->fault());
    };
    issuer::Issuer issuer(scheme, exchange, consent, id);
    act(scheme, issuer);
  });
}

Exit advising_a_second_try(const std::function<void()>& work) {
  try {
    work();
  } catch (const world::BadInput&) {
    throw;
  } catch (const world::Refused&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(
        fmt::format("{}; run the same command again to finish", error.what()));
  }
  return Exit::done;
}

void give_receipt(issuer::Database& scheme, const issuer::Receipt& receipt,
                  bool json, const Json& keys, const std::string& sentence) {
  if (json) {
    Json report{{"name", std::to_string(receipt.card)}};
    report.update(keys);
    report["resumed"] = receipt.resumed;
    print_json(report);
  } else {
    fmt::print(
        "{}\n{}", sentence,
        receipt.resumed
            ? receipt.is_reported()
                  ? "  That order was done before, and nothing has been done "
                    "again.\n"
                  : "  This finished an earlier try, and did nothing twice.\n"
            : "");
    std::fflush(stdout);
  }
  finish_without_interruption();
  try {
    scheme.make_next_commit_the_last();
    issuer::mark_reported(scheme, receipt);
  } catch (const std::runtime_error& error) {
    // The order is done, so no error may pass for a refusal.
    if (!is_reported(scheme, receipt)) throw std::runtime_error(error.what());
  }
}

void give_payment_receipt(issuer::Database& scheme,
                          const issuer::Receipt& receipt, const Purse<>& card,
                          bool json, const std::string& sentence) {
  spec::Wide value = 0;
  for (const issuer::Event& each : receipt.events) value += each.value;
  give_receipt(
      scheme, receipt, json,
      {{"value", sum_json(value)}, {"balance", std::to_string(card.balance)}},
      fmt::format("{}; its balance is {}", sentence, card.balance));
}

Json sum_json(spec::Wide value) { return fmt::to_string(value); }

Json list_json(Bytes list) {
  const keys::BlockList fields = keys::BlockList::in(list);
  Json names = Json::array();
  for (Reader each(fields.names); names.size() < fields.count;)
    names.push_back(std::to_string(each.u64()));
  return {{"number", fields.number},
          {"date", card::date_text(fields.date)},
          {"names", names}};
}

std::string list_text(Bytes list) {
  const keys::BlockList fields = keys::BlockList::in(list);
  return fmt::format("block list {} of {}, with {}", fields.number,
                     card::date_text(fields.date),
                     counted(fields.count, "card"));
}

Json evidence_json(const std::vector<issuer::Evidence>& evidence) {
  Json list = Json::array();
  for (const auto& [kind, text] : evidence)
    list.push_back({{"kind", kind}, {"text", text}});
  return list;
}

std::string evidence_text(const std::vector<issuer::Evidence>& evidence) {
  std::string lines = evidence.empty() ? "" : "the books cannot be right:\n";
  for (const auto& [kind, text] : evidence)
    lines += fmt::format("  {}: {}\n", kind, text);
  return lines;
}

}  // namespace mondex::cli
