// What it is to recover an open payment: an honest terminal has its two cards
// and the issuer, every message has been lost, and it closes the payment.
#pragma once

#include "spec/machines/concrete.hpp"
#include "spec/properties/ledger.hpp"

namespace mondex::spec {

/// Who gets which operation, in order. A step of the issuer's is about the
/// records of that party.
using Recovery = std::vector<HonestStep>;

/// Can a step of this operation be about one payment and nothing else?
constexpr bool can_recover_by(const Operation& row) {
  return row.takes <= Takes::payment;
}

/// How far the purse's counter is behind a number, or 0.
template <class D>
typename D::Seq distance_to(const typename D::Seq& number,
                            const Purse<D>& purse) {
  typename D::Seq distance;
  from_word(choose(number > purse.next_seq, wide(number) - wide(purse.next_seq),
                   Int<D>{0}),
            distance);
  return distance;
}

/// What an honest terminal gives as an argument: the part of p, or else the
/// card's field, that has the same word. It knows no other.
inline const FieldRow* source_of(const Table& table, const FieldRow& argument) {
  if (argument.type == Type::payment) return &argument;
  for (const auto rows :
       {std::span<const FieldRow>(kPaymentFields), table.fields}) {
    for (const FieldRow& field : rows) {
      if (field.keeper != Keeper::issuer && field.word == argument.word &&
          field.type == argument.type)
        return &field;
    }
  }
  return nullptr;
}

/// An argument that an honest terminal does not know is 0.
template <class D>
Words<D> arguments_about(const Table& table, const Operation& row,
                         const Payment<D>& p, const ModelPurse<D>& purse) {
  Words<D> words;
  const auto parts = to_words(p);
  for (const FieldRow& argument : row.arguments) {
    const FieldRow* source = source_of(table, argument);
    if (argument.type == Type::payment) {
      words.insert(words.end(), parts.begin(), parts.end());
    } else if (source == nullptr) {
      words.emplace_back();
    } else {
      words.push_back(source->keeper == Keeper::step ? parts[source->place]
                                                     : purse.word_in(*source));
    }
  }
  return words;
}

/// The step about p that one party's purse gets.
template <class D>
Step<D> step_about(const Table& table, const Payment<D>& p, HonestStep honest,
                   const ModelPurse<D>& purse) {
  const auto [party, op] = honest;
  const Operation& row = table[op];
  Step<D> step{op, name_of(party, p)};
  if (row.takes == Takes::start)
    step.start = {name_of(other(party), p), p.value, seq_of(other(party), p)};
  if (row.takes == Takes::index) step.number = place_in(purse.log, p);
  if (row.takes == Takes::amount)
    step.number = distance_to(seq_of(party, p), purse);
  if (row.takes == Takes::payment) step.payment = p;
  step.arguments = arguments_about(table, row, p, purse);
  return step;
}

inline bool names_payee_and_value(const Operation& row) {
  const auto has_one = [&](Type type) {
    return std::ranges::count(row.arguments, type, &FieldRow::type) == 1;
  };
  return has_one(Type::name) && has_one(Type::value);
}

/// An honest terminal begins no new payment. So it takes a step that asks for
/// one only if that takes p up again.
template <class D>
Bool<D> begins_another(const Table& table, const Payment<D>& p,
                       const ModelPurse<D>& before, const Step<D>& step,
                       const Effect<D>& effect) {
  const Operation& row = table[step.op];
  if (row.consumes != Kind::none) return false;
  const Bool<D> asks =
      any(row.takes == Takes::start || names_payee_and_value(row),
          all(row.takes == Takes::payment, step.payment != p));
  Bool<D> begins = effect.purse.balance < before.balance;
  if (is_false(asks)) return begins;
  for (const Payment<D>& q : payments_met(table, before, step, effect)) {
    Bool<D> is_new = all(asks, q != p, q != Payment<D>{});
    for (const FieldRow& field : table.fields) {
      if (!field.is_word()) is_new = all(is_new, !before.has(field, q));
    }
    begins = any(begins, is_new);
  }
  return begins;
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

  /// With `to_itself` the payer must be the payee, and otherwise it must not.
  Recovering(const auto& world, const Payment<D>& p, bool to_itself)
      : p_(p),
        to_itself_(to_itself),
        purses_{world.purse(p.payer), world.purse(p.payee)},
        archived_{world.archived(p.payer, p), world.archived(p.payee, p)} {}

  /// Does the recovery close the payment, with no new payment or debit before?
  /// A step whose message has not been sent is passed over. `run(purse, step)`
  /// gives a step's Effect.
  Bool<D> closes_by(const Table& table, const Recovery& recovery,
                    auto&& run) && {
    Bool<D> closed = false;
    Bool<D> has_failed = false;
    for (const HonestStep honest : recovery) {
      const auto side = to_itself_ ? 0 : static_cast<std::size_t>(honest.party);
      ModelPurse<D>& purse = purses_[side];
      const Step<D> step = step_about(table, p_, honest, purse);
      const Bool<D> given = all(can_be_given(table.message_needed(step)),
                                is_at_right_account(table[step.op], step));
      if (is_false(given)) continue;
      const Effect<D> effect = run(purse, step);
      const Entry<D> entry = entry_for(table, *this, purse, step, effect);
      const Bool<D> pays = any(effect.purse.balance < purse.balance,
                               begins_another(table, p_, purse, step, effect));
      has_failed = any(has_failed, all(given, pays));
      closed = any(closed, all(given, entry.closes, !has_failed));
      purse = choose(given, effect.purse, purse);
      ether_.push_back(choose(given, effect.sent, Message<D>{}));
      archived_[side] =
          any(archived_[side], all(given, step.op == Op::archive));
    }
    return closed;
  }

  // This much of a view is all that the ledger reads.
  [[nodiscard]] Bool<D> open(const Payment<D>& p) const { return p == p_; }
  static Bool<D> asked(const Payment<D>& /*p*/) { return true; }
  static Bool<D> authentic(const Name<D>& /*n*/) { return true; }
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
  bool to_itself_;
  std::array<ModelPurse<D>, 2> purses_;
  std::array<Bool<D>, 2> archived_;
  std::vector<Message<D>> ether_;
};

}  // namespace mondex::spec
