// One thing that the issuer has done to a card, or has begun to do.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "purse/purse.hpp"
#include "spec/logic.hpp"

namespace mondex::issuer {

struct Event {
  enum class Kind : std::uint8_t {
    issue,
    load,
    redeem,
    refund,
    // The next five are the parts of a retirement.
    take_back,  ///< The card pays its balance to the issuer.
    trust,      ///< It has no numbers to pay with, so its word is taken.
    proved,     ///< The same, but it has proved its balance.
    settle,     ///< What it is owed goes to its holder, and not to the card.
    retire,     ///< Its numbers are used up.
    write_off,  ///< The card will not come back.
    block,      ///< Somebody else may have it.
  };
  static constexpr std::array<std::string_view, 11> kKinds = {
      "issue",  "load",   "redeem", "refund",    "take-back", "trust",
      "proved", "settle", "retire", "write-off", "block"};

  /// An event is `unknown` if it was under way when its card was written off.
  enum class State : std::uint8_t { under_way, done, called_off, unknown };
  static constexpr std::array<std::string_view, 4> kStates = {
      "under way", "done", "called off", "unknown"};

  std::size_t number = 0;  ///< Events count from 1.
  Kind kind{};
  State state{};
  Native::Name card = 0;
  spec::Wide value = 0;
  /// This field is blank unless the issuer's purse is a party.
  Payment<> payment;
  /// Until its command has said that it is done, the same command again is
  /// taken for a second try, and not for a new order.
  bool reported = false;
  /// Where an issue puts its card, from the database's folder.
  std::string file;
  std::string time;  ///< The database sets it.
  std::string id;    ///< The caller may name its order.

  [[nodiscard]] bool pays_card() const {
    return kind == Kind::load || kind == Kind::refund;
  }
  [[nodiscard]] bool pays_issuer() const {
    return kind == Kind::redeem || kind == Kind::take_back;
  }
  /// The value stays on a retired card, and can never move.
  [[nodiscard]] bool stays_on_card() const {
    return kind == Kind::trust || kind == Kind::proved;
  }
  /// The books take an unknown payment as the issuer's purse saw it: it had
  /// paid, or had not been paid. An unknown issue may have made a card, so it
  /// stands.
  [[nodiscard]] State outcome() const {
    if (state != State::unknown) return state;
    return pays_issuer() ? State::called_off : State::done;
  }
  [[nodiscard]] bool is_unfinished() const {
    return !reported && state != State::called_off;
  }
};

constexpr std::string_view word(Event::Kind kind) {
  return Event::kKinds.at(static_cast<std::size_t>(kind));
}

constexpr std::string_view word(Event::State state) {
  return Event::kStates.at(static_cast<std::size_t>(state));
}

/// The kind that shares its name with the command that makes this one.
constexpr Event::Kind command_of(Event::Kind kind) {
  using enum Event::Kind;
  return kind >= take_back && kind <= retire ? retire : kind;
}

inline Event::Kind command_to_finish(const Event& event) {
  return event.state == Event::State::unknown ? Event::Kind::write_off
                                              : command_of(event.kind);
}

}  // namespace mondex::issuer
