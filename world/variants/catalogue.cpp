#include "world/variants/catalogue.hpp"

#include "world/variants/variants.hpp"

namespace mondex::world {

const Catalogue<>& catalogue() {
  static const Catalogue<> kAll = [] {
    Catalogue<> list;
    variants::for_each<Native>(list);
    return list;
  }();
  return kAll;
}

}  // namespace mondex::world
