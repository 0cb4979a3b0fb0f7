#include "tools/io/prompt.hpp"

#include <editline/readline.h>
#include <unistd.h>

#include <algorithm>
#include <clocale>
#include <csignal>
#include <memory>

#include "tools/io/protect.hpp"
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

/// Neither byte of a UTF-16 byte-order mark can begin UTF-8.
bool begins_as_utf16() {
  const int first = std::ungetc(std::getchar(), stdin);
  return first == 0xFF || first == 0xFE;
}

std::string rest_of_pipe() {
  std::string bytes;
  for (int c = std::getchar(); c != EOF; c = std::getchar()) {
    bytes += static_cast<char>(c);
    if (bytes.size() > world::kMaxScenarioBytes)
      throw world::BadInput("standard input is longer than a scenario may be");
  }
  return bytes;
}

}  // namespace

Prompt::Prompt()
    : has_person_(isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0) {
  std::error_code ignored;
  if (has_person_) {
    // The editor needs to know the terminal's encoding.
    std::setlocale(LC_CTYPE, "");
    // Ctrl-C is too easily pressed to lose a run by.
    std::signal(SIGINT, SIG_IGN);
  } else if (std::filesystem::is_regular_file("/dev/stdin", ignored)) {
    protect_input("/dev/stdin");
    file_.emplace(read_text(kStandardStream, world::kMaxScenarioBytes));
  } else if (begins_as_utf16()) {
    file_.emplace(decode_text(rest_of_pipe(), input_name(kStandardStream)));
  }
}

std::optional<std::string> Prompt::piped_line() {
  std::string line;
  int c = std::getchar();
  if (after_return_ && c == '\n') c = std::getchar();
  if (c == EOF) return std::nullopt;
  for (; c != EOF && c != '\n' && c != '\r'; c = std::getchar()) {
    if (line.size() <= kMaxLineBytes) line += static_cast<char>(c);
  }
  after_return_ = c == '\r';
  if (line.size() > kMaxLineBytes)
    throw world::BadInput("a line has at most 64 KiB");
  return line;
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
