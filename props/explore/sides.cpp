#include "props/explore/sides.hpp"

#include <algorithm>
#include <bit>

#include "props/explore/concrete_checks.hpp"

namespace mondex::props {
namespace {

constexpr std::uint64_t kMaxSides = 1024;
static_assert(kMaxSides <= OtherSide::kMaxPlace);

auto order_of(const Payment<>& p) {
  return std::tuple(p.payer, p.payee, p.value, p.payer_seq, p.payee_seq);
}

[[gnu::flatten]] Side side_of(const auto& alone, const Payment<>& p) {
  const auto truths =
      std::bit_cast<std::array<bool, kSideBits>>(spec::facts_of(alone, p));
  unsigned bits = 0;
  for (std::size_t i = 0; i < truths.size(); ++i)
    bits |= unsigned{truths[i]} << i;
  return static_cast<Side>(bits);
}

[[gnu::flatten]] std::uint8_t standing_bits(const PackedView& alone,
                                            const Payment<>& p) {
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

SideFinder::SideFinder(const world::Bounds& bounds, world::Checks checks,
                       const LocalStates& locals)
    : locals_(locals),
      least_balance_(bounds.balance - kBalances / 2),
      payments_(bounds.purses, {Payment<>{}}) {
  const std::uint64_t each_way =
      bounds.max_value * bounds.max_seq * bounds.max_seq;
  if (checks != world::Checks::all ||
      each_way * 2 * (bounds.purses - 1) > kMaxSides)
    return;
  for (Name payer = 1; payer <= bounds.purses; ++payer) {
    for (Name payee = 1; payee <= bounds.purses; ++payee) {
      if (payer == payee) continue;
      add_payments(payments_[payer - 1], payer, payee, bounds);
      add_payments(payments_[payee - 1], payer, payee, bounds);
    }
  }
}

std::uint16_t SideFinder::place(Name n, const Payment<>& p) const {
  const std::vector<Payment<>>& all = payments_[n - 1];
  const auto found = std::ranges::lower_bound(all, order_of(p), {}, order_of);
  if (found == all.end() || *found != p) return 0;
  return static_cast<std::uint16_t>(found - all.begin());
}

std::optional<OtherSide> SideFinder::other_side(Name n,
                                                const Payment<>& p) const {
  if (place(n, p) == 0) return std::nullopt;
  const Name other = p.payer == n ? p.payee : p.payer;
  return OtherSide(other, place(other, p));
}

std::vector<Side> SideFinder::by_purse(const SharedPurse& purse) const {
  std::vector<Side> sides;
  for (const Payment<>& p : payments_[purse.owner - 1])
    sides.push_back(side_of(OnlyPurse{purse.purse}, p));
  return sides;
}

std::vector<std::uint8_t> SideFinder::by_items(Name n,
                                               const SharedItems& items) const {
  static_assert(kStandingBits <= 8);
  std::vector<std::uint8_t> sides(payments_[n - 1].size());
  const LocalState only_items{.shared_items = &items};
  for (const Item* item : items.all) {
    const Payment<>& p = item->message.payment;
    if (const std::size_t at = place(n, p); at != 0)
      sides[at] = standing_bits(locals_.alone(n, only_items), p);
  }
  return sides;
}

std::optional<Reads> SideFinder::reads(
    Name n, const LocalState& local,
    const std::function<std::size_t(std::size_t)>& side_at) const {
  const Purse<>& purse = local.purse();
  const auto held =
      purse.payment == Payment<>{} ? OtherSide() : other_side(n, purse.payment);
  if (payments_[n - 1].size() == 1 || !held || purse.name != n ||
      purse.balance - least_balance_ >= kBalances)
    return std::nullopt;
  const PackedView alone = locals_.alone(n, local);
  Reads reads{.held = {standing_bits(alone, purse.payment), *held}};
  for (const Payment<>& p : points_in(alone).payments) {
    const auto other = other_side(n, p);
    const Side own = side_of(alone, p);
    if (!other || own != side_at(place(n, p))) return std::nullopt;
    (p.payer == n ? reads.as_payer : reads.as_payee).push_back({own, *other});
  }
  if (reads.as_payer.size() + reads.as_payee.size() > UINT8_MAX)
    return std::nullopt;
  return reads;
}

StepReads SideFinder::reads(const spec::Step<>& step, const LocalState& before,
                            const LocalState& after,
                            std::span<const Payment<>> touched) const {
  const Name n = step.actor;
  const Payment<>& held = before.purse().payment;
  std::vector<Payment<>> payments(touched.begin(), touched.end());
  for (const auto& p : {held, after.purse().payment, step.payment}) {
    if (p != Payment<>{} && std::ranges::count(payments, p) == 0)
      payments.push_back(p);
  }
  std::string own;
  append_bare(own, before.purse());
  append_bare(own, after.purse());
  OtherSides others{};
  std::size_t count = 0;
  for (const Payment<>& p : payments) {
    const auto other = other_side(n, p);
    if (!other || (p != held && count == others.size())) return {};
    if (p != held) others[count++] = *other;
    own += world::bytes_of(standing_bits(locals_.alone(n, before), p));
    own += world::bytes_of(standing_bits(locals_.alone(n, after), p));
  }
  return {std::move(own), others};
}

}  // namespace mondex::props
