#include "tools/card/script.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "tools/card/key.hpp"
#include "tools/io/text_file.hpp"
#include "world/errors.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::card {
namespace {

constexpr std::size_t kMaxScriptBytes = 1U << 20U;
constexpr std::size_t kShortestApdu = 4;
constexpr std::size_t kLongestApdu = 261;

/// Drops commas and each 0x, after which one digit may stand for a byte.
std::string bare_hex(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream words(text);
  std::vector<std::string> bare;
  for (std::string word; words >> word;) {
    if (word.size() > 2 && (word.starts_with("0x") || word.starts_with("0X")))
      word.replace(0, 2, word.size() == 3 ? "0" : "");
    bare.push_back(word);
  }
  return fmt::to_string(fmt::join(bare, " "));
}

bool looks_like_hex(const std::string& text) {
  return bare_hex(text).find_first_not_of("0123456789ABCDEFabcdef :") ==
         std::string::npos;
}

transport::Frame command_in(const std::string& text) {
  transport::Frame command = from_hex(bare_hex(text));
  if (command.size() >= kShortestApdu && command.size() <= kLongestApdu)
    return command;
  throw world::BadInput(fmt::format(
      "{} is no APDU, which has {} to {} bytes; give each as one line, or as "
      "one argument in quotes",
      world::quoted(text), kShortestApdu, kLongestApdu));
}

/// Takes the rest of the line, and of each next line after a backslash.
std::string joined_lines(world::LineReader& lines) {
  std::string text;
  while (true) {
    while (!lines.left().empty()) (text += lines.take("a byte")) += ' ';
    text.pop_back();
    if (!text.ends_with('\\')) return text;
    text.back() = ' ';
    if (!lines.next_line()) lines.fail("nothing follows the backslash");
  }
}

void add_file(const std::string& file, Script& script) {
  const std::string text = io::read_text(file, kMaxScriptBytes);
  const std::string name = io::input_name(file);
  world::LineReader lines(text, name);
  while (lines.next_line() && !lines.accept("exit")) {
    if (lines.accept("reset")) {
      script.emplace_back();
      continue;
    }
    const std::string command = joined_lines(lines);
    try {
      script.push_back(command_in(command));
    } catch (const world::BadInput& error) {
      lines.fail(error.what());
    }
  }
}

bool is_one_byte(const std::string& text) {
  return looks_like_hex(text) && bare_hex(text).size() == 2;
}

/// A command wins over a file that happens to have its name.
bool is_script(const std::string& argument) {
  if (argument == io::kStandardStream) return true;
  if (looks_like_hex(argument) && argument.size() >= 2 * kShortestApdu)
    return false;
  std::error_code ignored;
  if (std::filesystem::exists(argument, ignored)) return true;
  if (looks_like_hex(argument)) return false;
  throw world::BadInput(world::quoted(argument) +
                        " is not whole bytes in hexadecimal, or a file");
}

}  // namespace

Script script_in(const std::vector<std::string>& arguments) {
  if (!arguments.empty() && std::ranges::all_of(arguments, is_one_byte))
    return {command_in(fmt::to_string(fmt::join(arguments, " ")))};
  Script script;
  if (arguments.empty()) add_file(std::string(io::kStandardStream), script);
  for (const std::string& each : arguments) {
    if (is_script(each)) {
      add_file(each, script);
    } else {
      script.push_back(command_in(each));
    }
  }
  if (script.empty()) throw world::BadInput("there is no command to send");
  return script;
}

}  // namespace mondex::card
