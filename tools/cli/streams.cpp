#include "tools/cli/streams.hpp"

#include <fmt/format.h>

#include "tools/io/protect.hpp"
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

void Streams::protect_inputs() const {
  for (const auto& [flag, file] : inputs_) {
    if (file->empty()) continue;
    io::protect_input(*file == io::kStandardStream ? "/dev/stdin" : *file);
  }
  for (const std::string* file : paths_) {
    if (!file->empty()) io::protect_input(*file);
  }
  if (has_variant_file()) io::protect_input(*variant_);
}

void Streams::check_outputs() const {
  for (const auto& [flag, file] : outputs_) {
    if (!file->empty()) io::check_writable(*file);
  }
  if (queries_ == nullptr || queries_->empty()) return;
  io::check_not_a_journal(*queries_);
  std::error_code missing;
  for (const io::Path& each :
       std::filesystem::directory_iterator(*queries_, missing)) {
    if (each.extension() == ".smt2") io::check_replaceable(each);
  }
}

void Streams::prepare(bool json) const {
  refuse_sharing(flags_given_a_dash(inputs_), "input");
  std::vector<std::string> writers = flags_given_a_dash(outputs_);
  if (json) writers.emplace_back("--json");
  refuse_sharing(writers, "output");
  protect_inputs();
  check_outputs();
  // A variant's rules may print, which must not spoil the JSON.
  if (json ? has_variant_file() : !writers.empty()) {
    io::reserve_standard_output();
  }
}

}  // namespace mondex::cli
