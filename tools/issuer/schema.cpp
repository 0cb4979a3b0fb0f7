#include "tools/issuer/schema.hpp"

#include "world/text/hex.hpp"

namespace mondex::issuer {
namespace {

// Each entry takes the tables from one version to the next.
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
  allowed TEXT NOT NULL))",

    R"(ALTER TABLE events ADD COLUMN id TEXT NOT NULL DEFAULT '';
CREATE TABLE totals (id INTEGER PRIMARY KEY, issued TEXT NOT NULL,
  loaded TEXT NOT NULL, handed_back TEXT NOT NULL, lost TEXT NOT NULL,
  repaid TEXT NOT NULL, least_unused_name TEXT NOT NULL);
CREATE TABLE expiries (card TEXT PRIMARY KEY, day INTEGER NOT NULL);
CREATE TABLE block_list (id INTEGER PRIMARY KEY, bytes TEXT NOT NULL);
ALTER TABLE scheme ADD COLUMN keys TEXT NOT NULL DEFAULT 'shared';
CREATE INDEX blocks ON events (number) WHERE kind = 'block';
CREATE INDEX archive_by_payer ON archive (payer);
CREATE INDEX archive_by_payee ON archive (payee);
CREATE INDEX events_by_card ON events (card);
CREATE INDEX events_by_payer ON events (payer, payer_seq) WHERE payer != payee;
CREATE INDEX events_by_payee ON events (payee, payee_seq) WHERE payer != payee;
CREATE INDEX events_by_id ON events (id) WHERE id != '';
CREATE INDEX unfinished_issues ON events (number)
  WHERE kind = 'issue' AND reported = 0 AND state != 'called off')"};

/// Our own commits end by writing the totals again.
void drop_totals_on_any_change(Sql& sql) {
  for (const char* table : {"cards", "archive", "events"}) {
    for (const char* change : {"insert", "update", "delete"}) {
      sql.script(
          fmt::format("CREATE TRIGGER {0}_{1} AFTER {1} ON {0} "
                      "BEGIN DELETE FROM totals; END",
                      table, change));
    }
  }
}

}  // namespace

void upgrade_tables(Sql& sql, int version) {
  for (int next = version + 1; next <= kDatabaseVersion; ++next) {
    sql.script(kUpgrades.at(static_cast<std::size_t>(next - 1)));
    if (next == 3) drop_totals_on_any_change(sql);
  }
}

void write_scheme(Sql& sql, const card::SchemeKeys& scheme) {
  sql.run({"INSERT INTO scheme VALUES (?, ?, ?)", scheme.id(),
           world::hex(scheme.secret()), word(scheme.keying())});
}

card::SchemeKeys read_scheme(Sql& sql) {
  constexpr const char* kNoKey = "it has no key";
  if (sql.number("SELECT count(*) FROM scheme") != 1) sql.damaged(kNoKey);
  std::uint64_t id = 0;
  card::Key::Secret secret{};
  card::Keying keying{};
  sql.each("SELECT id, key, keys FROM scheme", [&](Row& row) {
    id = row.number();
    row.bytes(secret, kNoKey);
    keying = static_cast<card::Keying>(row.one_of(card::kKeyings));
  });
  return {id, card::Key(secret), keying};
}

}  // namespace mondex::issuer
