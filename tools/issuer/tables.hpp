// The books as rows of SQLite. docs/card-format.md lists the tables.
//
// Each question about one card or one payment is answered from an index, so an
// order costs the same however many cards there are.
#pragma once

#include <optional>

#include "purse/store.hpp"
#include "tools/card/scheme_keys.hpp"
#include "tools/issuer/event.hpp"
#include "tools/issuer/sql.hpp"

namespace mondex::issuer {

using spec::Wide;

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

/// What follows from all the other rows, and spares an order a pass over them.
struct Totals {
  Wide issued = 0;
  Wide loaded = 0;
  Wide handed_back = 0;  ///< by redemptions, retirements and settlements
  Wide lost = 0;
  Wide repaid = 0;
  Native::Name least_unused_name = 1;

  friend bool operator==(const Totals&, const Totals&) = default;
};

template <class T>
using Visit = std::function<void(const T&)>;

/// A record is the `result` message that carried it.
class Tables {
 public:
  /// The card as it was issued.
  [[nodiscard]] std::optional<Purse<>> card(Native::Name name) const;
  void each_card(const Visit<Purse<>>& visit) const;
  /// Each that a record names or that has been repaid, and so may be owed.
  void each_possible_creditor(const Visit<Native::Name>& visit) const;

  /// Only a card with keys of its own has one.
  [[nodiscard]] std::optional<keys::Date> expiry(Native::Name card) const;
  /// Those that are blocked and still good on that day, in the order in which
  /// they were blocked.
  [[nodiscard]] std::vector<Native::Name> blocked_on(keys::Date day) const;
  /// The last that was signed. It is empty if there has been none.
  [[nodiscard]] card::Signed block_list() const;

  [[nodiscard]] bool archived(Native::Name card, const Payment<>& p) const;
  /// Those whose payer or payee it is.
  [[nodiscard]] std::vector<Message<>> records_naming(Native::Name card) const;
  void each_record(const Visit<Message<>>& visit) const;

  [[nodiscard]] std::size_t count_of_events() const;
  [[nodiscard]] std::optional<Event> event(std::size_t number) const;
  [[nodiscard]] std::optional<Event> event_of(const Payment<>& payment) const;
  [[nodiscard]] std::vector<Event> events_of(Native::Name card) const;
  [[nodiscard]] std::vector<Event> events_with_id(const std::string& id) const;
  [[nodiscard]] std::vector<Event> unfinished_issues() const;
  void each_event(const Visit<Event>& visit) const;

  /// The least number that the card is not known to have used.
  [[nodiscard]] std::uint64_t least_next_seq(Native::Name card) const;
  /// Those of one card, or of all.
  [[nodiscard]] std::vector<Reuse> reuses(
      std::optional<Native::Name> card = {}) const;
  [[nodiscard]] std::vector<Excess> excesses(
      std::optional<Native::Name> card = {}) const;

 protected:
  Tables(Sql& sql, card::Keying keying) : sql_(&sql), keying_(keying) {}

  /// From now on records go to a temporary table, which this copy alone reads
  /// along with the archive.
  void suppose_records();

  [[nodiscard]] std::optional<PurseSlot> stored_purse() const;
  /// There are none once any other program has changed the rows.
  [[nodiscard]] std::optional<Totals> stored_totals() const;

  void write(const PurseSlot& purse) const;
  void write(const Purse<>& card) const;
  void write(Native::Name card, keys::Date expiry) const;
  void write(const card::Signed& block_list) const;
  void write(const Message<>& record) const;
  void write(const Event& event) const;
  void write(const Excess& excess) const;
  void write(const Totals& totals) const;
  void remove_card(Native::Name name) const;
  [[noreturn]] void damaged(const std::string& how) const {
    sql_->damaged(how);
  }

 private:
  [[nodiscard]] std::vector<Event> events(const Query& query) const;
  [[nodiscard]] std::string records() const;
  [[nodiscard]] std::string uses_of_numbers() const;

  Sql* sql_;
  card::Keying keying_;
  bool supposes_ = false;
};

}  // namespace mondex::issuer
