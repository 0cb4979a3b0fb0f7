// A real database in a folder of its own, whose work can be cut off anywhere.
#pragma once

#include <cstdlib>

#include "tests/support/cards.hpp"
#include "tools/issuer/database.hpp"

namespace mondex::test {

struct PulledAway {};

/// Counts frames and commits, and stops the work at a chosen one.
struct Fuse {
  int left = -1;

  void burn() {
    if (left-- == 0) throw PulledAway{};
  }
};

/// A database that can be cut off just before or just after a commit.
struct FragileScheme final : issuer::Scheme {
  issuer::Database& database;
  Fuse& fuse;
  keys::Date day = 20'000;

  FragileScheme(issuer::Database& kept, Fuse& cut)
      : database(kept), fuse(cut) {}

  [[nodiscard]] const card::SchemeKeys& keys() const override {
    return database.keys();
  }
  [[nodiscard]] keys::Date today() const override { return day; }
  [[nodiscard]] const issuer::Books& books() const override {
    return database.books();
  }
  void commit(const issuer::Entries& entries) override {
    fuse.burn();
    database.commit(entries);
    fuse.burn();
  }
};

struct SchemeFolder {
  io::Path path;

  explicit SchemeFolder(card::Keying keying) {
    std::string name = std::filesystem::temp_directory_path() / "scheme-XXXXXX";
    path = mkdtemp(name.data());
    issuer::Database::init(path / "db", {kScheme, kKey, keying});
  }
  SchemeFolder(const SchemeFolder&) = delete;
  SchemeFolder& operator=(const SchemeFolder&) = delete;
  ~SchemeFolder() {
    std::error_code ignored;
    remove_all(path, ignored);
  }
};

}  // namespace mondex::test
