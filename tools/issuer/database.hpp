// A scheme's key and books in an SQLite file.
#pragma once

#include <memory>

#include "tools/card/dates.hpp"
#include "tools/io/file.hpp"
#include "tools/issuer/order.hpp"

namespace mondex::issuer {

/// Nobody else can use the file while this is open. Whoever needs cards as well
/// opens the database first.
class Database final : public Scheme {
 public:
  /// Makes a new scheme. It never overwrites a file. Throws BadInput.
  static void init(const io::Path& path, const card::SchemeKeys& scheme);

  /// Unless the file is read-only, this brings it to the present version, and
  /// settles an issue that was cut off. Throws BadInput, or Refused if another
  /// process keeps the file.
  explicit Database(io::Path path);

  [[nodiscard]] const card::SchemeKeys& keys() const override {
    return scheme_;
  }
  [[nodiscard]] keys::Date today() const override { return card::today(); }
  [[nodiscard]] const Books& books() const override { return *books_; }
  void commit(const Entries& entries) override;

  /// Reads the file afresh, as is needed after a commit has failed.
  void reopen();
  /// Gives up the file with the next commit, which then ends with the very
  /// system call that decides it. A power cut may still undo that commit.
  void make_next_commit_the_last();

  [[nodiscard]] io::Path folder() const {
    return canonical(path_).parent_path();
  }

 private:
  void take_turn();
  [[nodiscard]] int version();
  void read_books();

  io::Path path_;
  bool writable_ = false;
  /// Closing any descriptor of a file drops SQLite's locks on it, so this is
  /// closed last.
  io::Descriptor turn_;
  std::unique_ptr<Sql> sql_;
  card::SchemeKeys scheme_;
  std::unique_ptr<Books> books_;
};

}  // namespace mondex::issuer
