// What the issuer does with a card in front of it.
//
// Money moves by ordinary payments between the card and the issuer's own
// purse. Each change of that purse is committed together with the event that
// it belongs to, so the books always say how far a command has come. Each
// command first finishes or calls off what an earlier try has left.
#pragma once

#include "tools/issuer/collection.hpp"
#include "tools/issuer/order.hpp"
#include "world/terminal/terminal.hpp"

namespace mondex::issuer {

/// It has the card and the scheme to itself while it lives. Each command throws
/// Refused if it cannot be done. After any other error it is to be run again.
class Issuer {
 public:
  /// Throws Refused if the books do not know the card. One with keys of its own
  /// gets the newest block list.
  Issuer(Scheme& scheme, Exchange card, Consent consent, std::string id = {});

  /// The card as it last answered.
  [[nodiscard]] const Purse<>& card() const { return card_; }

  Log<> collect();
  Receipt load(Native::Value amount);
  Receipt redeem(Native::Value amount);
  Receipt refund();
  /// With a shared key, nothing authenticates a card that has no numbers left
  /// to pay with. It is refused unless its word is to be taken on trust.
  Receipt retire();

 private:
  Receipt transfer(Event::Kind kind, Native::Value amount);
  std::optional<Receipt> begin(Event::Kind kind,
                               std::optional<Native::Value> amount = {});
  void take_back_and_end(Closing& closing);
  void refuse_blocked() const;
  void refuse_copy() const;
  void refuse_expired() const;
  void refuse_closed() const;
  void check_books_allow(Event::Kind kind, Wide value) const;
  bool can_resume(Event::Kind kind, Wide value);
  void finish_earlier(Event::Kind kind, Wide value);
  void decide(Event event);
  void pay(Event::Kind kind, Native::Value value);
  world::TerminalState run_terminal(Event::Kind kind,
                                    const world::Order& order);
  void use_up_numbers();
  Log<> empty_card_log();
  void look_at_card();
  Log<> empty_log(const Exchange& purse, bool abandon);
  void empty_own_log();

  [[nodiscard]] const Books& books() const { return scheme_.books(); }
  [[nodiscard]] std::vector<Event> unfinished() const;
  [[nodiscard]] Receipt receipt() const;

  Scheme& scheme_;
  Exchange exchange_;
  Consent consent_;
  std::string id_;
  Purse<> card_;
  bool resumed_ = false;
};

}  // namespace mondex::issuer
