#include "tools/cli/output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <nlohmann/json.hpp>

#include "proofs/smt/solver.hpp"
#include "tools/io/text_file.hpp"
#include "tools/version.hpp"

namespace mondex::cli {
namespace {

struct FailureRow {
  const char* kind;
  const char* prefix;
  Exit status;
};

FailureRow row_of(Failure failure) {
  switch (failure) {
    case Failure::usage: return {"usage", "", Exit::bad_input};
    case Failure::bad_input: return {"bad_input", "", Exit::bad_input};
    case Failure::refused: return {"refused", "refused: ", Exit::refused};
    case Failure::internal:
      return {"internal",
              "internal error; please report it: ", Exit::inconclusive};
    case Failure::unfinished: break;
  }
  return {"unfinished", "could not finish: ", Exit::inconclusive};
}

Json error_json(Failure failure, const std::string& message) {
  return {{"kind", row_of(failure).kind}, {"message", message}};
}

// A command can fail after it has printed its answer, as a server can after it
// has given its address. The failure is then told on standard error alone.
void print_once(const Json& object, int indent) {
  static bool printed = false;
  if (printed) return;
  const std::string text =
      object.dump(indent, ' ', false, Json::error_handler_t::replace);
  printed = true;
  std::fprintf(io::real_standard_output(), "%s\n", text.c_str());
  std::fflush(io::real_standard_output());
}

}  // namespace

Exit exit_status(world::Verdict verdict) {
  if (verdict == world::Verdict::holds) return Exit::done;
  return verdict == world::Verdict::violated ? Exit::refused
                                             : Exit::inconclusive;
}

void print_json(const Json& object) { print_once(object, 2); }

void print_json_line(const Json& object) { print_once(object, -1); }

void print_json_text(const char* key, const std::string& text) {
  print_json({{key, text}});
}

void print_json_version() { print_json(versions()); }

Json versions() {
  return {{"version", version()},
          {"commit", commit()},
          {"z3", proofs::z3_version()}};
}

void print_failure_json(Failure failure, const std::string& message) {
  print_json({{"error", error_json(failure, message)}});
}

Exit fail(Failure failure, const std::string& message, bool json) {
  return fail(failure, message, json, Json::object());
}

Exit fail(Failure failure, const std::string& message, bool json, Json so_far) {
  const FailureRow row = row_of(failure);
  // Unlike fmt::print, this does not throw if standard error is closed.
  std::fprintf(stderr, "mondex: %s%s\n", row.prefix, message.c_str());
  so_far["error"] = error_json(failure, message);
  if (json) print_json(so_far);
  return row.status;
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
