// Lets the protocol's values be keys of sets and maps.
#pragma once

#include <cstddef>
#include <functional>
#include <string_view>
#include <type_traits>

#include "spec/fields.hpp"

namespace mondex::world {

template <class T>
  requires std::has_unique_object_representations_v<T>
std::string_view bytes_of(const T& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

struct Hash {
  static constexpr std::uint64_t kOdd = 0x9E3779B97F4A7C15;

  std::size_t operator()(const Payment<>& p) const {
    std::uint64_t hash = std::uint64_t{p.payer_seq} << 32U | p.payee_seq;
    for (const std::uint64_t word : {p.payer, p.payee, p.value}) {
      hash = (hash ^ hash >> 29U) * kOdd + word;
    }
    return hash;
  }
  std::size_t operator()(const Message<>& m) const {
    return (*this)(m.payment) + m.name + static_cast<std::size_t>(m.kind);
  }
  std::size_t operator()(const spec::Own<>& own) const {
    std::uint64_t hash = 0;
    for (const std::uint64_t word : own.words) hash = (hash + word) * kOdd;
    for (const PaymentSet<>& set : own.sets) {
      for (const Payment<>& p : set.items()) hash += (*this)(p);
      hash *= kOdd;
    }
    return hash;
  }
  /// Whatever the order of its records.
  std::size_t operator()(const spec::Clear<>& clear) const {
    std::size_t sum = clear.name;
    for (const Payment<>& p : records(clear.code)) {
      sum += (*this)(p);
    }
    return sum;
  }
};

struct Same {
  bool operator()(const Message<>& a, const Message<>& b) const {
    return spec::same(a, b);
  }
  bool operator()(const spec::Clear<>& a, const spec::Clear<>& b) const {
    return a.name == b.name && spec::same_set(a.code, b.code);
  }
};

}  // namespace mondex::world
