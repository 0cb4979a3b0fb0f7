#include "tools/variants/comments.hpp"

#include <optional>
#include <sstream>

namespace mondex::variants {
namespace {

/// What follows the slashes and one space, if the line is only a comment.
std::optional<std::string> comment_on(const std::string& line) {
  const std::size_t slashes = line.find_first_not_of(" \t");
  if (slashes == std::string::npos || line.compare(slashes, 2, "//") != 0)
    return std::nullopt;
  std::string text =
      line.substr(std::min(line.find_first_not_of('/', slashes), line.size()));
  text.erase(text.find_last_not_of(" \t") + 1);
  return text.erase(0, text.starts_with(' ') ? 1 : 0);
}

}  // namespace

Comments comments_in(const std::string& text) {
  Comments found;
  std::istringstream lines(text);
  bool is_at_top = true;
  std::string* under_way = nullptr;
  for (std::string line; std::getline(lines, line);) {
    const std::optional<std::string> comment = comment_on(line);
    if (!comment && (!line.empty() || !found.paragraphs.empty()))
      is_at_top = false;
    const std::string words = comment.value_or("");
    const std::size_t end = words.find('`', 1);
    if (words.empty()) {
      under_way = nullptr;
    } else if (words.starts_with('`') && end != std::string::npos &&
               words.compare(end, 3, "`: ") == 0) {
      under_way =
          &(found.meanings[words.substr(1, end - 1)] = words.substr(end + 3));
    } else if (under_way != nullptr) {
      *under_way += (under_way->starts_with(' ') ? "\n" : " ") + words;
    } else if (is_at_top) {
      under_way = &found.paragraphs.emplace_back(words);
    }
  }
  return found;
}

}  // namespace mondex::variants
