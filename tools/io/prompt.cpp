#include "tools/io/prompt.hpp"

#include <editline/readline.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <memory>

#include "tools/io/text_file.hpp"
#include "tools/io/unicode.hpp"
#include "world/errors.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::io {
namespace {

constexpr std::size_t kMaxLineBytes = 65536;

std::optional<std::string> edited_line(const char* prompt) {
  const std::unique_ptr<char, decltype(&std::free)> line(readline(prompt),
                                                         std::free);
  if (!line) return std::nullopt;
  if (*line != '\0') add_history(line.get());
  return line.get();
}

std::optional<std::string> piped_line() {
  std::string line;
  int c = std::getchar();
  if (c == EOF) return std::nullopt;
  for (; c != EOF && c != '\n'; c = std::getchar()) {
    if (line.size() <= kMaxLineBytes) line += static_cast<char>(c);
  }
  if (line.size() > kMaxLineBytes)
    throw world::BadInput("a line has at most 64 KiB");
  return line;
}

}  // namespace

Prompt::Prompt()
    : has_person_(isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0) {
  // The editor needs to know the terminal's encoding.
  if (has_person_) std::setlocale(LC_CTYPE, "");
  std::error_code ignored;
  if (std::filesystem::is_regular_file("/dev/stdin", ignored))
    file_.emplace(read_text(kStandardStream, world::kMaxScenarioBytes));
}

std::optional<std::string> Prompt::read_line(const char* prompt) {
  std::string text;
  if (file_)
    return std::getline(*file_, text) ? std::optional(text) : std::nullopt;
  std::fflush(stdout);
  const auto bytes = has_person_ ? edited_line(prompt) : piped_line();
  if (!bytes) return std::nullopt;
  text = decode_text(*bytes, input_name(kStandardStream));
  std::ranges::replace(text, '\n', ' ');
  return text;
}

}  // namespace mondex::io
