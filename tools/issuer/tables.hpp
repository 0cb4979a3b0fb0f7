// The books as rows of SQLite. docs/card-format.md lists the tables.
#pragma once

#include <stdexcept>

#include "tools/card/key.hpp"
#include "tools/issuer/books.hpp"

namespace SQLite {
class Database;
}

namespace mondex::issuer {

inline constexpr int kDatabaseVersion = 2;

/// SQLite can read the file, but it holds something that we never write.
struct Damaged : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct SchemeRow {
  std::uint64_t id = 0;
  card::Key key;
};

// Each of these runs within its caller's transaction.

/// Adds the tables that came after this version. A new file is of version 0.
void upgrade_tables(SQLite::Database& db, int version);

void write_scheme(SQLite::Database& db, const SchemeRow& scheme);
SchemeRow read_scheme(SQLite::Database& db);

void write_entries(SQLite::Database& db, const Entries& entries);
Entries read_entries(SQLite::Database& db, int version);

}  // namespace mondex::issuer
