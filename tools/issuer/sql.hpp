// Queries on the issuer's SQLite file, with our numbers and our errors.
#pragma once

#include <fmt/format.h>

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "spec/logic.hpp"

namespace SQLite {
class Database;
class Statement;
}  // namespace SQLite

namespace mondex::issuer {

class Sql;

/// One row of a query. Each call takes the next column.
class Row {
 public:
  Row(const Sql& sql, SQLite::Statement& statement)
      : sql_(sql), statement_(statement) {}

  std::string text();
  /// Every number of the protocol is decimal text, since SQLite's integers are
  /// signed.
  spec::Wide wide();
  template <class T = std::uint64_t>
  T number() {
    return static_cast<T>(at_most(std::numeric_limits<T>::max()));
  }
  /// The index of the word that it holds.
  std::size_t one_of(std::span<const std::string_view> words);
  /// The complaint is for anything but this many bytes in hexadecimal.
  void bytes(std::span<std::uint8_t> bytes, const char* complaint);

 private:
  spec::Wide at_most(spec::Wide most);

  const Sql& sql_;
  SQLite::Statement& statement_;
  int column_ = 0;
};

/// A query, with the text for each of its `?`.
struct Query {
  std::string sql;
  std::vector<std::string> values;

  Query(std::string text, const auto&... given)
      : sql(std::move(text)), values{fmt::to_string(given)...} {}
  Query(const char* text) : sql(text) {}
};

/// Each function throws BadInput if the file is at fault, Refused if it stays
/// in use, and a plain error if the disk fails.
class Sql {
 public:
  /// `name` is what errors call the file, and `location` is SQLite's URI.
  Sql(std::string name, const std::string& location);
  ~Sql();
  Sql(const Sql&) = delete;
  Sql& operator=(const Sql&) = delete;

  /// Goes on with a temporary copy, which is never written back.
  void work_on_copy();

  /// Runs any number of statements that have no values.
  void script(const std::string& statements);
  void run(const Query& query);
  /// It holds one row at a time. `visit` may make other queries.
  void each(const Query& query, const std::function<void(Row&)>& visit);
  [[nodiscard]] bool finds(const Query& query);
  [[nodiscard]] std::uint64_t number(const Query& query);
  /// Nobody else can read or write until `work` is committed or undone.
  void transaction(const std::function<void()>& work);

  /// SQLite can read the file, but it holds something that we never write.
  [[noreturn]] void damaged(const std::string& how) const;

 private:
  void guarded(const std::function<void()>& work) const;

  std::string name_;
  std::unique_ptr<SQLite::Database> db_;
  /// These are prepared, and not in use.
  std::multimap<std::string, std::unique_ptr<SQLite::Statement>> statements_;
};

}  // namespace mondex::issuer
