// What the comments of a variant's file say to the reader of a report.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace mondex::variants {

struct Comments {
  /// Those of the comment that the file begins with. One that is indented keeps
  /// its lines and their indent.
  std::vector<std::string> paragraphs;
  /// A comment anywhere that begins with a name in backquotes and a colon gives
  /// that name's meaning.
  std::map<std::string, std::string> meanings;
};

Comments comments_in(const std::string& text);

}  // namespace mondex::variants
