#include "tools/issuer/database.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <chrono>
#include <fstream>

#include "tools/io/protect.hpp"
#include "tools/issuer/issuing.hpp"
#include "tools/issuer/schema.hpp"
#include "world/errors.hpp"

namespace mondex::issuer {
namespace {

using world::BadInput;

constexpr int kApplication = 0x4D4E4458;  // This spells "MNDX".
constexpr std::chrono::seconds kPatience{10};

// A val leaves, or a log is cleared, as soon as a commit returns. So by then it
// must have reached the disk.
constexpr const char* kSyncEachCommit = "PRAGMA synchronous = EXTRA";

std::string uri_of(const io::Path& path) {
  std::string uri = "file://";
  for (const char each : absolute(path).string()) {
    const bool is_special = each == '%' || each == '?' || each == '#';
    uri += is_special ? fmt::format("%{:X}", int{each}) : std::string{each};
  }
  return uri;
}

/// Another program may have switched it to a write-ahead log. With none beside
/// it, the file is whole, but SQLite will not read it unless it can make one.
bool lacks_its_log(const io::Path& path) {
  constexpr int kPlaceOfMode = 18;
  std::ifstream file(path, std::ios::binary);
  return file.seekg(kPlaceOfMode).get() == 2 &&
         !exists(canonical(path).concat("-wal"));
}

/// SQLite says only that it cannot open a file, and the system says why.
void check_can_open(const io::Path& path) {
  if (access(path.c_str(), R_OK) != 0) io::fail("open", path, errno);
  if (is_directory(path)) io::fail("open", path, EISDIR);
  if (hard_link_count(path) <= 1) return;
  throw BadInput(fmt::format(
      "{} has {} names (hard links), and a journal left under one could undo "
      "what is done under another; remove all but one, and keep the one that "
      "has a -journal file if any does",
      path.string(), hard_link_count(path)));
}

void write_version(Sql& sql) {
  sql.script(fmt::format("PRAGMA user_version = {}", kDatabaseVersion));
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

void Database::init(const io::Path& path, const card::SchemeKeys& scheme) {
  io::check_not_a_journal(path);
  io::NewFile file(path);
  refuse_old_journal(path);
  {
    Sql sql(path, uri_of(file.draft()));
    sql.script(kSyncEachCommit);
    // A draft that is cut off is begun again, so it needs no journal.
    sql.script("PRAGMA journal_mode = MEMORY");
    sql.transaction([&] {
      sql.script(fmt::format("PRAGMA application_id = {}", kApplication));
      upgrade_tables(sql, 0);
      write_scheme(sql, scheme);
      Books(sql, scheme).enter({});
      write_version(sql);
    });
  }
  file.publish();
}

Database::Database(io::Path path) : path_(std::move(path)) {
  check_can_open(path_);
  writable_ =
      access(path_.c_str(), W_OK) == 0 && access(folder().c_str(), W_OK) == 0;
  if (writable_) take_turn();
  reopen();
}

// With a write-ahead log, two processes that have opened the file would each
// wait for the other to close it. So ours take turns before they open it, by a
// lock on a byte that SQLite never locks.
void Database::take_turn() {
  turn_ = io::Descriptor(open(path_.c_str(), O_RDWR | O_CLOEXEC | O_NONBLOCK));
  if (turn_.get() < 0) io::fail("open", path_, errno);
  const struct flock first_byte{.l_type = F_WRLCK, .l_len = 1};
  io::wait_for_lock(path_, kPatience, [&] {
    return fcntl(turn_.get(), F_OFD_SETLK, &first_byte) == 0;
  });
}

void Database::reopen() {
  books_.reset();
  sql_.reset();
  const bool is_immutable = !writable_ && lacks_its_log(path_);
  sql_ = std::make_unique<Sql>(
      path_, uri_of(path_) + (is_immutable ? "?immutable=1" : ""));
  Sql& sql = *sql_;
  sql.script(kSyncEachCommit);
  if (writable_) {
    (void)version();
    sql.script("PRAGMA journal_mode = DELETE");
    sql.transaction([&] { read_books(); });
    settle_issues(*this);
    return;
  }
  sql.script("PRAGMA locking_mode = EXCLUSIVE");
  if (version() < kDatabaseVersion || !sql.finds("SELECT 1 FROM totals"))
    sql.work_on_copy();
  read_books();
}

int Database::version() {
  const auto pragma = [&](const char* query) {
    std::string value;
    sql_->each(query, [&](Row& row) { value = row.text(); });
    return std::stoi(value);
  };
  if (pragma("PRAGMA application_id") != kApplication)
    throw BadInput(path_.string() + " is not an issuer's database");
  const int found = pragma("PRAGMA user_version");
  if (found >= 1 && found <= kDatabaseVersion) return found;
  throw BadInput(fmt::format(
      "{} is a database of version {}; this mondex reads versions 1 to {}",
      path_.string(), found, kDatabaseVersion));
}

// An upgrade is kept only once every row has been read, so that a damaged file
// is left as it is.
void Database::read_books() {
  Sql& sql = *sql_;
  const int found = version();
  // This keeps the lock from one transaction to the next. It comes only now,
  // or two processes could each keep a reader's lock and wait for the other.
  sql.script("PRAGMA locking_mode = EXCLUSIVE");
  upgrade_tables(sql, found);
  scheme_ = read_scheme(sql);
  if (found != kDatabaseVersion) write_version(sql);
  books_ = std::make_unique<Books>(sql, keys());
}

void Database::commit(const Entries& entries) {
  if (!writable_) throw BadInput(path_.string() + " is readonly");
  Sql& sql = *sql_;
  Books next = books();
  sql.transaction([&] {
    // This makes SQLite sync even if the entries are there already, as they
    // may be in the cache alone if an earlier process was killed.
    write_version(sql);
    next.enter(entries);
  });
  *books_ = next;
}

// The commit is then the removal of the journal, with no sync after it.
void Database::make_next_commit_the_last() {
  sql_->script("PRAGMA locking_mode = NORMAL; PRAGMA synchronous = FULL");
}

}  // namespace mondex::issuer
