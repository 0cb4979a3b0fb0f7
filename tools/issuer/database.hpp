// Just enough of SQLite. Every value is text, since SQLite's integers are
// signed.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "tools/io/file.hpp"

struct sqlite3;

namespace mondex::card {

class Database {
 public:
  using Row = std::vector<std::string>;

  /// Opens a file that exists. Errors call it `name`.
  Database(const io::Path& path, io::Path name);

  /// Runs one statement. Throws BadInput.
  std::vector<Row> run(const char* sql, const Row& parameters = {});

  /// Runs `body`, and keeps all that it changed or none of it.
  void transaction(auto&& body) {
    run("BEGIN IMMEDIATE");
    try {
      body();
      run("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }

 private:
  void check(int result) const;
  void roll_back();

  io::Path name_;
  std::shared_ptr<sqlite3> db_;
};

}  // namespace mondex::card
