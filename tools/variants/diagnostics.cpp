#include "tools/variants/diagnostics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <regex>
#include <sstream>
#include <utility>
#include <vector>

namespace mondex::variants {
namespace {

constexpr std::size_t kMaxShownBytes = 300;
constexpr std::size_t kMaxParsedBytes = 2000;
constexpr std::size_t kMaxParsedLines = 500;
constexpr std::size_t kMaxPlainLines = 5;

struct Diagnostic {
  std::string file;
  std::size_t line = 0;
  std::string text;
  bool is_error = false;
};

std::string shortened(const std::string& text) {
  if (text.size() <= kMaxShownBytes) return text;
  return text.substr(0, kMaxShownBytes) + "...";
}

std::vector<std::string> lines_of(const std::string& text, std::size_t most) {
  std::istringstream in(text);
  std::vector<std::string> lines;
  for (std::string line; lines.size() < most && std::getline(in, line);) {
    lines.push_back(line.substr(0, kMaxParsedBytes));
  }
  return lines;
}

/// The first error, with what the compiler says before and after it.
std::vector<Diagnostic> about_first_error(const std::string& output) {
  const std::regex form(
      R"((\S.*?):(\d{1,9}):(?:\d+:)? +((?:fatal )?error: )?(.*))");
  std::vector<Diagnostic> found;
  bool has_error = false;
  for (const std::string& line : lines_of(output, kMaxParsedLines)) {
    std::smatch part;
    if (!std::regex_match(line, part, form)) continue;
    if (part[3].matched && std::exchange(has_error, true)) break;
    found.push_back({part[1], std::stoul(part[2]), part[4], part[3].matched});
  }
  return found;
}

std::string plain_output(const std::string& output, const std::string& file) {
  std::string text = "cannot compile " + file;
  for (const std::string& line : lines_of(output, kMaxPlainLines)) {
    text += "\n  " + shortened(line);
  }
  return text;
}

}  // namespace

std::string at_line(const std::string& file, std::size_t line,
                    const std::string& cause) {
  std::string text = fmt::format("{}:{}: {}", file, line, shortened(cause));
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(file, ignored)) return text;
  std::ifstream in(file);
  std::string code;
  std::size_t read = 0;
  while (read < line && std::getline(in, code)) ++read;
  std::erase_if(code, [](char c) { return c == '\r' || c == '\0'; });
  code.erase(0, code.find_first_not_of(" \t"));
  return code.empty() ? text : text + "\n    " + shortened(code);
}

std::string first_error(const std::string& output, const std::string& file,
                        const std::string& ours) {
  const auto is_own = [&](const Diagnostic& each) {
    const bool is_library =
        each.file.starts_with(ours) || each.file.starts_with('<') ||
        each.file.starts_with("/usr/") ||
        each.file.find("/include/c++/") != std::string::npos;
    return each.file == file || !is_library;
  };
  const std::vector<Diagnostic> all = about_first_error(output);
  const auto error = std::ranges::find_if(all, &Diagnostic::is_error);
  if (error == all.end()) return plain_output(output, file);
  const auto own = is_own(*error) ? error : std::ranges::find_if(all, is_own);
  if (own == all.end()) return file + ": " + shortened(error->text);
  std::string text = at_line(own->file, own->line, error->text);
  if (own != error && !own->text.ends_with("here")) {
    text += "\n  " + shortened(own->text);
  }
  return text;
}

}  // namespace mondex::variants
