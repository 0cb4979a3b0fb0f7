#include "tools/variants/variant.hpp"

#include "proofs/prover.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::variants {

Variant find(const std::string& name) {
  return {world::catalogue().rules(name), proofs::symbolic_rules(name)};
}

}  // namespace mondex::variants
