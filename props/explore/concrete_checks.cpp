// Flattening lets the compiler share the look-ups that the predicates repeat.
#include "props/explore/concrete_checks.hpp"

#include "spec/properties/safety.hpp"
#include "world/lockstep/step_checks.hpp"

namespace mondex::props {

const spec::Points<>& points_in(const PackedView& world) {
  thread_local spec::Points<> at;
  at.reset();
  for (Name n = 1; n <= world.purses; ++n) {
    at.mention(n, world.purse(n));
    for (const Item* item : world.local(n).items()) {
      const Message<>& m = item->message;
      switch (item->type) {
        case Item::Type::message: at.mention(m); break;
        case Item::Type::record: at.mention_record(m.name, m.payment); break;
        case Item::Type::open: at.mention(m.payment); break;
        case Item::Type::clear: at.clears.push_back(item->clear); break;
      }
    }
  }
  return at;
}

[[gnu::flatten]] bool invariants_hold(const PackedView& world) {
  bool holds = true;
  const auto check = [&](const char*, bool truth) { holds &= truth; };
  spec::for_each_invariant(world, points_in(world), check, check);
  return holds;
}

bool properties_hold(const spec::Protocol<>& protocol,
                     const PackedView& world) {
  spec::Points<> at = points_in(world);
  for (Name n = 1; n <= world.purses; ++n)
    at.mention_own(protocol.table, world.purse(n));
  if (!protocol.properties.of_pairs.empty()) at.pair_all();
  bool holds = true;
  spec::for_each_property(protocol, world, at,
                          [&](const char*, bool truth) { holds &= truth; });
  return holds;
}

spec::Wide paid_out(const PackedView& world) {
  spec::Wide sum = 0;
  for (Name n = 1; n <= world.purses; ++n) {
    sum += world.purse(n).balance;
    for (const Item* item : world.local(n).items()) {
      const Payment<>& p = item->message.payment;
      const bool is_record = item->type == Item::Type::record && p.payer == n;
      if (item->message.kind == spec::kRepayment ||
          (is_record && spec::repaid(world, p)))
        sum += p.value;
    }
  }
  return sum;
}

spec::abstract::Totals<spec::Wide> totals_in_ledger(const PackedView& world) {
  spec::abstract::Totals<spec::Wide> totals{.lost = paid_out(world)};
  for (Name n = 1; n <= world.purses; ++n) {
    totals.in_purses += world.purse(n).balance;
    totals.lost -= world.purse(n).balance;
    for (const Item* item : world.local(n).items()) {
      const Payment<>& p = item->message.payment;
      if (item->type != Item::Type::open) continue;
      const bool is_lost =
          spec::standing(spec::AsIntermediate(world), p).lost();
      (is_lost ? totals.lost : totals.in_transit) += p.value;
    }
  }
  return totals;
}

[[gnu::flatten]] bool step_refines(const PackedView& before,
                                   const PackedView& after,
                                   const spec::Step<>& step,
                                   const spec::Operation& row,
                                   std::span<const Payment<>> touched) {
  bool holds = true;
  world::check_refinements(
      before, after, step, row, touched,
      [&](const char*, const char*, bool truth) { holds &= truth; });
  return holds;
}

}  // namespace mondex::props
