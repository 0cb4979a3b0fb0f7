// The tables of each version of the database, and the row that has its keys.
#pragma once

#include "tools/card/scheme_keys.hpp"
#include "tools/issuer/sql.hpp"

namespace mondex::issuer {

inline constexpr int kDatabaseVersion = 3;

/// Adds the tables that came after this version. A new file is of version 0.
void upgrade_tables(Sql& sql, int version);
void write_scheme(Sql& sql, const card::SchemeKeys& scheme);
card::SchemeKeys read_scheme(Sql& sql);

}  // namespace mondex::issuer
