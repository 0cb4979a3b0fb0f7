// What the issuer knows, and the sums that follow from it.
#pragma once

#include "tools/issuer/tables.hpp"

namespace mondex::issuer {

/// The issuer's purse begins with half of the largest balance, so that it can
/// both pay and be paid. None of that is in circulation.
inline constexpr Native::Value kReserve = Native::Value{1} << 63U;

/// What is added to the books in one commit.
struct Entries {
  std::optional<PurseSlot> purse;
  std::vector<Purse<>> cards;  ///< as they were issued
  std::map<Native::Name, keys::Date> expiries;
  /// Each is the `result` message that carried the record.
  std::vector<Message<>> records;
  /// One with a new number is added, and any other replaces its earlier self.
  /// An issue that is called off takes its card out of the books.
  std::vector<Event> events;
  std::vector<Excess> excesses;
  card::Signed block_list;  ///< Unless it is empty, it replaces the last.
};

/// It holds only the totals and the issuer's purse, and reads the rest as it is
/// asked. The database must outlive it.
class Books : public Tables {
 public:
  /// If the file has no totals, this checks every row and writes them.
  Books(Sql& sql, const card::SchemeKeys& keys);

  /// It runs within its caller's transaction.
  void enter(const Entries& entries);
  /// The books as they would be with these records too. The file is unchanged,
  /// and only the last such copy may be used.
  [[nodiscard]] Books supposing(const std::vector<Message<>>& records) const;

  [[nodiscard]] const std::optional<PurseSlot>& purse_slot() const {
    return purse_slot_;
  }
  /// The issuer's purse is made when it is first needed.
  [[nodiscard]] std::optional<Purse<>> purse() const;
  [[nodiscard]] bool is_issuer(Native::Name name) const {
    return name == issuer_;
  }
  [[nodiscard]] bool is_taken(Native::Name name) const {
    return is_issuer(name) || card(name).has_value();
  }
  [[nodiscard]] bool is_retired(Native::Name card) const;
  /// A card that is found again and retired is no longer so.
  [[nodiscard]] bool is_written_off(Native::Name card) const;

  [[nodiscard]] bool is_blocked(Native::Name card) const {
    return has_event(Event::Kind::block, card);
  }

  [[nodiscard]] std::vector<Event> unfinished(Native::Name card) const;
  /// The sum of the card's events of this kind that are done.
  [[nodiscard]] Wide total(Event::Kind kind, Native::Name card) const;
  /// What a retired card shows, although its holder has been paid for it.
  [[nodiscard]] Wide left_on(Native::Name card) const;

  /// Have both parties logged it?
  [[nodiscard]] bool is_lost(const Payment<>& p) const;
  /// The card that is owed this payment if it is lost. There is none if the
  /// payment's event has already put its value back with the issuer, or is
  /// still under way.
  [[nodiscard]] std::optional<Native::Name> creditor(const Payment<>& p) const;
  /// What the card has lost, less what it has been given for that.
  [[nodiscard]] Wide owed(Native::Name card) const;
  /// Visits each card for which that is not 0, in the order of their names.
  void each_debt(const std::function<void(Native::Name, Wide)>& visit) const;

  [[nodiscard]] const Totals& totals() const { return totals_; }
  /// Finds the totals afresh from every row, and throws BadInput for one that
  /// is damaged.
  [[nodiscard]] Totals counted() const;
  /// The sum of all debts, with each refund that is under way taken as paid.
  [[nodiscard]] Wide owed_in_all() const {
    return totals_.lost - totals_.repaid;
  }
  /// What the cards hold, have in transit or are owed, if all is well.
  [[nodiscard]] Wide circulation() const {
    return totals_.issued + totals_.loaded - totals_.handed_back;
  }

 private:
  [[nodiscard]] bool has_event(Event::Kind kind, Native::Name card) const;
  void keep_purse(const std::optional<PurseSlot>& slot);
  void enter_record(const Message<>& record);
  void enter_event(const Event& event);
  void pass_names_in_use(Totals& totals) const;
  /// Its value if it is lost and is owed to some card, and otherwise 0.
  [[nodiscard]] Wide loss_in(const Payment<>& p) const;

  std::optional<PurseSlot> purse_slot_;
  std::optional<Native::Name> issuer_;
  Totals totals_;
};

}  // namespace mondex::issuer
