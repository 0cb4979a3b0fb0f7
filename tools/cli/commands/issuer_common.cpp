#include "tools/cli/commands/issuer_common.hpp"

#include <fmt/format.h>

#include <csignal>
#include <nlohmann/json.hpp>

#include "tools/transport/link.hpp"

namespace mondex::cli {
namespace {

/// A user who saw the command die after its last commit would run it again, and
/// that would be a new order.
void finish_without_interruption() {
  for (const int each : {SIGINT, SIGTERM, SIGHUP, SIGQUIT})
    std::signal(each, SIG_IGN);
}

bool is_reported(const issuer::Books& books, const issuer::Receipt& receipt) {
  return std::ranges::all_of(receipt.events, [&](const issuer::Event& each) {
    return books.events().at(each.number - 1).reported;
  });
}

}  // namespace

void IssuerCardCommand::declare(Flags& flags) {
  declare_database(flags, database);
  declare_card(flags, "card", card).required();
  flags.toggle("--abandon", abandon, "Abort a payment that is under way");
  declare_tear(flags, tear_at);
  declare_timeout(flags, timeout);
}

void IssuerAmountCommand::declare(Flags& flags) {
  IssuerCardCommand::declare(flags);
  flags.number("amount", amount, "How much", 1).required();
}

Exit IssuerCardCommand::run() const {
  return advising_a_second_try([&] {
    issuer::Database scheme(database);
    const auto link = transport::open_link(card, transport::Duration(timeout));
    link->select();
    transport::FrameCounter frames(tear_at);
    const auto exchange = [&](Bytes command) {
      frames.count();
      transport::Frame reply = link->exchange(command);
      frames.count();
      if (link->fault().empty()) return reply;
      throw std::runtime_error("cannot use " + card + link->fault());
    };
    issuer::Issuer issuer(scheme, exchange, abandon);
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
    fmt::print("{}\n{}", sentence,
               receipt.resumed ? "  This finished an earlier try, and did "
                                 "nothing twice.\n"
                               : "");
    std::fflush(stdout);
  }
  finish_without_interruption();
  try {
    scheme.make_next_commit_the_last();
    issuer::mark_reported(scheme, receipt);
  } catch (const std::runtime_error&) {
    // SQLite can fail after it has committed. A second try would then be a new
    // order, so the user must not be told to make one.
    scheme.reopen();
    if (!is_reported(scheme.books(), receipt)) throw;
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
