#include "tools/issuer/database.hpp"

#include <sqlite3.h>

#include "world/errors.hpp"

namespace mondex::card {

Database::Database(const io::Path& path, io::Path name)
    : name_(std::move(name)) {
  constexpr int kBusyMilliseconds = 10'000;
  sqlite3* db = nullptr;
  // Absolute, so that SQLite cannot take it for a URI or for ":memory:".
  const int result = sqlite3_open_v2(std::filesystem::absolute(path).c_str(),
                                     &db, SQLITE_OPEN_READWRITE, nullptr);
  db_.reset(db, sqlite3_close);
  if (result != SQLITE_OK) io::fail("open", name_, sqlite3_system_errno(db));
  sqlite3_busy_timeout(db, kBusyMilliseconds);
  // A clear goes out on the strength of a commit, so that must be on the disk.
  run("PRAGMA synchronous = EXTRA");
}

std::vector<Database::Row> Database::run(const char* sql,
                                         const Row& parameters) {
  sqlite3_stmt* statement = nullptr;
  check(sqlite3_prepare_v2(db_.get(), sql, -1, &statement, nullptr));
  const std::shared_ptr<sqlite3_stmt> owner(statement, sqlite3_finalize);
  int index = 0;
  for (const std::string& text : parameters) {
    check(sqlite3_bind_text(statement, ++index, text.c_str(), -1, nullptr));
  }
  std::vector<Row> rows;
  int result = sqlite3_step(statement);
  for (; result == SQLITE_ROW; result = sqlite3_step(statement)) {
    Row& row = rows.emplace_back();
    for (int column = 0; column < sqlite3_column_count(statement); ++column) {
      const unsigned char* text = sqlite3_column_text(statement, column);
      row.emplace_back(text, text + sqlite3_column_bytes(statement, column));
    }
  }
  check(result);
  return rows;
}

void Database::check(int result) const {
  if (result == SQLITE_OK || result == SQLITE_DONE) return;
  throw world::BadInput(name_.string() + ": " + sqlite3_errmsg(db_.get()));
}

void Database::roll_back() {
  sqlite3_exec(db_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace mondex::card
