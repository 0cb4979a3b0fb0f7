#include "tools/io/text_file.hpp"

#include <fmt/format.h>
#include <iconv.h>
#include <unistd.h>
#include <utf8proc.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <memory>

#include "tools/io/file.hpp"
#include "world/errors.hpp"

namespace mondex::io {
namespace {

using world::BadInput;

std::string read_bytes(const Path& path, std::size_t max_bytes) {
  std::ifstream file(path, std::ios::binary);
  std::string bytes;
  std::string chunk(65536, '\0');
  while (file && bytes.size() <= max_bytes) {
    file.read(chunk.data(), std::ssize(chunk));
    bytes.append(chunk, 0, static_cast<std::size_t>(file.gcount()));
  }
  if (bytes.size() > max_bytes) {
    throw BadInput(fmt::format("{}: the limit on its size is {} MiB",
                               path.string(), max_bytes >> 20U));
  }
  if (!file.eof()) fail("read", path, errno);
  return bytes;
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

std::string read_text(const Path& path, std::size_t max_bytes) {
  std::string text = read_bytes(path, max_bytes);
  if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
    text = from_utf16(std::move(text), path);
  }
  check_is_text(text, path);
  return normalised(text);
}

void write_text(const Path& path, std::string_view text) {
  std::ofstream file(path, std::ios::binary);
  file << text << std::flush;
  if (!file) fail("write", path, errno);
}

void check_writable(const Path& path) {
  std::error_code ignored;
  if (std::filesystem::is_directory(path, ignored)) fail("write", path, EISDIR);
  const bool exists = std::filesystem::exists(path, ignored);
  const Path needed = exists ? path : Path(".") / path.parent_path() / ".";
  if (access(needed.c_str(), W_OK) != 0) fail("write", path, errno);
}

}  // namespace mondex::io
