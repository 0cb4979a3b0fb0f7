// An order is one thing that the operator asks of the issuer. It may take
// several tries, and is done once.
#pragma once

#include "tools/issuer/books.hpp"

namespace mondex::issuer {

/// A scheme's key and books, wherever they are kept.
class Scheme {
 public:
  [[nodiscard]] virtual const card::SchemeKeys& keys() const = 0;
  [[nodiscard]] virtual keys::Date today() const = 0;
  [[nodiscard]] std::uint64_t id() const { return keys().id(); }
  [[nodiscard]] virtual const Books& books() const = 0;
  /// Returns once all the entries are safe, and are in `books`. If it throws,
  /// all or none of them have been kept.
  virtual void commit(const Entries& entries) = 0;

 protected:
  ~Scheme() = default;
};

/// The risks that the operator has accepted beforehand.
struct Consent {
  /// A payment between the card and another is aborted if it is in the way.
  bool abandon = false;
  /// A card is believed although it is blocked, or cannot show that it is real.
  bool on_trust = false;
  /// More is paid out than is in circulation.
  bool at_a_loss = false;
};

struct Order {
  /// The kind of event that shares its name with the command.
  Event::Kind command{};
  /// If it has one, the same order is never taken for a new one.
  std::string id;
  /// These are given where the operator has named them.
  std::optional<Native::Name> card;
  std::optional<Wide> value;

  /// Could this order have made the event?
  [[nodiscard]] bool covers(const Event& event) const;
};

/// The events that an order has done, in this try and in earlier ones.
struct Receipt {
  Native::Name card = 0;
  std::vector<Event> events;
  /// An earlier try had begun or done some of them.
  bool resumed = false;

  [[nodiscard]] Wide total(Event::Kind kind) const;
  [[nodiscard]] bool is_reported() const;
};

/// What an order with this one's id has done so far, if anything. Throws
/// Refused if that was another order.
std::optional<Receipt> earlier_with_id(const Books& books, const Order& order);

/// Call it once the user has been told. After that, the same command again is
/// a new order, unless it has an id.
void mark_reported(Scheme& scheme, const Receipt& receipt);

/// Events that are done as soon as they are entered, all in one commit.
class Closing {
 public:
  Closing(Scheme& scheme, Native::Name card, std::string id, Consent consent)
      : scheme_(scheme), card_(card), id_(std::move(id)), consent_(consent) {}

  void add(Event::Kind kind, Wide value);
  /// What the card is owed. A debt that the books or a block cast doubt on
  /// counts as 0: it stays owed, and does not hold up the rest.
  [[nodiscard]] Wide payable_debt() const;
  /// Adds the payment of that in cash.
  void settle();
  void commit();

 private:
  Scheme& scheme_;
  Native::Name card_;
  std::string id_;
  Consent consent_;
  std::vector<Event> events_;
  Wide handed_back_ = 0;
};

}  // namespace mondex::issuer
