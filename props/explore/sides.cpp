#include "props/explore/sides.hpp"

#include <algorithm>
#include <bit>

#include "props/explore/concrete_checks.hpp"

namespace mondex::props {
namespace {

constexpr std::uint64_t kMaxPlaces = 1U << OtherSide::kPlaceBits;

auto order_of(const Payment<>& p) {
  return std::tuple(p.payer, p.payee, p.value, p.payer_seq, p.payee_seq);
}

Side side_of(const auto& alone, const Payment<>& p) {
  const auto truths =
      std::bit_cast<std::array<bool, kSideBits>>(spec::facts_of(alone, p));
  unsigned bits = 0;
  for (std::size_t i = 0; i < truths.size(); ++i)
    bits |= unsigned{truths[i]} << i;
  return static_cast<Side>(bits);
}

Side standing_bits(const PackedView& alone, const Payment<>& p) {
  return side_of(alone, p) & kStandingMask;
}

/// What one purse would know if no item were filed under it.
struct OnlyPurse {
  using Domain = Native;
  const Purse<>& own;

  [[nodiscard]] bool authentic(Name n) const { return n == own.name; }
  [[nodiscard]] const Purse<>& purse(Name n) const {
    return authentic(n) ? own : world::kNoPurse;
  }
  static bool sent(const Message<>& /*m*/) { return false; }
  static bool archived(Name /*n*/, const Payment<>& /*p*/) { return false; }
  [[nodiscard]] bool has_in_log(Name n, const Payment<>& p) const {
    return authentic(n) && std::ranges::count(records(own.log), p) != 0;
  }
};

void append_bare(std::string& bytes, const Purse<>& purse) {
  bytes += world::bytes_of(purse.balance);
  bytes += world::bytes_of(purse.status);
  bytes += world::bytes_of(purse.payment);
}

void add_payments(std::vector<Payment<>>& payments, Name payer, Name payee,
                  const world::Bounds& bounds) {
  for (Native::Value value = 1; value <= bounds.max_value; ++value) {
    for (Native::Seq from = 0; from < bounds.max_seq; ++from) {
      for (Native::Seq to = 0; to < bounds.max_seq; ++to)
        payments.push_back({payer, payee, value, from, to});
    }
  }
}

}  // namespace

SideFinder::SideFinder(const world::Bounds& bounds, const LocalStates& locals)
    : locals_(locals), payments_(bounds.purses) {
  const std::uint64_t each_way =
      bounds.max_value * bounds.max_seq * bounds.max_seq;
  if (each_way * 2 * (bounds.purses - 1) > kMaxPlaces) return;
  for (Name payer = 1; payer <= bounds.purses; ++payer) {
    for (Name payee = 1; payee <= bounds.purses; ++payee) {
      if (payer == payee) continue;
      add_payments(payments_[payer - 1], payer, payee, bounds);
      add_payments(payments_[payee - 1], payer, payee, bounds);
    }
  }
}

std::optional<std::uint16_t> SideFinder::place(Name n,
                                               const Payment<>& p) const {
  const std::vector<Payment<>>& all = payments_[n - 1];
  const auto found = std::ranges::lower_bound(all, order_of(p), {}, order_of);
  if (found == all.end() || *found != p) return std::nullopt;
  return static_cast<std::uint16_t>(found - all.begin());
}

std::optional<OtherSide> SideFinder::other_side(Name n,
                                                const Payment<>& p) const {
  if (!place(n, p)) return std::nullopt;
  const Name other = p.payer == n ? p.payee : p.payer;
  static_assert(world::kMaxBoundedPurses <= 8);
  OtherSide side;
  side.purse = (other - 1) & 7U;
  side.place = place(other, p).value_or(0) & (kMaxPlaces - 1);
  return side;
}

std::optional<Sides> SideFinder::sides(Name n, const LocalState& local) const {
  const Purse<>& purse = local.purse();
  Sides sides{.held = other_side(n, purse.payment)};
  if (payments_[n - 1].empty()) return std::nullopt;
  if (purse.payment != Payment<>{} && !sides.held) return std::nullopt;
  if (purse.name != n) return std::nullopt;
  for (const Payment<>& p : payments_[n - 1])
    sides.by_purse.push_back(side_of(OnlyPurse{purse}, p));
  sides.by_items.resize(sides.by_purse.size());
  const PackedView alone = locals_.alone(n, local);
  for (const Payment<>& p : points_in(alone).payments) {
    const auto other = other_side(n, p);
    if (!other) return std::nullopt;
    const std::size_t at = place(n, p).value_or(0);
    const Side own = side_of(alone, p);
    if ((own ^ sides.by_purse[at]) > UINT8_MAX) return std::nullopt;
    sides.by_items[at] = static_cast<std::uint8_t>(own ^ sides.by_purse[at]);
    sides.mentions.push_back({own, *other});
  }
  return sides;
}

std::optional<StepReads> SideFinder::reads(
    const spec::Step<>& step, const LocalState& before, const LocalState& after,
    std::span<const Payment<>> touched) const {
  const Name n = step.actor;
  std::vector<Payment<>> payments(touched.begin(), touched.end());
  for (const auto& p :
       {before.purse().payment, after.purse().payment, step.payment}) {
    // No world that has sides knows anything of the blank payment.
    if (p != Payment<>{} && std::ranges::count(payments, p) == 0)
      payments.push_back(p);
  }
  if (payments.size() > StepReads::kMaxPayments) return std::nullopt;
  StepReads reads{.held = other_side(n, before.purse().payment)};
  append_bare(reads.own, before.purse());
  append_bare(reads.own, after.purse());
  for (const Payment<>& p : payments) {
    const auto other = other_side(n, p);
    if (!other) return std::nullopt;
    reads.payments.push_back(*other);
    reads.own += world::bytes_of(standing_bits(locals_.alone(n, before), p));
    reads.own += world::bytes_of(standing_bits(locals_.alone(n, after), p));
  }
  return reads;
}

}  // namespace mondex::props
