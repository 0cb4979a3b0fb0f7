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
  refused = 1,  ///< A violated property has this status too.
  bad_input = 2,
  inconclusive = 3,
};

Exit exit_status(world::Verdict verdict);

/// These print the one object of a run with `--json`.
void print_json(const Json& object);
/// Keeps to one line, for a reader that cannot wait until the command ends.
void print_json_line(const Json& object);
/// Prints an object that has one key, whose value is text.
void print_json_text(const char* key, const std::string& text);
void print_json_version();

/// What a result was made with: `{version, commit, z3}`.
Json versions();

/// The ways in which a command ends without its usual answer.
enum class Failure : std::uint8_t {
  usage,
  bad_input,
  refused,
  unfinished,
  internal
};

/// Prints the message on standard error and, with `json`, as an object too.
/// The keys of `so_far` hold what the command had found before it failed.
Exit fail(Failure failure, const std::string& message, bool json);
Exit fail(Failure failure, const std::string& message, bool json, Json so_far);

/// Prints only the object, for a caller that has printed the message itself.
void print_failure_json(Failure failure, const std::string& message);

/// Writes 1234567 as "1,234,567".
std::string grouped(std::uint64_t number);

/// Writes a number with its noun, as in "1 step" or "1,200 steps".
std::string counted(std::uint64_t number, std::string_view noun);

/// Quotes the text, if need be, so that a shell reads it as one word.
std::string shell_word(std::string_view text);

}  // namespace mondex::cli
