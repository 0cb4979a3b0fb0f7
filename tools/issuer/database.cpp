#include "tools/issuer/database.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <fmt/format.h>
#include <sqlite3.h>
#include <unistd.h>

#include "tools/io/protect.hpp"
#include "tools/issuer/issuing.hpp"
#include "world/errors.hpp"

namespace mondex::issuer {
namespace {

using SQLite::Transaction;
using world::BadInput;

constexpr int kApplication = 0x4D4E4458;  // This spells "MNDX".
constexpr int kBusyMilliseconds = 10'000;
constexpr auto kExclusive = SQLite::TransactionBehavior::EXCLUSIVE;

/// Runs `body`, and says whose fault an error of SQLite's is.
void using_database(const io::Path& name, const auto& body) {
  try {
    body();
  } catch (const SQLite::Exception& error) {
    const int code = error.getErrorCode() & 0xFF;
    const std::string text = name.string() + ": " + error.what();
    if (code == SQLITE_BUSY)
      throw world::Refused(name.string() + " is in use by another process");
    if (code == SQLITE_IOERR || code == SQLITE_FULL)
      throw std::runtime_error(text);
    throw BadInput(text);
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
  // A val leaves, or a log is cleared, as soon as a commit returns. So by then
  // it must have reached the disk.
  db->exec("PRAGMA synchronous = EXTRA");
  return db;
}

void write_version(SQLite::Database& db) {
  db.exec(fmt::format("PRAGMA user_version = {}", kDatabaseVersion));
}

void check_events_have_cards(const Books& books) {
  for (const Event& each : books.events()) {
    if (each.state == Event::State::called_off ||
        books.cards().contains(each.card)) {
      continue;
    }
    throw Damaged(fmt::format("the card of event {} is missing", each.number));
  }
}

void refuse_old_journal(const io::Path& path) {
  for (const char* suffix : io::kJournalSuffixes) {
    const io::Path journal = io::Path(path).concat(suffix);
    if (!exists(symlink_status(journal))) continue;
    throw BadInput(fmt::format(
        "{} may be the journal of an earlier {}, and would be rolled into the "
        "new one; keep it with that database, or delete it",
        journal.string(), path.string()));
  }
}

}  // namespace

void Database::init(const io::Path& path, const SchemeRow& scheme) {
  io::check_not_a_journal(path);
  io::NewFile file(path);
  refuse_old_journal(path);
  using_database(path, [&] {
    const auto db = open_database(file.draft());
    // A draft that is cut off is begun again, so it needs no journal.
    db->exec("PRAGMA journal_mode = MEMORY");
    Transaction transaction(*db, kExclusive);
    db->exec(fmt::format("PRAGMA application_id = {}", kApplication));
    upgrade_tables(*db, 0);
    write_scheme(*db, scheme);
    write_version(*db);
    transaction.commit();
  });
  file.publish();
}

Database::Database(io::Path path) : path_(std::move(path)) { reopen(); }

Database::~Database() = default;

void Database::reopen() {
  bool writable = false;
  using_database(path_, [&] {
    db_.reset();
    db_ = open_database(path_);
    writable =
        access(path_.c_str(), W_OK) == 0 && access(folder().c_str(), W_OK) == 0;
    read_books(writable);
  });
  if (writable) settle_issues(*this);
}

int Database::version() const {
  if (db_->execAndGet("PRAGMA application_id").getInt() != kApplication)
    throw BadInput(path_.string() + " is not an issuer's database");
  const int found = db_->execAndGet("PRAGMA user_version").getInt();
  if (found >= 1 && found <= kDatabaseVersion) return found;
  throw BadInput(fmt::format(
      "{} is a database of version {}; this mondex reads versions 1 to {}",
      path_.string(), found, kDatabaseVersion));
}

// The file is upgraded only once it has been read whole, so that a damaged one
// is left as it is.
void Database::read_books(bool writable) {
  Transaction transaction(
      *db_, writable ? kExclusive : SQLite::TransactionBehavior::DEFERRED);
  const int found = version();
  // This keeps the lock from one transaction to the next. It comes only now,
  // or two processes could each keep a reader's lock and wait for the other.
  db_->exec("PRAGMA locking_mode = EXCLUSIVE");
  scheme_ = read_scheme(*db_);
  const Entries entries = read_entries(*db_, found);
  if (entries.purse && !is_sealed(*entries.purse, Purpose::state, key()))
    throw Damaged("its purse has the wrong tag");
  books_ = {};
  books_.enter(entries);
  check_events_have_cards(books_);
  if (found == kDatabaseVersion || !writable) return;
  upgrade_tables(*db_, found);
  write_version(*db_);
  transaction.commit();
}

void Database::commit(const Entries& entries) {
  using_database(path_, [&] {
    Transaction transaction(*db_, kExclusive);
    // This makes SQLite sync even if the entries are there already, as they
    // may be in the cache alone if an earlier process was killed.
    write_version(*db_);
    write_entries(*db_, entries);
    transaction.commit();
  });
  books_.enter(entries);
}

// The commit is then the removal of the journal, with no sync after it.
void Database::make_next_commit_the_last() {
  using_database(path_, [&] {
    db_->exec("PRAGMA locking_mode = NORMAL; PRAGMA synchronous = FULL");
  });
}

}  // namespace mondex::issuer
