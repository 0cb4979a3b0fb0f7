#include "tools/issuer/issuer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "world/card/apdus.hpp"
#include "world/errors.hpp"
#include "world/text/hex.hpp"

namespace mondex::card {
namespace {

using std::to_string;
using world::BadInput;

constexpr const char* kApplication = "1296974936";  // "MNDX"
constexpr const char* kVersion = "1";

constexpr std::array kSchema = {
    "CREATE TABLE scheme (id TEXT NOT NULL, key TEXT NOT NULL)",
    "CREATE TABLE cards (name TEXT PRIMARY KEY, balance TEXT NOT NULL, "
    "max_balance TEXT NOT NULL, max_seq TEXT NOT NULL, log_capacity TEXT NOT "
    "NULL)",
    "CREATE TABLE archive (purse TEXT, payer TEXT, payee TEXT, value TEXT, "
    "payer_seq TEXT, payee_seq TEXT, "
    "PRIMARY KEY (purse, payer, payee, value, payer_seq, payee_seq))"};

}  // namespace

void Issuer::init(const io::Path& path, std::uint64_t scheme, const Key& key) {
  io::NewFile file(path);
  {
    Database db(file.draft(), path);
    db.transaction([&] {
      db.run(fmt::format("PRAGMA application_id = {}", kApplication).c_str());
      db.run(fmt::format("PRAGMA user_version = {}", kVersion).c_str());
      for (const char* table : kSchema) db.run(table);
      db.run("INSERT INTO scheme VALUES (?, ?)",
             {to_string(scheme), world::hex(key.secret())});
    });
  }
  file.publish();
}

Issuer::Issuer(const io::Path& path) : path_(path), db_(path, path) {
  if (db_.run("PRAGMA application_id").at(0).at(0) != kApplication) {
    throw BadInput(path.string() + " is not an issuer's database");
  }
  const std::string version = db_.run("PRAGMA user_version").at(0).at(0);
  if (version != kVersion) {
    throw BadInput(fmt::format(
        "{} is a database of version {}; this mondex reads version {}",
        path.string(), version, kVersion));
  }
  const auto rows = db_.run("SELECT id, key FROM scheme");
  Key::Secret secret{};
  if (rows.size() != 1 || rows[0][1].size() != 2 * secret.size() ||
      rows[0][1].find_first_not_of("0123456789ABCDEFabcdef") !=
          std::string::npos) {
    throw BadInput(path.string() + " is damaged: it has no key");
  }
  scheme_ = number<std::uint64_t>(rows[0][0]);
  std::ranges::copy(from_hex(rows[0][1]), secret.begin());
  key_ = Key(secret);
}

template <class T>
T Issuer::number(const std::string& text) const {
  T value = 0;
  const char* end = text.data() + text.size();
  const auto read = std::from_chars(text.data(), end, value);
  if (read.ec == std::errc{} && read.ptr == end) return value;
  throw BadInput(path_.string() + " is damaged: a number in it is not one");
}

Native::Name Issuer::unused_name() {
  Native::Name name = 1;
  for (const Purse<>& card : cards()) name += card.name == name ? 1 : 0;
  return name;
}

// The name is taken for good before the card appears. So a crash can leave a
// name with no card, but never two cards with one name.
Native::Name Issuer::issue(const io::Path& card,
                           std::optional<Native::Name> name,
                           Native::Value balance, const Limits<>& limits) {
  if (balance > limits.max_balance)
    throw BadInput("--balance is above --max-balance");
  for (const char* suffix : {"-journal", "-wal", "-shm"}) {
    if (weakly_canonical(absolute(card)) == canonical(path_).concat(suffix))
      throw BadInput(card.string() + " is a name that the database uses");
  }
  io::NewFile file(card);
  Terms terms{scheme_, 0, balance, limits};
  db_.transaction([&] {
    terms.name = name ? *name : unused_name();
    if (!db_.run("SELECT 1 FROM cards WHERE name = ?", {to_string(terms.name)})
             .empty()) {
      throw world::Refused(
          fmt::format("the scheme has a card named {} already", terms.name));
    }
    CardFile::create(file.draft(), card, key_, terms);
    db_.run("INSERT INTO cards VALUES (?, ?, ?, ?, ?)",
            {to_string(terms.name), to_string(balance),
             to_string(limits.max_balance), to_string(limits.max_seq),
             to_string(limits.log_capacity)});
  });
  try {
    file.publish();
  } catch (const BadInput&) {
    db_.run("DELETE FROM cards WHERE name = ?", {to_string(terms.name)});
    throw;
  }
  return terms.name;
}

std::vector<Purse<>> Issuer::cards() {
  std::vector<Purse<>> list;
  for (const auto& row :
       db_.run("SELECT * FROM cards ORDER BY length(name), name")) {
    list.push_back(new_purse(
        number<Native::Name>(row.at(0)), number<Native::Value>(row.at(1)),
        {number<Native::Value>(row.at(2)), number<Native::Seq>(row.at(3)),
         number<Native::Count>(row.at(4))}));
  }
  return list;
}

void Issuer::archive(Native::Name n, const Log<>& records) {
  db_.transaction([&] {
    for (const Payment<>& p : mondex::records(records)) {
      db_.run(
          "INSERT OR IGNORE INTO archive VALUES (?, ?, ?, ?, ?, ?)",
          {to_string(n), to_string(p.payer), to_string(p.payee),
           to_string(p.value), to_string(p.payer_seq), to_string(p.payee_seq)});
    }
  });
}

std::vector<Message<>> Issuer::archived() {
  std::vector<Message<>> list;
  for (const auto& row : db_.run("SELECT * FROM archive ORDER BY rowid")) {
    list.push_back(
        {Kind::result,
         number<Native::Name>(row.at(0)),
         {number<Native::Name>(row.at(1)), number<Native::Name>(row.at(2)),
          number<Native::Value>(row.at(3)), number<Native::Seq>(row.at(4)),
          number<Native::Seq>(row.at(5))}});
  }
  return list;
}

}  // namespace mondex::card
