// Guesses what else the run of any_order.hpp can forget, so that it has fewer
// states. To forget is always safe, so a wrong guess can only lose the proof.
#pragma once

#include <map>
#include <set>
#include <utility>
#include <vector>

#include "proofs/firmware/state.hpp"

namespace mondex::firmware {

class Shortcuts {
 public:
  /// An instruction's address, and the stack pointer there.
  using Site = std::pair<Address, Address>;
  /// An address, and the size of what is there.
  using Place = std::pair<Address, unsigned>;
  using Values = std::set<std::uint32_t>;

  struct Dead {
    std::vector<unsigned> registers;
    std::vector<Address> bytes;
  };

  explicit Shortcuts(Program& program) : program_(program) {}

  /// What the code from here writes before it reads it, or never reads.
  const Dead& dead_at(Site site);

  void note_load(Site site, Place place);
  /// A card may sort pointers or indexes and not records, and those have as
  /// many orders. So for an element of such an array only the set of all the
  /// numbers that it ever holds is kept. Returns whether the place is one.
  bool note_store(Site site, Place place, std::uint32_t value);
  [[nodiscard]] const Values& values_of(Place element) const {
    return elements_.at(element);
  }

  /// These two look among the accesses so far.
  void find_spills();
  void find_arrays();
  /// It grows with each element, and with each number in one.
  [[nodiscard]] std::size_t size() const;

 private:
  [[nodiscard]] bool varies(Place place) const;

  Program& program_;
  std::map<Site, std::set<Place>> accesses_;
  std::map<Place, Values> stored_;
  std::map<Place, Values> elements_;
  /// The address of each, and where it is spilled or reloaded.
  std::set<std::pair<Address, Site>> spills_;
  std::map<Site, Dead> dead_;
};

}  // namespace mondex::firmware
