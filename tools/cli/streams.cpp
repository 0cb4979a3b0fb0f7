#include "tools/cli/streams.hpp"

#include <fmt/format.h>

#include "tools/io/text_file.hpp"
#include "tools/variants/variant.hpp"
#include "world/errors.hpp"

namespace mondex::cli {
namespace {

void refuse_sharing(const std::vector<std::string>& flags, const char* stream) {
  if (flags.size() < 2) return;
  throw world::BadInput(
      fmt::format("{} and {} cannot both use standard {}; name a file for {}",
                  flags[0], flags[1], stream, flags[0]));
}

}  // namespace

void Streams::add_input(const char* flag, const std::string& file) {
  inputs_.push_back({flag, &file});
}

void Streams::add_output(const char* flag, const std::string& file) {
  outputs_.push_back({flag, &file});
}

std::vector<std::string> Streams::flags_given_a_dash(
    const std::vector<Use>& uses) {
  std::vector<std::string> flags;
  for (const auto& [flag, file] : uses) {
    if (*file == io::kStandardStream) flags.emplace_back(flag);
  }
  return flags;
}

bool Streams::has_variant_file() const {
  return variant_ != nullptr && variants::is_file(*variant_);
}

void Streams::protect_variant_file() const {
  for (const auto& [flag, file] : outputs_) {
    std::error_code ignored;
    if (!std::filesystem::equivalent(*file, *variant_, ignored)) continue;
    throw world::BadInput(fmt::format(
        "{} would overwrite the variant's file, {}", flag, *variant_));
  }
}

void Streams::prepare(bool json) const {
  refuse_sharing(flags_given_a_dash(inputs_), "input");
  std::vector<std::string> writers = flags_given_a_dash(outputs_);
  if (json) writers.emplace_back("--json");
  refuse_sharing(writers, "output");
  for (const auto& [flag, file] : outputs_) {
    if (!file->empty()) io::check_writable(*file);
  }
  if (has_variant_file()) protect_variant_file();
  // A variant's rules may print, which must not spoil the JSON.
  if (json ? has_variant_file() : !writers.empty()) {
    io::reserve_standard_output();
  }
}

}  // namespace mondex::cli
