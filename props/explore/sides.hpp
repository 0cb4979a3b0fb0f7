// All that the checks read of a payment is a few truths, and each is known to
// one of its two parties. This works out each purse's side of them.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "props/explore/local_states.hpp"
#include "spec/properties/invariants.hpp"
#include "world/lockstep/lockstep.hpp"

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

/// The balances of local states that have sides differ by less than this.
inline constexpr Native::Value kBalances = 4096;

/// Where to find the other party's side of a payment. Place 0 is the blank
/// payment's, of which no world that has sides knows anything.
class OtherSide {
 public:
  static constexpr std::size_t kMaxPlace =
      UINT16_MAX / world::kMaxBoundedPurses;

  OtherSide() = default;
  OtherSide(Name n, std::size_t place)
      : both_(static_cast<std::uint16_t>(place * kPurses + n - 1)) {}

  /// It counts from 0.
  [[nodiscard]] std::size_t purse() const { return both_ % kPurses; }
  [[nodiscard]] std::size_t place() const { return both_ / kPurses; }

 private:
  static constexpr std::size_t kPurses = world::kMaxBoundedPurses;

  std::uint16_t both_ = 0;
};

/// Those that are not needed are blank, and come last.
using OtherSides = std::array<OtherSide, 3>;

struct Mention {
  Side own = 0;
  OtherSide other;
};

/// What the invariants read of other purses because of one local state.
struct Reads {
  /// The payments at which they are checked, by the purse's part in each.
  std::vector<Mention> as_payer;
  std::vector<Mention> as_payee;
  /// The payment that the purse holds.
  Mention held;
};

/// What a step's check reads.
struct StepReads {
  /// All that it reads of the step and of the actor, as bytes.
  std::string own;
  /// It reads the standing of these payments and the messages about them. It
  /// reads the same of the payment that was held, and its other party's
  /// balance.
  std::optional<OtherSides> others;

  [[nodiscard]] bool is_of_one_payment() const {
    return others && (*others)[1].place() == 0;
  }
};

/// A purse has a side of each payment within the bounds to which it could be a
/// party. `reads` gives nothing where another payment matters, as with a faulty
/// variant, nor in a world with very many payments. Such a state or step is
/// always checked in full.
class SideFinder {
 public:
  SideFinder(const world::Bounds& bounds, world::Checks checks,
             const LocalStates& locals);

  // A local state's sides are the "or" of these two, which many of them share.
  [[nodiscard]] std::vector<Side> by_purse(const SharedPurse& purse) const;
  [[nodiscard]] std::vector<std::uint8_t> by_items(
      Name n, const SharedItems& items) const;

  /// `side_at` gives that "or" at a place.
  [[nodiscard]] std::optional<Reads> reads(
      Name n, const LocalState& local,
      const std::function<std::size_t(std::size_t)>& side_at) const;
  [[nodiscard]] StepReads reads(const spec::Step<>& step,
                                const LocalState& before,
                                const LocalState& after,
                                std::span<const Payment<>> touched) const;

 private:
  /// It is 0 if n has no side of the payment.
  [[nodiscard]] std::uint16_t place(Name n, const Payment<>& p) const;
  [[nodiscard]] std::optional<OtherSide> other_side(Name n,
                                                    const Payment<>& p) const;

  const LocalStates& locals_;
  Native::Value least_balance_;
  /// The payments of each purse, sorted. A payment's place is its index.
  std::vector<std::vector<Payment<>>> payments_;
};

}  // namespace mondex::props
