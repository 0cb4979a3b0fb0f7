#include "world/text/line_reader.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <locale>

#include "world/errors.hpp"

namespace mondex::world {
namespace {

/// The first place that has a # outside all square brackets, or the end.
std::size_t end_of_brackets(std::string_view line) {
  std::size_t place = 0;
  for (int depth = 0; place < line.size(); ++place) {
    if (line[place] == '#' && depth <= 0) break;
    depth += static_cast<int>(line[place] == '[') -
             static_cast<int>(line[place] == ']');
  }
  return place;
}

}  // namespace

std::string folded(std::string_view word) {
  std::string plain;
  for (const char c : word) {
    if (c != '-' && c != '_') plain += std::tolower(c, std::locale::classic());
  }
  return plain;
}

std::string quoted(std::string_view word) {
  constexpr std::size_t kShown = 60;
  const bool cut = word.size() > kShown + 20;
  return cut ? fmt::format("'{:.{}}...'", word, kShown)
             : fmt::format("'{}'", word);
}

bool LineReader::next_line() {
  if (!left().empty()) fail(quoted(left().front()) + " is one word too many");
  words_.clear();
  taken_ = 0;
  while (words_.empty() && !rest_.empty()) {
    ++line_;
    std::string_view line = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line.size() + 1, rest_.size()));
    line =
        line.substr(0, line.find('#', brackets_ ? end_of_brackets(line) : 0));
    for (auto start = line.find_first_not_of(" \t"); start < line.size();) {
      const auto end = std::min(line.find_first_of(" \t", start), line.size());
      words_.push_back(line.substr(start, end - start));
      start = line.find_first_not_of(" \t", end);
    }
  }
  return !words_.empty();
}

std::string LineReader::text() const {
  return fmt::to_string(fmt::join(words_, " "));
}

std::string_view LineReader::take(std::string_view what) {
  if (left().empty()) {
    fail(fmt::format("expected {} after {}", what, quoted(words_.back())));
  }
  return words_[taken_++];
}

std::string_view LineReader::take_rest() {
  const char* start = take("").data();
  taken_ = words_.size();
  return {start, words_.back().data() + words_.back().size()};
}

bool LineReader::accept(std::string_view keyword) {
  if (left().empty() || folded(left().front()) != folded(keyword)) return false;
  ++taken_;
  return true;
}

std::size_t LineReader::one_of(std::string_view what,
                               const std::vector<std::string_view>& words) {
  const std::string_view given = take(what);
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (words[i] == given) return i;
  }
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (folded(words[i]) == folded(given)) return i;
  }
  fail(fmt::format("{} is not {} or {}", quoted(given),
                   fmt::join(words.begin(), words.end() - 1, ", "),
                   words.back()));
}

std::uint64_t LineReader::number(std::string_view what, std::uint64_t max,
                                 std::uint64_t min) {
  return as_number(take(what), what, max, min);
}

std::string LineReader::decimal() {
  const std::string_view digits = take("a number");
  if (digits.find_first_not_of("0123456789") != std::string_view::npos) {
    fail(quoted(digits) + " is not a whole number");
  }
  return std::string(digits.substr(
      std::min(digits.find_first_not_of('0'), digits.size() - 1)));
}

std::uint64_t LineReader::as_number(std::string_view word,
                                    std::string_view what, std::uint64_t max,
                                    std::uint64_t min) const {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
  if (error != std::errc{} || end != word.end() || value < min || value > max) {
    fail(fmt::format("{} must be a whole number from {} to {}, not {}", what,
                     min, max, quoted(word)));
  }
  return value;
}

void LineReader::fail(std::string_view cause) const {
  throw BadInput(
      fmt::format("{}:{}: {}", file_, std::max<std::size_t>(line_, 1), cause));
}

}  // namespace mondex::world
