#include "tools/conformance/reset.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "spec/properties/invariants.hpp"
#include "tools/conformance/keyed_suite.hpp"
#include "world/errors.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::conformance {
namespace {

/// Calls `visit(variable, field)` for each of a card's terms.
void for_each_term(auto& card, auto&& visit) {
  visit("MONDEX_NAME", card.name);
  visit("MONDEX_BALANCE", card.balance);
  visit("MONDEX_MAX_BALANCE", card.limits.max_balance);
  visit("MONDEX_MAX_SEQ", card.limits.max_seq);
  visit("MONDEX_LOG_CAPACITY", card.limits.log_capacity);
}

/// A card that has just been reset may take a moment to come back, and until
/// then a reader may still offer the one that has gone.
std::unique_ptr<transport::Link> reach(const std::string& address,
                                       transport::Duration timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (true) {
    try {
      auto link = transport::open_link(address, timeout);
      link->select();
      return link;
    } catch (const std::runtime_error&) {
      if (std::chrono::steady_clock::now() > deadline) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }
}

}  // namespace

NewCard by_reset_command(const std::string& command, const std::string& address,
                         transport::Duration timeout, card::Keying keying) {
  // The command prints to stderr, which keeps stdout for the report.
  return [=, script = "exec >&2\n" + command](const Purse<>& card) {
    for_each_term(card, [](const char* variable, std::uint64_t value) {
      setenv(variable, std::to_string(value).c_str(), 1);
    });
    setenv("MONDEX_KEYS", std::string(word(keying)).c_str(), 1);
    if (keying == card::Keying::per_card)
      setenv("MONDEX_CREDENTIALS", test_credentials(card.name).c_str(), 1);
    if (std::system(script.c_str()) != 0)
      throw world::BadInput("the --reset command failed");
    return reach(address, timeout);
  };
}

card::Keying keying_in_environment(card::Keying otherwise) {
  const char* given = std::getenv("MONDEX_KEYS");
  if (given == nullptr) return otherwise;
  for (const auto each : {card::Keying::shared, card::Keying::per_card}) {
    if (word(each) == given) return each;
  }
  throw world::BadInput("MONDEX_KEYS must be shared or per-card, not " +
                        world::quoted(given));
}

Purse<> test_card_in_environment() {
  Purse<> card = props::kTestCard;
  for_each_term(card, []<class T>(const char* variable, T& field) {
    const char* text = std::getenv(variable);
    if (text == nullptr) return;
    const char* end = text + std::strlen(text);
    const auto [stop, error] = std::from_chars(text, end, field);
    if (error == std::errc{} && stop == end) return;
    throw world::BadInput(
        fmt::format("{} must be a whole number from 0 to {}, not {}", variable,
                    std::numeric_limits<T>::max(), world::quoted(text)));
  });
  if (!spec::in_range(card)) {
    throw world::BadInput(
        fmt::format("MONDEX_BALANCE must be within MONDEX_MAX_BALANCE, and "
                    "MONDEX_LOG_CAPACITY from 1 to {}",
                    kLogSlots));
  }
  return card;
}

}  // namespace mondex::conformance
