// The simple facts from which an invariant is built. None of them is claimed to
// be true: each is a question that can be asked of a payment, a purse, a record
// or a clear, in either domain.
#pragma once

#include "proofs/safety/clauses.hpp"
#include "proofs/safety/expression.hpp"
#include "proofs/symbolic/paths.hpp"
#include "spec/properties/every_invariant.hpp"
#include "spec/properties/recovery.hpp"
#include "spec/protocol.hpp"
#include "world/text/names.hpp"

namespace mondex::proofs {

/// Which atoms there are, besides the standard ones and the variant's hints.
struct Vocabulary {
  Conditions conditions;
  /// Adds atoms that few protocols need, and that make the search slower.
  bool rich = false;
};

inline constexpr std::array kStatuses = {Status::ea_from, Status::ea_to,
                                         Status::epr, Status::epv, Status::epa};

bool speaks_of_pairs(const auto& protocol) {
  return !protocol.properties.of_pairs.empty() ||
         !protocol.hints.of_pairs.empty();
}

/// Each function calls `add(truth, words...)` for the atoms of one family,
/// always in the same order. A word may be a function that makes it, so that
/// nothing is written out unless it is wanted.
template <class View, class D = spec::DomainOf<View>>
class Atoms {
 public:
  Atoms(const spec::Protocol<D>& protocol, const Vocabulary& vocabulary,
        const View& world)
      : protocol_(protocol), vocabulary_(vocabulary), world_(world) {}

  void of_payment(const Payment<D>& p, auto&& add) const {
    for (const auto& [kind, word, sender] : protocol_.table.kinds) {
      if (kind == Kind::result) continue;
      add(world_.sent(Message<D>{.kind = kind, .payment = p}), "its ", word,
          " was sent");
    }
    for (const spec::Party party : kParties) of_party(party, p, add);
    const auto in = spec::standing(spec::AsIntermediate(world_), p);
    add(in.debited(), "it is debited");
    add(in.awaited(), "it is awaited");
    const spec::Bool<D> open = world_.open(p);
    const spec::Bool<D> repaid = spec::repaid(world_, p);
    add(open, "it is open");
    add(repaid, "it has been repaid");
    add(any(open, repaid, p.value == 0), "it is accounted for");
    add(p.payer == p.payee, "its payer is its payee");
    for (const auto& hint : protocol_.hints.of_payments) {
      add(spec::holds(hint, world_, p), hint.name);
    }
    for (const Condition& each : vocabulary_.conditions.of_payments) {
      const auto& n = name_of(each.party, p);
      const spec::Bool<D> applies =
          any(!each.comparison.reads_the_purse(), world_.authentic(n));
      add(all(applies, each.comparison.holds(p, world_.purse(n))),
          [&] { return each.payment_words(); });
    }
    if (!vocabulary_.rich) return;
    add(p.value == 0, "its value is 0");
    for (const spec::Party party : kParties) compare_with_party(party, p, add);
  }

  /// The purse must be authentic.
  void of_purse(const Purse<D>& purse, auto&& add) const {
    using spec::wide;
    const Payment<D>& p = purse.payment;
    const Limits<D>& limits = purse.limits;
    for (const Status status : kStatuses) {
      add(purse.status == status, "it is in ", world::word(status));
    }
    for (const spec::Party party : kParties) {
      add(name_of(party, p) == purse.name, "it is its payment's ",
          world::word(party));
      add(seq_of(party, p) < purse.next_seq, "it has passed its payment's ",
          world::word(party), "'s number");
    }
    add(p.payer == p.payee, "its payment's payer is the payee");
    add(world_.asked(purse.name), "it was asked to make its payment");
    add(p.value <= purse.balance, "it has its payment's value");
    add(fits(p, purse, limits.max_balance),
        "it has room for its payment's value");
    add(purse.balance <= limits.max_balance,
        "its balance is within max-balance");
    add(purse.next_seq <= limits.max_seq, "its next number is within max-seq");
    add(purse.log.size < limits.log_capacity, "it has a free log slot");
    add(purse.log.size <= limits.log_capacity,
        "its log is within log-capacity");
    for (const auto& hint : protocol_.hints.of_purses) {
      add(spec::holds(hint, world_, purse), hint.name);
    }
    for (const Condition& each : vocabulary_.conditions.of_purses) {
      add(each.comparison.holds(p, purse), [&] { return each.purse_words(); });
    }
    if (!vocabulary_.rich) return;
    add(p == Payment<D>{}, "its payment is blank");
    add(p.value == 0, "its payment's value is 0");
    add(fits(p, purse, UINT64_MAX),
        "its balance and its payment's value fit in a word");
    add(purse.next_seq < limits.max_seq, "it has a number left");
    add(purse.log.size == 0, "its log is empty");
    add(purse.log.size < kLogSlots, "its log has fewer than 8 records");
    add(limits.log_capacity == 0, "its log-capacity is 0");
  }

