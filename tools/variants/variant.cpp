#include "tools/variants/variant.hpp"

#include <map>

#include "proofs/prover.hpp"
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

}  // namespace

bool is_file(std::string_view name) { return name.ends_with(".hpp"); }

Variant find(const std::string& name) {
  if (is_file(name)) return from_file(name);
  if (name.find_first_of("./") != std::string::npos) {
    throw world::BadInput("no variant is called '" + name +
                          "'; the name of a variant's file ends in .hpp");
  }
  return {world::catalogue().rules(name), proofs::symbolic_rules(name)};
}

const Rules<>& find_for_card(const std::string& name) {
  const spec::Protocol<> protocol = find(name).native;
  if (!protocol.table.changed) return *protocol.rules;
  throw world::BadInput(name +
                        " changes the operations or the messages, so it has "
                        "no APDUs and cannot run on a card");
}

}  // namespace mondex::variants
