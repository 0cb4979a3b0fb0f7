#include "tools/cli/output.hpp"

#include <fmt/format.h>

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

}  // namespace mondex::cli
