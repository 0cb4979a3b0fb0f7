// Finds a variant by its name.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "purse/rules.hpp"
#include "world/errors.hpp"

namespace mondex::world {

template <class D = Native>
class Catalogue {
 public:
  struct Entry {
    std::string_view name;
    std::string_view change;
    std::shared_ptr<const Rules<D>> rules;
  };

  /// The `add` that `variants::for_each` takes.
  template <class Variant>
  void operator()(std::string_view name, std::string_view change,
                  const Variant&) {
    entries_.push_back({name, change, std::make_shared<Variant>()});
  }

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }

  /// Gives a variant or, with no name, the real purse. Throws BadInput.
  [[nodiscard]] const Rules<D>& rules(std::string_view name) const {
    if (name.empty()) return real_;
    for (const Entry& entry : entries_) {
      if (entry.name == name) return *entry.rules;
    }
    throw BadInput("no variant is called '" + std::string(name) +
                   "'; `mondex variants` lists them");
  }

 private:
  RealRules<D> real_;
  std::vector<Entry> entries_;
};

const Catalogue<>& catalogue();

}  // namespace mondex::world
