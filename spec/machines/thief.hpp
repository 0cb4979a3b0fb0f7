// What a thief can forge with the keys of stolen cards.
//
//   a message that                   is under the key of
//   a card takes                     the two parties to its payment, together
//   only the issuer takes            the card that sends it
//   only the issuer sends            the card that takes it
//
// A stolen card follows no rules, so it takes no steps: the terminal delivers
// whatever it could have sent. A forgery does not join the ether, since it can
// be made again at any time.
//
// A clear and a repayment are known to be the issuer's. A table does not say
// that of a protocol's own kinds, so they count as a card's, which favours the
// thief.
#pragma once

#include "spec/step.hpp"
#include "spec/table.hpp"

namespace mondex::spec {

/// Is such a message under the key of the card or the account that it is for?
constexpr bool is_under_actors_key(Kind kind) {
  return kind == Kind::result || kind == kRepayment;
}

inline bool is_under_senders_key(const Table& table, Kind kind) {
  return !is_under_actors_key(kind) &&
         table.is_taken_by(Performer::issuer, kind) &&
         !table.is_taken_by(Performer::purse, kind);
}

/// Can the thief make the message that the step takes? It must take one.
template <class View, class D>
Bool<D> can_be_forged(const Table& table, const View& world,
                      const Step<D>& step) {
  const Kind kind = table[step.op].consumes;
  const Payment<D>& p = step.payment;
  if (is_under_actors_key(kind)) return is_stolen(world, step.actor);
  if (is_under_senders_key(table, kind))
    return is_stolen(world, name_of(table.find(kind)->sender, p));
  return any(is_stolen(world, p.payer), is_stolen(world, p.payee));
}

/// Where the key follows from the sender that a table names, the table must be
/// right. Otherwise the real sender could forge what the models rule out.
template <class D>
Bool<D> is_from_its_sender(const Table& table, const Name<D>& actor,
                           const Message<D>& m) {
  Bool<D> is_right = true;
  for (const MessageKind& row : table.kinds) {
    if (!is_under_senders_key(table, row.kind)) continue;
    is_right = all(is_right, implies(m.kind == row.kind,
                                     name_of(row.sender, m.payment) == actor));
  }
  return is_right;
}

}  // namespace mondex::spec
