// A scheme's issuer: its key, the cards that it has made, and their archives.
#pragma once

#include <memory>
#include <optional>

#include "tools/card/card_file.hpp"

namespace SQLite {
class Database;
}

namespace mondex::card {

/// Everything here throws BadInput if the database cannot be used.
class Issuer {
 public:
  /// Makes a new scheme. It never overwrites a file.
  static void init(const io::Path& path, std::uint64_t scheme, const Key& key);

  explicit Issuer(const io::Path& path);
  ~Issuer();

  [[nodiscard]] std::uint64_t scheme() const { return scheme_; }
  [[nodiscard]] const Key& key() const { return key_; }

  /// Makes a card file and returns its name: by default the least unused.
  Native::Name issue(const io::Path& card, std::optional<Native::Name> name,
                     Native::Value balance, const Limits<>& limits);

  /// Lists the cards, with the balances and limits that they were issued with.
  std::vector<Purse<>> cards();

  /// Returns once the records are on the disk. A record that has been archived
  /// before is not stored twice.
  void archive(Native::Name n, const Log<>& records);
  /// Returns each archived record as the `result` message that carried it.
  std::vector<Message<>> archived();

 private:
  void check_format();
  void read_scheme();
  Native::Name unused_name();
  void record_card(const Terms& terms);

  io::Path path_;
  std::unique_ptr<SQLite::Database> db_;
  std::uint64_t scheme_ = 0;
  Key key_;
};

}  // namespace mondex::card
