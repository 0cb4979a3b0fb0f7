// What the issuer does with a card in front of it.
//
// Money moves by ordinary payments between the card and the issuer's own
// purse. Each change of that purse is committed together with the event that
// it belongs to, so the books always say how far a command has come. Each
// command first finishes or calls off what an earlier try has left.
#pragma once

#include "tools/issuer/books.hpp"
#include "tools/issuer/collection.hpp"
#include "world/terminal/terminal.hpp"

namespace mondex::issuer {

/// A scheme's key and books, wherever they are kept.
class Scheme {
 public:
  [[nodiscard]] virtual std::uint64_t id() const = 0;
  [[nodiscard]] virtual const Mac& key() const = 0;
  [[nodiscard]] virtual const Books& books() const = 0;
  /// Returns once all the entries are safe, and are in `books`. If it throws,
  /// all or none of them have been kept.
  virtual void commit(const Entries& entries) = 0;

 protected:
  ~Scheme() = default;
};

/// The events that a command has done, in this try and in earlier ones.
struct Receipt {
  Native::Name card = 0;
  std::vector<Event> events;
  /// An earlier try had begun or done some of them.
  bool resumed = false;

  [[nodiscard]] Wide total(Event::Kind kind) const;
};

/// Call it once the user has been told. After that, the same command again is
/// a new order.
void mark_reported(Scheme& scheme, const Receipt& receipt);

/// It has the card and the scheme to itself while it lives. Each command throws
/// Refused if it cannot be done. After any other error it is to be run again.
class Issuer {
 public:
  /// Throws Refused if the books do not know the card. With `abandon`, a
  /// payment between it and another card is aborted if it is in the way.
  Issuer(Scheme& scheme, Exchange card, bool abandon);

  /// The card as it last answered.
  [[nodiscard]] const Purse<>& card() const { return card_; }

  Log<> collect();
  Receipt load(Native::Value amount);
  Receipt redeem(Native::Value amount);
  Receipt refund();
  Receipt retire();

 private:
  Receipt transfer(Event::Kind kind, Native::Value amount);
  void begin(Event::Kind kind, std::optional<Native::Value> amount = {});
  void refuse_copy() const;
  void check_books_allow(Event::Kind kind, Wide value) const;
  bool can_resume(Event::Kind kind, Wide value);
  void finish_earlier(Event::Kind kind, Wide value);
  void decide(Event event);
  void pay(Event::Kind kind, Native::Value value);
  world::TerminalState run_terminal(Event::Kind kind,
                                    const world::Order& order);
  void use_up_numbers();
  void look_at_card();
  Log<> empty_log(const Exchange& purse, bool abandon);
  void empty_own_log();

  [[nodiscard]] const Books& books() const { return scheme_.books(); }
  [[nodiscard]] std::vector<Event> unfinished() const;
  [[nodiscard]] Event new_event(Event::Kind kind, Wide value) const;
  [[nodiscard]] Receipt receipt() const;

  Scheme& scheme_;
  Exchange exchange_;
  bool abandon_;
  Purse<> card_;
  bool resumed_ = false;
};

}  // namespace mondex::issuer
