// Short ways to write purses and steps in tests.
#pragma once

#include <cstdint>
#include <initializer_list>

#include "purse/rules.hpp"
#include "world/machine/world.hpp"

namespace mondex::test {

using spec::Op;
using Step = spec::Step<>;

inline constexpr std::uint64_t kAlice = 1;
inline constexpr std::uint64_t kBob = 2;
inline constexpr std::uint64_t kStranger = 9;
inline constexpr Limits<> kLimits{100, 9, 2};
/// Alice pays Bob 3, as the first payment of each.
inline constexpr Payment<> kPayment{kAlice, kBob, 3, 0, 0};
inline const RealRules<> kRules;

inline Log<> log_of(std::initializer_list<Payment<>> payments) {
  Log<> log;
  for (const Payment<>& p : payments) log.append(p);
  return log;
}

/// Alice with 10 and Bob with nothing.
inline world::World two_purses() {
  world::World world;
  world.put(new_purse(kAlice, 10, kLimits));
  world.put(new_purse(kBob, 0, kLimits));
  return world;
}

inline Step start_from(const Payment<>& p) {
  return {Op::start_from, p.payer, {p.payee, p.value, p.payee_seq}};
}
inline Step start_to(const Payment<>& p) {
  return {Op::start_to, p.payee, {p.payer, p.value, p.payer_seq}};
}
inline Step give(std::uint64_t actor, Op op, const Payment<>& p = {}) {
  return {.op = op, .actor = actor, .payment = p};
}
inline Step give(std::uint64_t actor, Op op, std::uint32_t number) {
  return {.op = op, .actor = actor, .number = number};
}
inline Step give(std::uint64_t actor, Op op, const Log<>& code) {
  return {.op = op, .actor = actor, .clear = {actor, code}};
}

}  // namespace mondex::test
