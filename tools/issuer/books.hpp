// What the issuer knows, and the sums that follow from it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "purse/store.hpp"
#include "tools/issuer/event.hpp"
#include "world/machine/hashing.hpp"

namespace mondex::issuer {

using spec::Wide;

/// The issuer's purse begins with half of the largest balance, so that it can
/// both pay and be paid. None of that is in circulation.
inline constexpr Native::Value kReserve = Native::Value{1} << 63U;

/// The issuer's purse, as a card stores it.
using PurseSlot = std::array<std::uint8_t, kSlotSize>;

/// A card showed a balance that the books did not allow at that time.
struct Excess {
  Native::Name card = 0;
  Native::Value balance = 0;
  Wide allowed = 0;
};

/// Two payments that one card has given the same number.
struct Reuse {
  Native::Name card = 0;
  Native::Seq number = 0;
  std::array<Payment<>, 2> payments;
};

/// What is added to the books in one commit.
struct Entries {
  std::optional<PurseSlot> purse;
  std::vector<Purse<>> cards;  ///< as they were issued
  /// Each is the `result` message that carried the record.
  std::vector<Message<>> records;
  /// One with a new number is added, and any other replaces its earlier self.
  /// An issue that is called off takes its card out of the books.
  std::vector<Event> events;
  std::vector<Excess> excesses;
};

class Books {
 public:
  void enter(const Entries& entries);

  [[nodiscard]] const std::optional<PurseSlot>& purse_slot() const {
    return purse_slot_;
  }
  /// The issuer's purse is made when it is first needed.
  [[nodiscard]] std::optional<Purse<>> purse() const;
  [[nodiscard]] bool is_issuer(Native::Name name) const {
    return name == issuer_;
  }
  [[nodiscard]] bool is_taken(Native::Name name) const {
    return cards_.contains(name) || is_issuer(name);
  }

  [[nodiscard]] const auto& cards() const { return cards_; }
  [[nodiscard]] bool is_retired(Native::Name card) const {
    return retired_.contains(card);
  }
  [[nodiscard]] const std::vector<Message<>>& archive() const {
    return archive_;
  }
  [[nodiscard]] bool archived(Native::Name card, const Payment<>& p) const {
    return in_archive_.contains({Kind::result, card, p});
  }

  [[nodiscard]] const std::vector<Event>& events() const { return events_; }
  [[nodiscard]] std::vector<Event> unfinished() const;
  [[nodiscard]] const Event* event_of(const Payment<>& payment) const;
  /// The sum of the events of this kind that are done.
  [[nodiscard]] Wide total(Event::Kind kind) const;
  [[nodiscard]] Wide total(Event::Kind kind, Native::Name card) const;

  /// Have both parties logged it?
  [[nodiscard]] bool is_lost(const Payment<>& p) const;
  /// The card that is owed this payment if it is lost. There is none if the
  /// payment's event has already put its value back with the issuer, or is
  /// still under way.
  [[nodiscard]] std::optional<Native::Name> creditor(const Payment<>& p) const;
  /// What the card has lost, less what it has been given for that.
  [[nodiscard]] Wide owed(Native::Name card) const;
  /// Each card that is owed something, and how much.
  [[nodiscard]] std::map<Native::Name, Wide> debts() const;
  /// The sum of all debts, with each refund that is under way taken as paid.
  [[nodiscard]] Wide owed_in_all() const;
  /// The value that has left the issuer for refunds, or has been settled.
  [[nodiscard]] Wide repaid() const;
  [[nodiscard]] Wide issued() const { return issued_; }
  /// What the cards hold, have in transit or are owed, if all is well.
  [[nodiscard]] Wide circulation() const;

  /// The least number that the card is not known to have used.
  [[nodiscard]] std::uint64_t least_next_seq(Native::Name card) const;
  [[nodiscard]] const std::vector<Reuse>& reuses() const { return reuses_; }
  [[nodiscard]] const auto& excesses() const { return excesses_; }

 private:
  /// Sums of values, for the whole scheme or for one card.
  struct Sums {
    std::array<Wide, Event::kKinds.size()> done{};
    std::array<Wide, Event::kKinds.size()> under_way{};
    Wide lost = 0;
  };

  void enter_record(const Message<>& record);
  void enter_event(const Event& event);
  void count_event(const Event& event, int sign);
  void count_loss(const Payment<>& p, int sign);
  void note_number(Native::Name card, const Payment<>& p);

  std::optional<PurseSlot> purse_slot_;
  std::optional<Native::Name> issuer_;
  std::map<Native::Name, Purse<>> cards_;
  std::vector<Message<>> archive_;
  std::vector<Event> events_;
  std::map<Native::Name, Excess> excesses_;

  // These follow from the above, and spare a pass over it for each question.
  std::unordered_set<Message<>, world::Hash, world::Same> in_archive_;
  std::unordered_map<Payment<>, std::size_t, world::Hash> event_numbers_;
  std::set<std::size_t> unfinished_;
  std::set<Native::Name> retired_;
  std::map<Native::Name, std::map<Native::Seq, Payment<>>> numbers_;
  std::vector<Reuse> reuses_;
  std::map<Native::Name, Sums> of_card_;
  Sums of_all_;
  Wide issued_ = 0;
};

}  // namespace mondex::issuer
