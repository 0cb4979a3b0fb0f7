#include "tools/cli/proof_files.hpp"

#include <fmt/format.h>

#include <regex>

#include "proofs/certificate/certificate.hpp"
#include "tools/io/text_file.hpp"
#include "tools/safety/invariant_file.hpp"
#include "tools/version.hpp"
#include "world/errors.hpp"

namespace mondex::cli {
namespace {

std::string certificate_text(const std::string& name,
                             const variants::Variant& variant,
                             const proofs::Argument& argument,
                             const safety::Options& options) {
  const auto runs = safety::random_runs(variant.native);
  const std::string maker =
      fmt::format("It was made by mondex {}, commit {}, with seed {}.",
                  version(), commit(), options.seed);
  try {
    return certificate::write(
        variant, argument,
        {.about = {variants::source_of(name), maker},
         .runs = [&](std::uint64_t run) { return runs(options.seed + run); },
         .threads = options.threads});
  } catch (const world::Inconclusive& error) {
    throw world::Inconclusive(
        fmt::format("it is safe, but has no certificate: {}", error.what()));
  }
}

}  // namespace

// Coq names a library after its file.
void ProofFiles::require_coq_name() const {
  static const std::regex kName("[A-Za-z][A-Za-z0-9_]*\\.v");
  const std::filesystem::path file = certificate;
  if (file.empty() || file == io::kStandardStream ||
      std::regex_match(file.filename().string(), kName))
    return;
  throw world::BadInput(
      "--certificate needs a name that Coq takes, such as my_purse.v: a "
      "letter, then letters, digits or _, then .v");
}

void ProofFiles::write(const std::string& name,
                       const variants::Variant& variant,
                       const proofs::Argument& argument,
                       const safety::Options& options) const {
  if (!invariant.empty()) {
    io::write_text(invariant,
                   safety::argument_text(variant.native.table, argument));
  }
  if (!certificate.empty()) {
    io::write_text(certificate,
                   certificate_text(name, variant, argument, options));
  }
}

}  // namespace mondex::cli
