// Looks for a way to close an open payment, on real purses.
#pragma once

#include <mutex>
#include <optional>
#include <unordered_map>

#include "spec/machines/concrete.hpp"
#include "spec/properties/recovery.hpp"
#include "world/machine/world.hpp"

namespace mondex::world {

/// All that a recovery begins with: the payment's two purses, and the issuer's
/// records of it.
World only_parties(const auto& world, const Payment<>& p,
                   std::ptrdiff_t debits = 1) {
  World parties;
  for (const Native::Name n : {p.payer, p.payee}) {
    parties.put(world.purse(n));
    if (world.archived(n, p))
      parties.apply(n,
                    {.purse = world.purse(n), .archived = spec::result(n, p)});
  }
  for (; debits > 0; --debits) parties.enter({.payment = p, .opens = true});
  return parties;
}

bool closes(const spec::Protocol<>& protocol, const auto& world,
            const Payment<>& p, const spec::Recovery& recovery) {
  const auto run = [&](const spec::ModelPurse<>& purse,
                       const spec::Step<>& step) {
    return spec::effect_of(protocol, purse, step);
  };
  const auto is_there = [&](spec::HonestStep each) {
    return protocol.table.has(each.op);
  };
  return std::ranges::all_of(recovery, is_there) &&
         spec::Recovering<Native>(world, p, p.payer == p.payee)
             .closes_by(protocol.table, recovery, run);
}

/// Must this open payment have a recovery?
bool needs_recovery(const auto& world, const Payment<>& p) {
  const auto can_be_paid = [&](Native::Name n) {
    return world.authentic(n) && spec::has_room_for(p, world.purse(n));
  };
  return can_be_paid(p.payer) && can_be_paid(p.payee);
}

// The two searches throw Inconclusive with this cause.
inline constexpr const char* kTooManyRecoveryStates =
    "the search for a way to close a payment has too many states";

/// A short recovery whose steps are all about p, if there is one.
std::optional<spec::Recovery> find_recovery(const spec::Protocol<>& protocol,
                                            const World& parties,
                                            const Payment<>& p);
/// Is there any way, even one that first deals with the purses' other payments?
/// It says yes if that depends on arguments that it cannot guess.
bool can_be_closed(const spec::Protocol<>& protocol, const World& parties,
                   const Payment<>& p);

/// Keeps the answers of `can_be_closed` for one protocol. Many states of a
/// small world have the same two purses. Threads may share it.
class RecoveryMemory {
 public:
  bool can_be_closed(const spec::Protocol<>& protocol, const World& parties,
                     const Payment<>& p);

 private:
  std::mutex mutex_;
  std::unordered_map<std::string, bool> answers_;
};

/// The recoveries that this thread has found last. They are tried first.
std::vector<spec::Recovery>& recent_recoveries();

/// Does no sequence of an honest terminal's steps close the open payment, as
/// many times as it has been debited? `search` answers as `can_be_closed` does.
bool is_stranded(const spec::Protocol<>& protocol, const auto& world,
                 const Payment<>& p, std::ptrdiff_t debits, auto&& search) {
  const auto works = [&](const spec::Recovery& each) {
    return closes(protocol, world, p, each);
  };
  return needs_recovery(world, p) &&
         (debits > 1 || std::ranges::none_of(recent_recoveries(), works)) &&
         !search(protocol, only_parties(world, p, debits), p);
}

}  // namespace mondex::world
