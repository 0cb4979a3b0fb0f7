// The one place where the purse and its variants are compiled for symbols.
#include "proofs/prover.hpp"
#include "proofs/symbolic/fields.hpp"
#include "world/variants/catalogue.hpp"
#include "world/variants/variants.hpp"

namespace mondex::proofs {

const Rules<Symbolic>& symbolic_rules(std::string_view variant) {
  static const world::Catalogue<Symbolic> kAll = [] {
    world::Catalogue<Symbolic> list;
    world::variants::for_each<Symbolic>(list);
    return list;
  }();
  return kAll.rules(variant);
}

}  // namespace mondex::proofs
