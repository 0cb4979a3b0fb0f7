#include "tools/issuer/tables.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>

#include <algorithm>

#include "world/text/hex.hpp"

namespace mondex::issuer {
namespace {

using spec::Wide;

// Every number of the protocol is decimal text, since SQLite's integers are
// signed. Each entry takes the tables from one version to the next.
constexpr std::array<const char*, kDatabaseVersion> kUpgrades = {
    R"(CREATE TABLE scheme (id TEXT NOT NULL, key TEXT NOT NULL);
CREATE TABLE cards (name TEXT PRIMARY KEY, balance TEXT NOT NULL,
  max_balance TEXT NOT NULL, max_seq TEXT NOT NULL, log_capacity TEXT NOT NULL);
CREATE TABLE archive (purse TEXT, payer TEXT, payee TEXT, value TEXT,
  payer_seq TEXT, payee_seq TEXT,
  PRIMARY KEY (purse, payer, payee, value, payer_seq, payee_seq)))",

    R"(CREATE TABLE purse (id INTEGER PRIMARY KEY, slot TEXT NOT NULL);
CREATE TABLE events (number INTEGER PRIMARY KEY, kind TEXT NOT NULL,
  state TEXT NOT NULL, card TEXT NOT NULL, value TEXT NOT NULL,
  payer TEXT, payee TEXT, paid TEXT, payer_seq TEXT, payee_seq TEXT,
  reported INTEGER NOT NULL, file TEXT NOT NULL,
  time TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now')));
CREATE TABLE excesses (card TEXT PRIMARY KEY, balance TEXT NOT NULL,
  allowed TEXT NOT NULL))"};

void execute(SQLite::Database& db, const char* sql, const auto&... values) {
  SQLite::Statement statement(db, sql);
  SQLite::bind(statement, fmt::to_string(values)...);
  statement.exec();
}

/// The rows of a query. Each call takes the next column of the current row.
class Rows {
 public:
  Rows(SQLite::Database& db, const char* sql) : statement_(db, sql) {}

  bool next() {
    column_ = 0;
    return statement_.executeStep();
  }

  std::string text() { return statement_.getColumn(column_++).getString(); }

  /// No sum of fewer than 2^32 values has more than 29 digits.
  Wide wide() {
    const std::string digits = text();
    if (digits.empty() || digits.size() > 30 ||
        digits.find_first_not_of("0123456789") != std::string::npos) {
      throw Damaged("a number in it is not one");
    }
    Wide value = 0;
    for (const char digit : digits) value = 10 * value + (digit - '0');
    return value;
  }

  template <class T = std::uint64_t>
  T number() {
    const Wide value = wide();
    if (value > std::numeric_limits<T>::max())
      throw Damaged("a number in it is too large");
    return static_cast<T>(value);
  }

  Payment<> payment() {
    return {number(), number(), number(), number<Native::Seq>(),
            number<Native::Seq>()};
  }

  template <class Enum>
  Enum one_of(std::span<const std::string_view> words) {
    const auto found = std::ranges::find(words, text());
    if (found == words.end()) throw Damaged("an event is of no known kind");
    return static_cast<Enum>(found - words.begin());
  }

  template <class Array>
  Array bytes(const char* complaint) {
    const std::string digits = text();
    Array array{};
    if (digits.size() != 2 * array.size() ||
        digits.find_first_not_of("0123456789ABCDEFabcdef") !=
            std::string::npos) {
      throw Damaged(complaint);
    }
    std::ranges::copy(card::from_hex(digits), array.begin());
    return array;
  }

 private:
  SQLite::Statement statement_;
  int column_ = 0;
};

void write_event(SQLite::Database& db, const Event& event) {
  const Payment<>& p = event.payment;
  execute(db,
          "INSERT INTO events (number, kind, state, card, value, payer, payee, "
          "paid, payer_seq, payee_seq, reported, file) "
          "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (number) DO "
          "UPDATE SET state = excluded.state, reported = excluded.reported",
          event.number, word(event.kind), word(event.state), event.card,
          event.value, p.payer, p.payee, p.value, p.payer_seq, p.payee_seq,
          event.reported ? 1 : 0, event.file);
  if (event.kind == Event::Kind::issue &&
      event.state == Event::State::called_off) {
    execute(db, "DELETE FROM cards WHERE name = ?", event.card);
  }
}

void read_version_2(SQLite::Database& db, Entries& entries) {
  for (Rows row(db, "SELECT slot FROM purse"); row.next();)
    entries.purse = row.bytes<PurseSlot>("its purse is not one");
  for (Rows row(db, "SELECT * FROM events ORDER BY number"); row.next();) {
    entries.events.push_back(
        {row.number(), row.one_of<Event::Kind>(Event::kKinds),
         row.one_of<Event::State>(Event::kStates), row.number(), row.wide(),
         row.payment(), row.number<bool>(), row.text(), row.text()});
    if (entries.events.back().number != entries.events.size())
      throw Damaged(fmt::format("event {} is missing", entries.events.size()));
  }
  for (Rows row(db, "SELECT * FROM excesses"); row.next();)
    entries.excesses.push_back({row.number(), row.number(), row.wide()});
}

}  // namespace

void upgrade_tables(SQLite::Database& db, int version) {
  for (const char* sql :
       std::span(kUpgrades).subspan(static_cast<std::size_t>(version)))
    db.exec(sql);
}

void write_scheme(SQLite::Database& db, const SchemeRow& scheme) {
  execute(db, "INSERT INTO scheme VALUES (?, ?)", scheme.id,
          world::hex(scheme.key.secret()));
}

SchemeRow read_scheme(SQLite::Database& db) {
  constexpr const char* kNoKey = "it has no key";
  Rows row(
      db, "SELECT id, key FROM scheme WHERE (SELECT count(*) FROM scheme) = 1");
  if (!row.next()) throw Damaged(kNoKey);
  return {row.number(), card::Key(row.bytes<card::Key::Secret>(kNoKey))};
}

void write_entries(SQLite::Database& db, const Entries& entries) {
  if (entries.purse)
    execute(db, "REPLACE INTO purse VALUES (1, ?)", world::hex(*entries.purse));
  for (const Purse<>& card : entries.cards) {
    const Limits<>& limits = card.limits;
    execute(db, "INSERT INTO cards VALUES (?, ?, ?, ?, ?)", card.name,
            card.balance, limits.max_balance, limits.max_seq,
            limits.log_capacity);
  }
  for (const auto& [kind, name, p] : entries.records) {
    execute(db, "INSERT OR IGNORE INTO archive VALUES (?, ?, ?, ?, ?, ?)", name,
            p.payer, p.payee, p.value, p.payer_seq, p.payee_seq);
  }
  for (const Event& event : entries.events) write_event(db, event);
  for (const auto& [card, balance, allowed] : entries.excesses) {
    execute(db, "INSERT OR IGNORE INTO excesses VALUES (?, ?, ?)", card,
            balance, allowed);
  }
}

Entries read_entries(SQLite::Database& db, int version) {
  Entries entries;
  for (Rows row(db, "SELECT * FROM cards"); row.next();) {
    const Native::Name name = row.number();
    const Native::Value balance = row.number();
    entries.cards.push_back(new_purse(name, balance,
                                      {row.number(), row.number<Native::Seq>(),
                                       row.number<Native::Count>()}));
  }
  for (Rows row(db, "SELECT * FROM archive ORDER BY rowid"); row.next();)
    entries.records.push_back({Kind::result, row.number(), row.payment()});
  if (version >= 2) read_version_2(db, entries);
  return entries;
}

}  // namespace mondex::issuer
