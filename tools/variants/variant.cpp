#include "tools/variants/variant.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sodium.h>

#include <map>

#include "proofs/prover.hpp"
#include "tools/io/text_file.hpp"
#include "tools/variants/compile.hpp"
#include "tools/variants/headers.hpp"
#include "tools/variants/load.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::variants {
namespace {

Variant from_file(const std::string& file) {
  // This is never destroyed, like the libraries that it refers to.
  static auto& loaded = *new std::map<std::string, Variant>;
  if (!loaded.contains(file)) loaded.emplace(file, load(file));
  return loaded.at(file);
}

std::string sha256_of(std::string_view text) {
  std::array<unsigned char, crypto_hash_sha256_BYTES> hash{};
  crypto_hash_sha256(hash.data(),
                     reinterpret_cast<const unsigned char*>(text.data()),
                     text.size());
  return fmt::format("{:02x}", fmt::join(hash, ""));
}

}  // namespace

Comments comments_of(const std::string& name) {
  return comments_in(is_file(name) ? io::read_text(name, kMaxFileBytes) : "");
}

std::string change_of(const std::string& name) {
  const std::vector<std::string> paragraphs = comments_of(name).paragraphs;
  if (!paragraphs.empty()) return paragraphs.front();
  for (const auto& entry : world::catalogue().entries()) {
    if (entry.name == name) return std::string(entry.change) + ".";
  }
  return {};
}

std::string source_of(const std::string& name) {
  if (is_file(name)) {
    return fmt::format("It is about {}, whose SHA-256 is {}.",
                       io::Path(name).filename().string(),
                       sha256_of(io::read_text(name, kMaxFileBytes)));
  }
  const auto rules =
      std::ranges::find(our_headers(), "purse/rules.hpp", &Header::name);
  return fmt::format("It is about {}purse/rules.hpp, whose SHA-256 is {}.",
                     name.empty() ? "" : "the variant " + name + " of ",
                     sha256_of(rules->text));
}

bool is_file(std::string_view name) { return name.ends_with(".hpp"); }

Variant find(const std::string& name) {
  if (is_file(name)) return from_file(name);
  if (name.find_first_of("./") != std::string::npos) {
    throw world::BadInput("no variant is called '" + name +
                          "'; the name of a variant's file ends in .hpp");
  }
  return {world::catalogue().rules(name), proofs::symbolic_rules(name)};
}

Variant find_like_ours(const std::string& name) {
  Variant found = find(name);
  if (!found.native.table.stands_alone) return found;
  throw world::BadInput(
      name +
      " has fields, statuses, arguments or an issuer of its own, so our "
      "specification is not about it; `check --safety` judges it");
}

const Rules<>& find_for_card(const std::string& name) {
  const spec::Protocol<> protocol = find(name).native;
  if (!protocol.table.changed) return *protocol.rules;
  throw world::BadInput(name +
                        " changes the operations or the messages, so it has "
                        "no APDUs and cannot run on a card");
}

}  // namespace mondex::variants
