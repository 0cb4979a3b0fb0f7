// The bytes that a path has set. A copy is cheap, since it shares its pages
// until it writes to them.
#pragma once

#include <array>
#include <functional>
#include <map>
#include <memory>

#include "proofs/firmware/processor.hpp"

namespace mondex::firmware {

class Memory {
 public:
  /// A byte that is not set has a width of 0.
  [[nodiscard]] Bits get(Address address) const;
  void set(Address address, Bits byte);
  void set(Address start, std::span<const Bits> bytes);
  void unset(Address start, Address end);

  /// The addresses of the bytes that are set, below `end`.
  [[nodiscard]] std::vector<Address> set_below(Address end) const;

  /// Does `test` hold at each address where the two are not written alike? It
  /// stops at the first where it does not.
  bool every_difference(const Memory& other,
                        const std::function<bool(Address)>& test) const;

  /// Two that have no difference have the same hash.
  [[nodiscard]] std::size_t hash() const;

 private:
  static constexpr Address kPageSize = 128;
  using Page = std::array<Bits, kPageSize>;

  Page& own_page(Address address);

  std::map<Address, std::shared_ptr<Page>> pages_;
};

}  // namespace mondex::firmware
