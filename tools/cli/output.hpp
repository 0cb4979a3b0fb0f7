// What all commands share: exit statuses and ways to print.
#pragma once

#include <cstdint>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "world/verdict.hpp"

namespace mondex::cli {

using Json = nlohmann::ordered_json;

enum class Exit : std::uint8_t {
  done = 0,
  refused = 1,  ///< or violated
  bad_input = 2,
  inconclusive = 3,
};

Exit exit_status(world::Verdict verdict);

void print_json(const Json& object);

/// 1234567 as "1,234,567".
std::string grouped(std::uint64_t number);

/// "1 step", "1,200 steps".
std::string counted(std::uint64_t number, std::string_view noun);

/// The text as one word for a shell.
std::string shell_word(std::string_view text);

}  // namespace mondex::cli
