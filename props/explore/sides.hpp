// All that the checks read of a payment is a few truths, and each is known to
// one of its two parties. This works out each purse's side of them.
#pragma once

#include <optional>
#include <string>

#include "props/explore/local_states.hpp"
#include "spec/properties/invariants.hpp"

namespace mondex::props {

/// One bit for each of a payment's facts, in their order. The "or" of its two
/// sides is the whole payment.
using Side = std::uint16_t;
inline constexpr int kSideBits = sizeof(spec::PaymentFacts<>);
/// The lowest bits say which of its messages were sent, and give its standing.
inline constexpr int kStandingBits =
    sizeof(spec::Heard<>) + sizeof(spec::Standing<>);
inline constexpr Side kStandingMask = (1U << kStandingBits) - 1;
static_assert(kSideBits <= 16 &&
              offsetof(spec::PaymentFacts<>, payer) == kStandingBits);

/// Where to find the other party's side of a payment.
struct OtherSide {
  static constexpr unsigned kPlaceBits = 10;

  std::uint16_t purse : 16 - kPlaceBits = 0;  ///< from 0
  std::uint16_t place : kPlaceBits = 0;
};

struct Mention {
  Side own = 0;
  OtherSide other;
};

/// What one local state knows.
struct Sides {
  /// Its side of each payment within the bounds to which it could be a party is
  /// the "exclusive or" of these two. Many local states share each.
  std::vector<Side> by_purse;
  std::vector<std::uint8_t> by_items;
  /// The payments at which the invariants are checked because of it.
  std::vector<Mention> mentions;
  std::optional<OtherSide> held;
};

/// What a step's check reads.
struct StepReads {
  static constexpr std::size_t kMaxPayments = 4;

  /// All that it reads of the step and of the actor, as bytes.
  std::string own;
  /// It reads the standing of these payments, and the messages about them.
  std::vector<OtherSide> payments;
  /// It reads the balance of the other party to the payment that was held.
  std::optional<OtherSide> held;
};

/// These give nothing for a payment that is outside the bounds or is none of
/// the purse's business, as a faulty variant may make, nor in a world with very
/// many payments. Such a state or step is always checked in full.
class SideFinder {
 public:
  SideFinder(const world::Bounds& bounds, const LocalStates& locals);

  [[nodiscard]] std::optional<Sides> sides(Name n,
                                           const LocalState& local) const;
  [[nodiscard]] std::optional<StepReads> reads(
      const spec::Step<>& step, const LocalState& before,
      const LocalState& after, std::span<const Payment<>> touched) const;

 private:
  [[nodiscard]] std::optional<std::uint16_t> place(Name n,
                                                   const Payment<>& p) const;
  [[nodiscard]] std::optional<OtherSide> other_side(Name n,
                                                    const Payment<>& p) const;

  const LocalStates& locals_;
  /// The payments of each purse, sorted. A payment's place is its index.
  std::vector<std::vector<Payment<>>> payments_;
};

}  // namespace mondex::props
