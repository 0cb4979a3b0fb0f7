#include "tools/issuer/sql.hpp"

#include <SQLiteCpp/Backup.h>
#include <SQLiteCpp/SQLiteCpp.h>
#include <sqlite3.h>

#include <algorithm>

#include "tools/card/key.hpp"
#include "world/errors.hpp"

namespace mondex::issuer {

using spec::Wide;

std::string Row::text() { return statement_.getColumn(column_++).getString(); }

// No sum of fewer than 2^32 values has more than 29 digits. Rows are found by
// their text, so a number has only one spelling.
Wide Row::wide() {
  const std::string digits = text();
  if (digits.empty() || digits.size() > 30 ||
      (digits.size() > 1 && digits[0] == '0') ||
      digits.find_first_not_of("0123456789") != std::string::npos) {
    sql_.damaged("a number in it is not one");
  }
  Wide value = 0;
  for (const char digit : digits) value = 10 * value + (digit - '0');
  return value;
}

Wide Row::at_most(Wide most) {
  const Wide value = wide();
  if (value > most) sql_.damaged("a number in it is too large");
  return value;
}

std::size_t Row::one_of(std::span<const std::string_view> words) {
  const auto found = std::ranges::find(words, text());
  if (found == words.end()) sql_.damaged("an event is of no known kind");
  return static_cast<std::size_t>(found - words.begin());
}

void Row::bytes(std::span<std::uint8_t> bytes, const char* complaint) {
  const std::string digits = text();
  if (digits.size() != 2 * bytes.size() ||
      digits.find_first_not_of("0123456789ABCDEFabcdef") != std::string::npos) {
    sql_.damaged(complaint);
  }
  std::ranges::copy(card::from_hex(digits), bytes.begin());
}

Sql::Sql(std::string name, const std::string& location)
    : name_(std::move(name)) {
  constexpr int kBusyMilliseconds = 10'000;
  guarded([&] {
    db_ = std::make_unique<SQLite::Database>(
        location, SQLite::OPEN_READWRITE | SQLite::OPEN_URI, kBusyMilliseconds);
  });
}

Sql::~Sql() = default;

void Sql::guarded(const std::function<void()>& work) const {
  try {
    work();
  } catch (const SQLite::Exception& error) {
    const int code = error.getErrorCode() & 0xFF;
    const std::string text = name_ + ": " + error.what();
    if (code == SQLITE_BUSY)
      throw world::Refused(name_ + " is in use by another process");
    if (code == SQLITE_IOERR || code == SQLITE_FULL)
      throw std::runtime_error(text);
    throw world::BadInput(text);
  }
}

void Sql::damaged(const std::string& how) const {
  throw world::BadInput(name_ + " is damaged: " + how);
}

// SQLite makes a database with no name private, and deletes it afterwards.
void Sql::work_on_copy() {
  guarded([&] {
    auto copy = std::make_unique<SQLite::Database>("", SQLite::OPEN_READWRITE);
    if (SQLite::Backup(*copy, *db_).executeStep() != SQLITE_DONE)
      throw world::Refused(name_ + " is in use by another process");
    statements_.clear();
    db_ = std::move(copy);
  });
}

void Sql::script(const std::string& statements) {
  guarded([&] { db_->exec(statements); });
}

void Sql::each(const Query& query, const std::function<void(Row&)>& visit) {
  guarded([&] {
    auto kept = statements_.extract(query.sql);
    auto statement = kept
                         ? std::move(kept.mapped())
                         : std::make_unique<SQLite::Statement>(*db_, query.sql);
    int place = 0;
    for (const std::string& value : query.values)
      statement->bind(++place, value);
    while (statement->executeStep()) {
      Row row(*this, *statement);
      visit(row);
    }
    statement->reset();
    statements_.emplace(query.sql, std::move(statement));
  });
}

void Sql::run(const Query& query) {
  each(query, [](Row&) {});
}

bool Sql::finds(const Query& query) {
  bool found = false;
  each(query, [&](Row&) { found = true; });
  return found;
}

std::uint64_t Sql::number(const Query& query) {
  std::uint64_t value = 0;
  each(query, [&](Row& row) { value = row.number(); });
  return value;
}

void Sql::transaction(const std::function<void()>& work) {
  guarded([&] {
    SQLite::Transaction open(*db_, SQLite::TransactionBehavior::EXCLUSIVE);
    work();
    open.commit();
  });
}

}  // namespace mondex::issuer
