// These are the explorer's inner loop. Flattening lets the compiler share the
// look-ups that the predicates repeat.
#include "props/explore/concrete_checks.hpp"

#include "world/lockstep/step_checks.hpp"

namespace mondex::props {

[[gnu::flatten]] bool invariants_hold(const PackedView& world) {
  bool holds = true;
  const auto check = [&](const char*, bool truth) { holds &= truth; };
  thread_local std::vector<Payment<>> payments;
  payments.clear();
  const auto mention = [&](const Payment<>& p) {
    if (std::ranges::find(payments, p) == payments.end()) payments.push_back(p);
  };
  for (Name n = 1; n <= world.purses; ++n) {
    const auto& [purse, items] = *world.locals[n - 1];
    spec::purse_invariants(world, n, check);
    if (!spec::idle(purse)) mention(purse.payment);
    for (const Payment<>& p : records(purse.log)) {
      spec::record_invariants(world, n, p, check);
      mention(p);
    }
    for (const Item* item : items) {
      const Message<>& m = item->message;
      if (item->type == Item::Type::clear) {
        spec::clear_invariants(world, item->clear, check);
        continue;
      }
      if (m.kind == Kind::result) {
        spec::record_invariants(world, m.name, m.payment, check);
      }
      spec::message_invariants(world, m, check);
      mention(m.payment);
    }
  }
  for (const Payment<>& p : payments) spec::payment_invariants(world, p, check);
  return holds;
}

[[gnu::flatten]] bool step_refines(const PackedView& before,
                                   const PackedView& after,
                                   const spec::Step<>& step,
                                   std::span<const Payment<>> touched) {
  bool holds = true;
  world::check_refinements(
      before, after, step, touched,
      [&](const char*, const char*, bool truth) { holds &= truth; });
  return holds;
}

}  // namespace mondex::props