  void of_record(const spec::Name<D>& n, const Payment<D>& p,
                 auto&& add) const {
    const spec::Bool<D> authentic = world_.authentic(n);
    add(authentic, "the name is authentic");
    add(all(authentic, spec::in_log(world_, n, p)),
        "the payment is in its log");
    add(world_.archived(n, p), "the payment is in its archive");
    add(world_.sent(spec::result(n, p)), "its result for the payment was sent");
    if (!vocabulary_.rich) return;
    for (const spec::Party party : kParties) {
      add(name_of(party, p) == n, "it is the payment's ", world::word(party));
    }
  }

  void of_clear(const spec::Clear<D>& c, auto&& add) const {
    add(world_.sent(c), "it was sent");
    add(spec::every_record(
            c.code,
            [&](const Payment<D>& p) { return world_.archived(c.name, p); }),
        "all its records are archived");
  }

  /// Such clauses are many, so only a protocol that speaks of two payments has
  /// them.
  void of_pair(const spec::TwoPayments<D>& two, auto&& add) const {
    const auto& [a, b] = two;
    one_of_pair("the first", a, add);
    one_of_pair("the second", b, add);
    add(a == b, "they are one payment");
    for (const spec::Party party : kParties) {
      add(all(name_of(party, a) == name_of(party, b),
              seq_of(party, a) == seq_of(party, b)),
          "they have the same ", world::word(party), " and its same number");
    }
    for (const auto& hint : protocol_.hints.of_pairs)
      add(spec::holds(hint, world_, two), hint.name);
  }

  /// Calls `visit(family, applies, ask)` for each point, where `ask(add)` goes
  /// through the atoms there.
  void for_each_point(const spec::Points<D>& at, auto&& visit) const {
    const spec::Bool<D> always = true;
    for (const Payment<D>& p : at.payments) {
      visit(Family::payment, always, [&](auto&& add) { of_payment(p, add); });
    }
    for (const spec::Name<D>& n : at.names) {
      visit(Family::purse, world_.authentic(n),
            [&](auto&& add) { of_purse(world_.purse(n), add); });
    }
    for (const auto& record : at.records) {
      visit(Family::record, always,
            [&](auto&& add) { of_record(record.first, record.second, add); });
    }
    for (const spec::Clear<D>& c : at.clears) {
      visit(Family::clear, always, [&](auto&& add) { of_clear(c, add); });
    }
    if (!speaks_of_pairs(protocol_)) return;
    for (const spec::TwoPayments<D>& two : at.pairs) {
      visit(Family::pair, always, [&](auto&& add) { of_pair(two, add); });
    }
  }

 private:
  static constexpr std::array kParties = {spec::Party::payer,
                                          spec::Party::payee};

  static spec::Bool<D> fits(const Payment<D>& p, const Purse<D>& purse,
                            const typename D::Value& limit) {
    using spec::wide;
    return wide(purse.balance) + wide(p.value) <= wide(limit);
  }

  void of_party(spec::Party party, const Payment<D>& p, auto&& add) const {
    const auto& n = name_of(party, p);
    const auto& purse = world_.purse(n);
    const spec::Bool<D> authentic = world_.authentic(n);
    const std::string_view who = world::word(party);
    add(authentic, "its ", who, " is authentic");
    add(all(authentic, seq_of(party, p) < purse.next_seq), "its ", who,
        " has passed its number");
    add(spec::logged(world_, n, p), "its ", who, " has logged it");
    for (const Status status : kStatuses) {
      add(all(authentic, spec::waits_on(purse, status, p)), "its ", who,
          " holds it in ", world::word(status));
    }
  }

  void one_of_pair(const char* which, const Payment<D>& p, auto&& add) const {
    for (const auto& [kind, word, sender] : protocol_.table.kinds) {
      if (kind == Kind::result) continue;
      add(world_.sent(Message<D>{.kind = kind, .payment = p}), which, "'s ",
          word, " was sent");
    }
    for (const Status status : {Status::epr, Status::epv, Status::epa}) {
      const auto& n = status == Status::epv ? p.payee : p.payer;
      add(all(world_.authentic(n), spec::waits_on(world_.purse(n), status, p)),
          which, " is held in ", world::word(status));
    }
  }

  /// Compares the like fields of a payment, a party and the payment it holds.
  void compare_with_party(spec::Party party, const Payment<D>& p,
                          auto&& add) const {
    const auto& n = name_of(party, p);
    const auto& purse = world_.purse(n);
    const auto fact = [&](const spec::Bool<D>& truth, const char* words) {
      add(all(world_.authentic(n), truth), "its ", world::word(party), words);
    };
    const auto& number = seq_of(party, p);
    fact(number == purse.next_seq, "'s next number is its number");
    fact(number < seq_of(party, purse.payment),
         " holds a payment with a later number");
    fact(number == seq_of(party, purse.payment),
         " holds a payment with its number");
    fact(spec::idle(purse), " is idle");
    fact(spec::in_log(world_, n, p), " has it in its log");
    const auto first = spec::place_in(purse.log, p);
    using spec::any_record;
    fact(any_record(purse.log,
                    [&](const auto& i, const Payment<D>& q) {
                      return all(q == p, i != first);
                    }),
         " has it twice in its log");
  }

  const spec::Protocol<D>& protocol_;
  const Vocabulary& vocabulary_;
  const View& world_;
};

}  // namespace mondex::proofs
