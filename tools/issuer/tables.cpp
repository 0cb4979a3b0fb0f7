#include "tools/issuer/tables.hpp"

#include "world/text/hex.hpp"

namespace mondex::issuer {
namespace {

Payment<> payment_in(Row& row) {
  return {row.number(), row.number(), row.number(), row.number<Native::Seq>(),
          row.number<Native::Seq>()};
}

Purse<> card_in(Row& row) {
  const Native::Name name = row.number();
  const Native::Value balance = row.number();
  return new_purse(
      name, balance,
      {row.number(), row.number<Native::Seq>(), row.number<Native::Count>()});
}

Message<> record_in(Row& row) {
  return {Kind::result, row.number(), payment_in(row)};
}

Event event_in(Row& row) {
  return {row.number(),
          static_cast<Event::Kind>(row.one_of(Event::kKinds)),
          static_cast<Event::State>(row.one_of(Event::kStates)),
          row.number(),
          row.wide(),
          payment_in(row),
          row.number<bool>(),
          row.text(),
          row.text(),
          row.text()};
}

/// The query about all cards, or about one if its name is given.
Query of_card(const std::string& select, std::optional<Native::Name> card,
              const std::string& rest) {
  if (!card) return {select + rest};
  return {select + " WHERE card = ?" + rest, *card};
}

}  // namespace

std::optional<Purse<>> Tables::card(Native::Name name) const {
  std::optional<Purse<>> found;
  sql_->each({"SELECT * FROM cards WHERE name = ?", name},
             [&](Row& row) { found = card_in(row); });
  return found;
}

void Tables::each_card(const Visit<Purse<>>& visit) const {
  sql_->each("SELECT * FROM cards ORDER BY length(name), name",
             [&](Row& row) { visit(card_in(row)); });
}

void Tables::each_possible_creditor(const Visit<Native::Name>& visit) const {
  sql_->each({fmt::format("SELECT name FROM (SELECT payer AS name FROM {0} "
                          "UNION SELECT payee FROM {0} UNION SELECT card FROM "
                          "events WHERE kind IN ('refund', 'settle')) "
                          "ORDER BY length(name), name",
                          records())},
             [&](Row& row) { visit(row.number()); });
}

std::optional<keys::Date> Tables::expiry(Native::Name card) const {
  std::optional<keys::Date> found;
  sql_->each({"SELECT day FROM expiries WHERE card = ?", card},
             [&](Row& row) { found = row.number<keys::Date>(); });
  return found;
}

std::vector<Native::Name> Tables::blocked_on(keys::Date day) const {
  std::vector<Native::Name> found;
  sql_->each({"SELECT card FROM events INDEXED BY blocks CROSS JOIN expiries "
              "USING (card) WHERE kind = 'block' AND day >= ? ORDER BY number",
              day},
             [&](Row& row) { found.push_back(row.number()); });
  return found;
}

card::Signed Tables::block_list() const {
  constexpr const char* kNoList = "its block list is not one";
  card::Signed list;
  sql_->each("SELECT length(bytes) / 2, bytes FROM block_list", [&](Row& row) {
    list.resize(row.number<std::uint16_t>());
    row.bytes(list, kNoList);
    if (keys::BlockList::in(list).size() != list.size()) damaged(kNoList);
  });
  return list;
}

std::string Tables::records() const {
  return supposes_ ? "(SELECT * FROM archive UNION ALL SELECT * FROM supposed)"
                   : "archive";
}

void Tables::suppose_records() {
  sql_->script(R"(DROP TABLE IF EXISTS temp.supposed;
    CREATE TEMP TABLE supposed AS SELECT * FROM archive LIMIT 0;
    CREATE INDEX supposed_by_purse ON supposed (purse);
    CREATE INDEX supposed_by_payer ON supposed (payer);
    CREATE INDEX supposed_by_payee ON supposed (payee))");
  supposes_ = true;
}

bool Tables::archived(Native::Name card, const Payment<>& p) const {
  return sql_->finds({"SELECT 1 FROM " + records() +
                          " WHERE purse = ? AND payer = ? AND payee = ? AND "
                          "value = ? AND payer_seq = ? AND payee_seq = ?",
                      card, p.payer, p.payee, p.value, p.payer_seq,
                      p.payee_seq});
}

std::vector<Message<>> Tables::records_naming(Native::Name card) const {
  std::vector<Message<>> found;
  sql_->each(
      {"SELECT * FROM " + records() + " WHERE payer = ?1 OR payee = ?1", card},
      [&](Row& row) { found.push_back(record_in(row)); });
  return found;
}

void Tables::each_record(const Visit<Message<>>& visit) const {
  const auto visit_row = [&](Row& row) { visit(record_in(row)); };
  sql_->each("SELECT * FROM archive ORDER BY rowid", visit_row);
  if (supposes_) sql_->each("SELECT * FROM supposed", visit_row);
}

std::vector<Event> Tables::events(const Query& query) const {
  std::vector<Event> found;
  sql_->each(query, [&](Row& row) { found.push_back(event_in(row)); });
  return found;
}

std::size_t Tables::count_of_events() const {
  return sql_->number("SELECT coalesce(max(number), 0) FROM events");
}

std::optional<Event> Tables::event(std::size_t number) const {
  const auto found = events({"SELECT * FROM events WHERE number = ?", number});
  return found.empty() ? std::nullopt : std::optional(found.back());
}

// An event with no payment has zeros there, which the indexes leave out.
std::optional<Event> Tables::event_of(const Payment<>& p) const {
  const auto found = events(
      {"SELECT * FROM events WHERE payer != payee AND payer = ? AND payee = ? "
       "AND paid = ? AND payer_seq = ? AND payee_seq = ? ORDER BY number",
       p.payer, p.payee, p.value, p.payer_seq, p.payee_seq});
  return found.empty() ? std::nullopt : std::optional(found.back());
}

std::vector<Event> Tables::events_of(Native::Name card) const {
  return events({"SELECT * FROM events WHERE card = ? ORDER BY number", card});
}

std::vector<Event> Tables::events_with_id(const std::string& id) const {
  return events(
      {"SELECT * FROM events WHERE id != '' AND id = ? ORDER BY number", id});
}

std::vector<Event> Tables::unfinished_issues() const {
  return events(
      "SELECT * FROM events WHERE kind = 'issue' AND reported = 0 "
      "AND state != 'called off' ORDER BY number");
}

void Tables::each_event(const Visit<Event>& visit) const {
  sql_->each("SELECT * FROM events ORDER BY number",
             [&](Row& row) { visit(event_in(row)); });
}

// A payee logs whatever payer and number its terminal gave it. A payer logs a
// payment only after an authentic req, so its record speaks for both. Likewise
// the issuer's purse knows a card's number as a payer only once it is paid.
//
// With keys for each card, a record speaks only for the card that logged it. A
// stolen card could otherwise have the issuer refuse any other as a copy.
std::string Tables::uses_of_numbers() const {
  return fmt::format(
      R"((
    SELECT payee AS card, payee_seq AS seq, payer, payee, paid AS value,
      payer_seq, payee_seq FROM events WHERE payer != payee
    UNION ALL SELECT payer, payer_seq, payer, payee, paid, payer_seq, payee_seq
      FROM events WHERE payer != payee
        AND (kind IN ('load', 'refund') OR state = 'done')
    UNION ALL SELECT payee, payee_seq, payer, payee, value, payer_seq, payee_seq
      FROM {0} WHERE payer != payee {1}
    UNION ALL SELECT payer, payer_seq, payer, payee, value, payer_seq, payee_seq
      FROM {0} WHERE purse = payer))",
      records(), keying_ == card::Keying::per_card ? "AND purse = payee" : "");
}

