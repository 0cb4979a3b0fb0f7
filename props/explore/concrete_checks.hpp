// The specification's own predicates, applied to the explorer's worlds.
#pragma once

#include "props/explore/local_states.hpp"
#include "spec/machines/abstract.hpp"
#include "spec/properties/every_invariant.hpp"
#include "spec/protocol.hpp"

namespace mondex::props {

/// The points that a world mentions, until this thread calls it again.
const spec::Points<>& points_in(const PackedView& world);

/// Checks every invariant at every point that the world mentions.
bool invariants_hold(const PackedView& world);

/// Checks a variant's own properties at the same points.
bool properties_hold(const spec::Protocol<>& protocol, const PackedView& world);

/// Checks that an accepted step refines the intermediate, abstract and atomic
/// machines.
bool step_refines(const PackedView& before, const PackedView& after,
                  const spec::Step<>& step, const spec::Operation& row,
                  std::span<const Payment<>> touched);

/// The balances, and what the issuer has repaid.
spec::Wide paid_out(const PackedView& world);

/// Where the money is, by the ledger. What has been repaid counts as lost.
spec::abstract::Totals<spec::Wide> totals_in_ledger(const PackedView& world);

}  // namespace mondex::props
