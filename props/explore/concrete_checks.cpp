// Flattening lets the compiler share the look-ups that the predicates repeat.
#include "props/explore/concrete_checks.hpp"

#include "spec/properties/safety.hpp"
#include "world/lockstep/recovery.hpp"
#include "world/lockstep/step_checks.hpp"

namespace mondex::props {

const spec::Points<>& points_in(const PackedView& world) {
  thread_local spec::Points<> at;
  at.reset();
  for (Name n = 1; n <= world.purses; ++n) {
    at.mention(n, world.purse(n));
    for (const Item* item : world.locals[n - 1]->items) {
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
  bool holds = true;
  spec::for_each_property(protocol, world, points_in(world),
                          [&](const char*, bool truth) { holds &= truth; });
  return holds;
}

bool shows_harm(const spec::Protocol<>& protocol, const PackedView& world,
                spec::Wide issued) {
  spec::Wide paid_out = 0;
  for (Name n = 1; n <= world.purses; ++n) {
    paid_out += world.purse(n).balance;
    for (const Item* item : world.locals[n - 1]->items) {
      const Payment<>& p = item->message.payment;
      if (item->type == Item::Type::record && p.payer == n &&
          spec::repaid(world, p))
        paid_out += p.value;
      if (item->type == Item::Type::open &&
          protocol.checks(spec::kRecoverable) &&
          world::is_stranded(protocol, world, p))
        return true;
    }
  }
  return paid_out > issued && protocol.checks(spec::kNoCreation);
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
