// A scheme's issuer: its key, the cards that it has made, and their archives.
#pragma once

#include <optional>

#include "tools/card/card_file.hpp"
#include "tools/issuer/database.hpp"

namespace mondex::card {

/// Everything here throws BadInput if the database cannot be used.
class Issuer {
 public:
  /// Makes a new scheme. It never overwrites a file.
  static void init(const io::Path& path, std::uint64_t scheme, const Key& key);

  explicit Issuer(const io::Path& path);

  [[nodiscard]] std::uint64_t scheme() const { return scheme_; }
  [[nodiscard]] const Key& key() const { return key_; }

  /// Makes a card file and returns its name: by default the least unused.
  Native::Name issue(const io::Path& card, std::optional<Native::Name> name,
                     Native::Value balance, const Limits<>& limits);

  /// The cards, with the balances and limits that they were issued with.
  std::vector<Purse<>> cards();

  /// Returns once the records are on the disk. One that is there already stays.
  void archive(Native::Name n, const Log<>& records);
  /// Each record, as the result that brought it.
  std::vector<Message<>> archived();

 private:
  template <class T>
  T number(const std::string& text) const;
  Native::Name unused_name();

  io::Path path_;
  Database db_;
  std::uint64_t scheme_ = 0;
  Key key_;
};

}  // namespace mondex::card
