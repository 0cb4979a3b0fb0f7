// What it is to recover an open payment: an honest terminal has its two cards
// and the issuer, every message has been lost, and it closes the payment.
#pragma once

#include "spec/properties/ledger.hpp"

namespace mondex::spec {

/// Who gets which operation, in order. A step of the issuer's is about the
/// records of that party.
using Recovery = std::vector<HonestStep>;

/// Can a step of this operation be about one payment and nothing else?
constexpr bool can_recover_by(const Operation& row) {
  return row.takes == Takes::nothing || row.takes == Takes::start ||
         row.takes == Takes::index || row.takes == Takes::payment;
}

/// Where p is in the log, or else where an abort would put it.
template <class D>
typename D::Count place_in(const Log<D>& log, const Payment<D>& p) {
  typename D::Count place = log.size;
  for (std::uint32_t i = kLogSlots; i-- > 0;) {
    const typename D::Count index = i;
    place =
        choose(all(index < log.size, log.records.items[i] == p), index, place);
  }
  return place;
}

/// The step about p that one party's purse gets.
template <class D>
Step<D> step_about(const Payment<D>& p, Party party, const Operation& row,
                   const Purse<D>& purse) {
  Step<D> step{row.op, name_of(party, p)};
  if (row.takes == Takes::start)
    step.start = {name_of(other(party), p), p.value, seq_of(other(party), p)};
  if (row.takes == Takes::index) step.number = place_in(purse.log, p);
  if (row.takes == Takes::payment) step.payment = p;
  return step;
}

/// A recovery may assume this of the card that it pays.
template <class D>
Bool<D> has_room_for(const Payment<D>& p, const Purse<D>& purse) {
  return wide(purse.balance) + wide(p.value) <= wide(purse.limits.max_balance);
}

/// A recovery under way. The payment must be open, between two authentic
/// purses.
template <class D>
class Recovering {
 public:
  using Domain = D;

  Recovering(const auto& world, const Payment<D>& p)
      : p_(p),
        purses_{world.purse(p.payer), world.purse(p.payee)},
        archived_{world.archived(p.payer, p), world.archived(p.payee, p)} {}

  /// Does the recovery close the payment? A step whose message has not been
  /// sent is passed over. `run(purse, step)` gives a step's Effect.
  Bool<D> closes_by(const Table& table, const Recovery& recovery,
                    auto&& run) && {
    Bool<D> closed = false;
    for (const auto& [party, op] : recovery) {
      const auto side = static_cast<std::size_t>(party);
      Purse<D>& purse = purses_[side];
      const Step<D> step = step_about(p_, party, table[op], purse);
      const Bool<D> given = can_be_given(table.message_needed(step));
      if (is_false(given)) continue;
      const Effect<D> effect = run(purse, step);
      const Entry<D> entry = entry_for(*this, table[op], purse, step, effect);
      closed = any(closed, all(given, entry.closes));
      purse = choose(given, effect.purse, purse);
      ether_.push_back(choose(given, effect.sent, Message<D>{}));
      archived_[side] = any(archived_[side], all(given, op == Op::archive));
    }
    return closed;
  }

  // This much of a view is all that the ledger reads.
  [[nodiscard]] Bool<D> open(const Payment<D>& p) const { return p == p_; }
  static Bool<D> asked(const Name<D>& /*n*/) { return true; }
  [[nodiscard]] Bool<D> archived(const Name<D>& n,
                                 const Payment<D>& /*p*/) const {
    return choose(n == p_.payer, archived_[0], archived_[1]);
  }

 private:
  [[nodiscard]] Bool<D> can_be_given(const Message<D>& needed) const {
    Bool<D> found = is_blank(needed);
    for (const Message<D>& each : ether_)
      found = any(found, same(each, needed));
    return found;
  }

  Payment<D> p_;
  std::array<Purse<D>, 2> purses_;
  std::array<Bool<D>, 2> archived_;
  std::vector<Message<D>> ether_;
};

}  // namespace mondex::spec
