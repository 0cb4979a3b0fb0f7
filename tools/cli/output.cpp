#include "tools/cli/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <nlohmann/json.hpp>

namespace mondex::cli {

Exit exit_status(world::Verdict verdict) {
  if (verdict == world::Verdict::holds) return Exit::done;
  return verdict == world::Verdict::violated ? Exit::refused
                                             : Exit::inconclusive;
}

void print_json(const Json& object) {
  fmt::print("{}\n",
             object.dump(2, ' ', false, Json::error_handler_t::replace));
}

std::string grouped(std::uint64_t number) {
  return fmt::to_string(fmt::group_digits(number));
}

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string shell_word(std::string_view text) {
  const auto plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || std::strchr("/._-+,:@", c) != nullptr;
  };
  if (std::ranges::all_of(text, plain)) return std::string(text);
  std::string word = "'";
  for (const char c : text) word += c == '\'' ? "'\\''" : std::string(1, c);
  return word + "'";
}

}  // namespace mondex::cli
