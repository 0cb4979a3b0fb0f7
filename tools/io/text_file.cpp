#include "tools/io/text_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <cerrno>

#include "tools/io/file.hpp"
#include "tools/io/protect.hpp"
#include "tools/io/unicode.hpp"
#include "world/errors.hpp"

namespace mondex::io {
namespace {

using world::BadInput;

/// After `reserve_standard_output`, this is where standard output used to go.
std::FILE* standard_output = stdout;

Descriptor open_input(const Path& path) {
  return Descriptor(path == kStandardStream
                        ? dup(STDIN_FILENO)
                        : open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

Descriptor open_output(const Path& path) {
  constexpr int kFlags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
  return Descriptor(path == kStandardStream ? dup(fileno(standard_output))
                                            : open(path.c_str(), kFlags, 0666));
}

std::string read_bytes(const Path& path, std::size_t max_bytes) {
  const Descriptor file = open_input(path);
  if (file.get() < 0) fail("read", input_name(path), errno);
  std::string bytes;
  std::string chunk(65536, '\0');
  while (bytes.size() <= max_bytes) {
    const ssize_t count = read(file.get(), chunk.data(), chunk.size());
    if (count < 0) fail("read", input_name(path), errno);
    if (count == 0) return bytes;
    bytes.append(chunk, 0, static_cast<std::size_t>(count));
  }
  throw BadInput(fmt::format("{}: the limit on its size is {} MiB",
                             input_name(path), max_bytes >> 20U));
}

}  // namespace

std::string input_name(const Path& path) {
  return path == kStandardStream ? "standard input" : path.string();
}

void reserve_standard_output() {
  const int copy = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  std::FILE* reserved = copy < 0 ? nullptr : fdopen(copy, "w");
  if (reserved == nullptr) fail("write", "standard output", errno);
  standard_output = reserved;
  // If standard error is closed, the other printing must still stay out.
  if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
    dup2(Descriptor(open("/dev/null", O_WRONLY)).get(), STDOUT_FILENO);
  }
}

std::FILE* real_standard_output() { return standard_output; }

std::string read_text(const Path& path, std::size_t max_bytes) {
  return decode_text(read_bytes(path, max_bytes), input_name(path));
}

void write_text(const Path& path, std::string_view text) {
  const Path name = path == kStandardStream ? "standard output" : path;
  if (path != kStandardStream) check_replaceable(path);
  const Descriptor file = open_output(path);
  if (file.get() < 0) fail("write", name, errno);
  while (!text.empty()) {
    const ssize_t count = write(file.get(), text.data(), text.size());
    if (count < 0) fail("write", name, errno);
    text.remove_prefix(static_cast<std::size_t>(count));
  }
}

void check_writable(const Path& path) {
  if (path == kStandardStream) return;
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) fail("write", path, EISDIR);
  check_replaceable(path);
  const bool exists = std::filesystem::exists(path, ignored);
  const Path needed = exists ? path : Path(".") / path.parent_path() / ".";
  if (access(needed.c_str(), W_OK) != 0) fail("write", path, errno);
}

}  // namespace mondex::io