std::uint64_t Tables::least_next_seq(Native::Name card) const {
  return sql_->number(of_card(
      "SELECT coalesce(max(seq + 1), 0) FROM " + uses_of_numbers(), card, ""));
}

std::vector<Reuse> Tables::reuses(std::optional<Native::Name> card) const {
  std::vector<Reuse> found;
  std::optional<Reuse> last;
  const auto is_alike = [](const Reuse& a, const Reuse& b) {
    return a.card == b.card && a.number == b.number;
  };
  sql_->each(
      of_card("SELECT * FROM " + uses_of_numbers(), card,
              " ORDER BY card, seq"),
      [&](Row& row) {
        const Reuse use{
            row.number(), row.number<Native::Seq>(), {payment_in(row)}};
        const bool is_told = !found.empty() && is_alike(found.back(), use);
        if (last && is_alike(*last, use) && last->payments != use.payments &&
            !is_told)
          found.push_back(
              {use.card, use.number, {last->payments[0], use.payments[0]}});
        last = use;
      });
  return found;
}

std::vector<Excess> Tables::excesses(std::optional<Native::Name> card) const {
  std::vector<Excess> found;
  sql_->each(
      of_card("SELECT * FROM excesses", card, " ORDER BY length(card), card"),
      [&](Row& row) {
        found.push_back({row.number(), row.number(), row.wide()});
      });
  return found;
}

