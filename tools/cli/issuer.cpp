#include "tools/cli/issuer.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "tools/card/issuer.hpp"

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

}  // namespace mondex::cli
