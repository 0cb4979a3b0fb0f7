// What is compiled with a variant's file, so that the command can load it.
#pragma once

#include "proofs/symbolic/fields.hpp"
#include "spec/variant.hpp"

namespace mondex::variants {

/// The protocol lives as long as the process.
template <template <class> class Purses, class D, bool kNamesChanges>
const spec::Protocol<D>* new_protocol() {
  static_assert(std::is_base_of_v<Rules<D>, Purses<D>>,
                "Variant<D> must derive from Rules<D>");
  static_assert(sizeof(Purses<D>) == sizeof(Rules<D>),
                "Variant keeps state in a data member, but a rule must be a "
                "function of its arguments; make a constant static constexpr");
  static_assert(!kNamesChanges || Described<Purses, D>::kDescribes,
                "this file uses Changes, but Variant has no member function "
                "`describe`, so its changes and properties would be ignored");
  return &(new Described<Purses, D>)->protocol();
}

}  // namespace mondex::variants
