#include "tools/io/text_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <iconv.h>
#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstring>
#include <memory>

#include "tools/io/file.hpp"
#include "world/errors.hpp"

namespace mondex::io {
namespace {

using world::BadInput;

/// After `reserve_standard_output`, this is where standard output used to go.
int standard_output = STDOUT_FILENO;

Descriptor open_input(const Path& path) {
  return Descriptor(path == kStandardStream
                        ? dup(STDIN_FILENO)
                        : open(path.c_str(), O_RDONLY | O_CLOEXEC));
}

Descriptor open_output(const Path& path) {
  constexpr int kFlags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC;
  return Descriptor(path == kStandardStream ? dup(standard_output)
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

std::string from_utf16(std::string bytes, const Path& path) {
  std::string text(bytes.size() * 2, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  if (in_left != 0) throw BadInput(path.string() + ": this is broken UTF-16");
  text.resize(text.size() - out_left);
  return text;
}

const utf8proc_uint8_t* code_units(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

void check_is_text(std::string_view text, const Path& path) {
  // Ordering the marks of one letter takes quadratic time.
  constexpr int kMaxMarks = 30;
  std::size_t line = 1;
  int marks = 0;
  while (!text.empty()) {
    utf8proc_int32_t c = 0;
    const auto size = utf8proc_iterate(code_units(text), std::ssize(text), &c);
    const auto refuse = [&](const char* cause) {
      throw BadInput(fmt::format("{}:{}: {}", path.string(), line, cause));
    };
    if (size < 0) refuse("this is not UTF-8; save the file as UTF-8");
    const utf8proc_property_t& kind = *utf8proc_get_property(c);
    const bool layout = c >= '\t' && c <= '\r';
    if (kind.category == UTF8PROC_CATEGORY_CC && !layout) {
      refuse("there is a control character here; is this a text file?");
    }
    marks = kind.category == UTF8PROC_CATEGORY_MN ||
                    kind.category == UTF8PROC_CATEGORY_MC || kind.ignorable
                ? marks + 1
                : 0;
    if (marks > kMaxMarks) refuse("a letter has more than 30 accents");
    if (c == '\n' || (c == '\r' && !text.starts_with("\r\n"))) ++line;
    text.remove_prefix(static_cast<std::size_t>(size));
  }
}

utf8proc_int32_t plain_space(utf8proc_int32_t c, void* /*data*/) {
  const bool space =
      c == '\v' || c == '\f' || utf8proc_category(c) == UTF8PROC_CATEGORY_ZS;
  return space ? ' ' : c;
}

std::string normalised(std::string_view text) {
  const auto options = static_cast<utf8proc_option_t>(
      UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_IGNORE | UTF8PROC_NLF2LF);
  utf8proc_uint8_t* made = nullptr;
  const auto size = utf8proc_map_custom(code_units(text), std::ssize(text),
                                        &made, options, plain_space, nullptr);
  const std::unique_ptr<void, decltype(&std::free)> owner(made, std::free);
  if (size < 0) throw std::runtime_error(utf8proc_errmsg(size));
  return {made, made + size};
}

}  // namespace

std::string input_name(const Path& path) {
  return path == kStandardStream ? "standard input" : path.string();
}

void reserve_standard_output() {
  standard_output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  if (standard_output < 0) fail("write", "standard output", errno);
  // If standard error is closed, the other printing must still stay out.
  if (dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
    dup2(Descriptor(open("/dev/null", O_WRONLY)).get(), STDOUT_FILENO);
  }
}

std::string read_text(const Path& path, std::size_t max_bytes) {
  std::string text = read_bytes(path, max_bytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    text = from_utf16(std::move(text), input_name(path));
  }
  check_is_text(text, input_name(path));
  return normalised(text);
}

void write_text(const Path& path, std::string_view text) {
  const Path name = path == kStandardStream ? "standard output" : path;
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
  const bool exists = std::filesystem::exists(path, ignored);
  const Path needed = exists ? path : Path(".") / path.parent_path() / ".";
  if (access(needed.c_str(), W_OK) != 0) fail("write", path, errno);
}

}  // namespace mondex::io