std::optional<PurseSlot> Tables::stored_purse() const {
  std::optional<PurseSlot> slot;
  sql_->each("SELECT slot FROM purse", [&](Row& row) {
    row.bytes(slot.emplace(), "its purse is not one");
  });
  return slot;
}

std::optional<Totals> Tables::stored_totals() const {
  std::optional<Totals> found;
  sql_->each("SELECT * FROM totals", [&](Row& row) {
    row.number();
    found = {row.wide(), row.wide(), row.wide(),
             row.wide(), row.wide(), row.number()};
  });
  return found;
}

void Tables::write(const PurseSlot& purse) const {
  sql_->run({"REPLACE INTO purse VALUES (1, ?)", world::hex(purse)});
}

void Tables::write(const Purse<>& card) const {
  const Limits<>& limits = card.limits;
  sql_->run({"INSERT INTO cards VALUES (?, ?, ?, ?, ?)", card.name,
             card.balance, limits.max_balance, limits.max_seq,
             limits.log_capacity});
}

void Tables::write(Native::Name card, keys::Date expiry) const {
  sql_->run({"REPLACE INTO expiries VALUES (?, ?)", card, expiry});
}

void Tables::write(const card::Signed& block_list) const {
  sql_->run({"REPLACE INTO block_list VALUES (1, ?)", world::hex(block_list)});
}

void Tables::write(const Message<>& record) const {
  const Payment<>& p = record.payment;
  sql_->run({fmt::format("INSERT INTO {} VALUES (?, ?, ?, ?, ?, ?)",
                         supposes_ ? "supposed" : "archive"),
             record.name, p.payer, p.payee, p.value, p.payer_seq, p.payee_seq});
}

void Tables::write(const Event& event) const {
  const Payment<>& p = event.payment;
  sql_->run(
      {"INSERT INTO events (number, kind, state, card, value, payer, payee, "
       "paid, payer_seq, payee_seq, reported, file, id) "
       "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (number) DO "
       "UPDATE SET state = excluded.state, reported = excluded.reported",
       event.number, word(event.kind), word(event.state), event.card,
       event.value, p.payer, p.payee, p.value, p.payer_seq, p.payee_seq,
       event.reported ? 1 : 0, event.file, event.id});
}

void Tables::write(const Excess& excess) const {
  sql_->run({"INSERT OR IGNORE INTO excesses VALUES (?, ?, ?)", excess.card,
             excess.balance, excess.allowed});
}

void Tables::write(const Totals& totals) const {
  if (supposes_) return;
  sql_->run({"REPLACE INTO totals VALUES (1, ?, ?, ?, ?, ?, ?)", totals.issued,
             totals.loaded, totals.handed_back, totals.lost, totals.repaid,
             totals.least_unused_name});
}

void Tables::remove_card(Native::Name name) const {
  sql_->run({"DELETE FROM cards WHERE name = ?", name});
}

}  // namespace mondex::issuer
