// Helpers for cards and databases, which hold keys and money. Such a file must
// not be left half made, be readable by others, or replace another.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string_view>

namespace mondex::io {

using Path = std::filesystem::path;

/// Throws BadInput: "cannot <verb> <path>: <the system's reason>".
[[noreturn]] void fail(std::string_view verb, const Path& path, int error);

/// Owns a file descriptor, and closes it.
class Descriptor {
 public:
  /// Moves `fd` clear of the standard streams. If one of those is closed, what
  /// is printed would otherwise land in the file.
  explicit Descriptor(int fd = -1);
  ~Descriptor();
  Descriptor(Descriptor&& other) noexcept;
  Descriptor& operator=(Descriptor&& other) noexcept;

  [[nodiscard]] int get() const { return fd_; }

 private:
  int fd_;
};

/// Calls `try_lock`, which sets `errno` if it fails, until it succeeds. Throws
/// Refused if another process still has the file after `patience`.
void wait_for_lock(const Path& path, std::chrono::duration<double> patience,
                   const std::function<bool()>& try_lock);

/// Makes a file that only its owner can read, or takes over such a file if no
/// process has it locked, and locks it. If it fails, `errno` says why.
Descriptor claim_private_file(const Path& path);

/// Returns once the file's name would survive a power cut, or sets `errno`.
[[nodiscard]] bool sync_folder_of(const Path& path);

/// A file that only its owner can read. It is built under a hidden name, and
/// appears whole or not at all. The next try takes over a killed one's draft.
class NewFile {
 public:
  /// Throws BadInput if the name is taken.
  explicit NewFile(Path name);
  ~NewFile();
  NewFile(const NewFile&) = delete;
  NewFile& operator=(const NewFile&) = delete;

  [[nodiscard]] const Path& draft() const { return draft_; }
  /// Gives the draft its name. Throws BadInput, and leaves no file, if that has
  /// been taken meanwhile or cannot be made to last.
  void publish();

 private:
  Path name_;
  Path draft_;
  Descriptor lock_;
};

}  // namespace mondex::io
