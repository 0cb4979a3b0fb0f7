#include "tools/issuer/issuer.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <charconv>

#include "world/card/apdus.hpp"
#include "world/errors.hpp"
#include "world/text/hex.hpp"

namespace mondex::card {
namespace {

using SQLite::Statement;
using SQLite::Transaction;
using world::BadInput;

constexpr int kApplication = 0x4D4E4458;  // This spells "MNDX".
constexpr int kVersion = 1;
constexpr int kBusyMilliseconds = 10'000;
constexpr auto kImmediate = SQLite::TransactionBehavior::IMMEDIATE;

// Every number is stored as decimal text, since SQLite's integers are signed.
constexpr std::array kSchema = {
    "CREATE TABLE scheme (id TEXT NOT NULL, key TEXT NOT NULL)",
    "CREATE TABLE cards (name TEXT PRIMARY KEY, balance TEXT NOT NULL, "
    "max_balance TEXT NOT NULL, max_seq TEXT NOT NULL, log_capacity TEXT NOT "
    "NULL)",
    "CREATE TABLE archive (purse TEXT, payer TEXT, payee TEXT, value TEXT, "
    "payer_seq TEXT, payee_seq TEXT, "
    "PRIMARY KEY (purse, payer, payee, value, payer_seq, payee_seq))"};

/// SQLite can read the file, but it holds something that we never write.
struct Damaged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Runs `body`, and reports SQLite's errors as faults of the user's file.
auto using_database(const io::Path& name, const auto& body) {
  try {
    return body();
  } catch (const SQLite::Exception& error) {
    throw BadInput(name.string() + ": " + error.what());
  } catch (const Damaged& error) {
    throw BadInput(name.string() + " is damaged: " + error.what());
  }
}

std::unique_ptr<SQLite::Database> open_database(const io::Path& path) {
  // SQLite says only that it cannot open a file, and the system says why.
  if (access(path.c_str(), R_OK) != 0) io::fail("open", path, errno);
  if (is_directory(path)) io::fail("open", path, EISDIR);
  // SQLite could take a relative path for a URI or for ":memory:".
  auto db = std::make_unique<SQLite::Database>(
      absolute(path).string(), SQLite::OPEN_READWRITE, kBusyMilliseconds);
  // A card's log is cleared once the archive is committed, so a commit must
  // have reached the disk when it returns.
  db->exec("PRAGMA synchronous = EXTRA");
  return db;
}

/// Runs one statement, and returns how many rows it changed.
int execute(SQLite::Database& db, const char* sql, const auto&... values) {
  Statement statement(db, sql);
  SQLite::bind(statement, fmt::to_string(values)...);
  return statement.exec();
}

template <class T>
T number_in(const Statement& row, int column) {
  const std::string text = row.getColumn(column).getString();
  const char* end = text.data() + text.size();
  T value = 0;
  const auto read = std::from_chars(text.data(), end, value);
  if (read.ec == std::errc{} && read.ptr == end) return value;
  throw Damaged("a number in it is not one");
}

}  // namespace

void Issuer::init(const io::Path& path, std::uint64_t scheme, const Key& key) {
  io::NewFile file(path);
  using_database(path, [&] {
    const auto db = open_database(file.draft());
    Transaction transaction(*db, kImmediate);
    db->exec(fmt::format("PRAGMA application_id = {}", kApplication));
    db->exec(fmt::format("PRAGMA user_version = {}", kVersion));
    for (const char* table : kSchema) db->exec(table);
    execute(*db, "INSERT INTO scheme VALUES (?, ?)", scheme,
            world::hex(key.secret()));
    transaction.commit();
  });
  file.publish();
}

Issuer::Issuer(const io::Path& path) : path_(path) {
  using_database(path_, [&] {
    db_ = open_database(path);
    check_format();
    read_scheme();
  });
}

Issuer::~Issuer() = default;

void Issuer::check_format() {
  if (db_->execAndGet("PRAGMA application_id").getInt() != kApplication) {
    throw BadInput(path_.string() + " is not an issuer's database");
  }
  const int version = db_->execAndGet("PRAGMA user_version").getInt();
  if (version == kVersion) return;
  throw BadInput(fmt::format(
      "{} is a database of version {}; this mondex reads version {}",
      path_.string(), version, kVersion));
}

void Issuer::read_scheme() {
  Statement row(
      *db_,
      "SELECT id, key FROM scheme WHERE (SELECT count(*) FROM scheme) = 1");
  const std::string key = row.executeStep() ? row.getColumn(1).getString() : "";
  Key::Secret secret{};
  if (key.size() != 2 * secret.size() ||
      key.find_first_not_of("0123456789ABCDEFabcdef") != std::string::npos) {
    throw Damaged("it has no key");
  }
  scheme_ = number_in<std::uint64_t>(row, 0);
  std::ranges::copy(from_hex(key), secret.begin());
  key_ = Key(secret);
}

Native::Name Issuer::unused_name() {
  Native::Name name = 1;
  for (const Purse<>& card : cards()) name += card.name == name ? 1 : 0;
  return name;
}

void Issuer::record_card(const Terms& terms) {
  const Limits<>& limits = terms.limits;
  const int added = execute(
      *db_, "INSERT OR IGNORE INTO cards VALUES (?, ?, ?, ?, ?)", terms.name,
      terms.balance, limits.max_balance, limits.max_seq, limits.log_capacity);
  if (added != 0) return;
  throw world::Refused(
      fmt::format("the scheme has a card named {} already", terms.name));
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
  using_database(path_, [&] {
    Transaction transaction(*db_, kImmediate);
    terms.name = name ? *name : unused_name();
    record_card(terms);
    CardFile::create(file.draft(), card, key_, terms);
    transaction.commit();
    try {
      file.publish();
    } catch (const BadInput&) {
      execute(*db_, "DELETE FROM cards WHERE name = ?", terms.name);
      throw;
    }
  });
  return terms.name;
}

std::vector<Purse<>> Issuer::cards() {
  std::vector<Purse<>> list;
  using_database(path_, [&] {
    Statement row(*db_, "SELECT * FROM cards ORDER BY length(name), name");
    while (row.executeStep()) {
      list.push_back(new_purse(
          number_in<Native::Name>(row, 0), number_in<Native::Value>(row, 1),
          {number_in<Native::Value>(row, 2), number_in<Native::Seq>(row, 3),
           number_in<Native::Count>(row, 4)}));
    }
  });
  return list;
}

void Issuer::archive(Native::Name n, const Log<>& records) {
  using_database(path_, [&] {
    Transaction transaction(*db_, kImmediate);
    for (const Payment<>& p : mondex::records(records)) {
      execute(*db_, "INSERT OR IGNORE INTO archive VALUES (?, ?, ?, ?, ?, ?)",
              n, p.payer, p.payee, p.value, p.payer_seq, p.payee_seq);
    }
    transaction.commit();
  });
}

std::vector<Message<>> Issuer::archived() {
  std::vector<Message<>> list;
  using_database(path_, [&] {
    Statement row(*db_, "SELECT * FROM archive ORDER BY rowid");
    while (row.executeStep()) {
      const Payment<> payment{
          number_in<Native::Name>(row, 1), number_in<Native::Name>(row, 2),
          number_in<Native::Value>(row, 3), number_in<Native::Seq>(row, 4),
          number_in<Native::Seq>(row, 5)};
      list.push_back({Kind::result, number_in<Native::Name>(row, 0), payment});
    }
  });
  return list;
}

}  // namespace mondex::card
