// What an expectation sees of a world. `expect` and `explore --find` share it.
#pragma once

#include <fmt/format.h>

#include "spec/properties/accounting.hpp"
#include "world/scenario/scenario.hpp"
#include "world/text/names.hpp"

namespace mondex::world {

/// The value of the lost payments that `payer` paid. `payments` has each once.
spec::Wide lost_by(const auto& world, Native::Name payer,
                   const std::vector<Payment<>>& payments) {
  spec::Wide sum = 0;
  for (const Payment<>& p : payments) {
    if (p.payer != payer) continue;
    if (spec::standing(spec::AsIntermediate(world), p).lost()) sum += p.value;
  }
  return sum;
}

/// Gives the value as `Expectation::value` spells it. `sums.totals()` and
/// `sums.payments()` can be slow, so they are called only if they are needed.
std::string observe(const Expectation& e, const Labels& labels,
                    const auto& world, const auto& sums) {
  using Of = Expectation::Of;
  const spec::ModelPurse<>& purse = world.purse(e.purse);
  switch (e.of) {
    case Of::balance: return std::to_string(purse.balance);
    case Of::status: return labels.text(labels.table().status(), purse);
    case Of::next_seq: return std::to_string(purse.next_seq);
    case Of::log: return std::to_string(purse.log.size);
    case Of::own:
      if (e.field->type != spec::Type::set) return labels.text(*e.field, purse);
      return std::to_string(spec::payments_in(purse, *e.field).size());
    case Of::lost_by:
      return fmt::to_string(lost_by(world, e.purse, sums.payments()));
    case Of::in_purses: return fmt::to_string(sums.totals().in_purses);
    case Of::in_transit: return fmt::to_string(sums.totals().in_transit);
    case Of::lost: return fmt::to_string(sums.totals().lost);
    case Of::outcome: break;  // An outcome is about a step, not a world.
  }
  return {};
}

}  // namespace mondex::world
