// The one walk over the invariants. The prover, the lockstep run and the
// explorer all go through it, and differ only in the points that they choose.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "spec/machines/intermediate.hpp"
#include "spec/properties/invariants.hpp"
#include "spec/statement.hpp"

namespace mondex::spec {

/// Where invariants are evaluated. The prover has one arbitrary point of each
/// sort, and a native engine has those that a world or a step mentions.
template <class D = Native>
struct Points {
  std::vector<Name<D>> names;
  std::vector<Payment<D>> payments;
  std::vector<std::pair<Name<D>, Payment<D>>> records;
  std::vector<Message<D>> messages;
  std::vector<Clear<D>> clears;
  std::vector<TwoPayments<D>> pairs;

  /// Keeps the memory, since the explorer does this in every state.
  void reset() {
    names.clear();
    payments.clear();
    records.clear();
    messages.clear();
    clears.clear();
    pairs.clear();
  }

  /// A repeated point is harmless, so only the last few are searched for it.
  void mention(const Payment<D>& p) {
    const auto recent = std::min<std::ptrdiff_t>(std::ssize(payments), 16);
    if (std::find(payments.end() - recent, payments.end(), p) ==
        payments.end()) {
      payments.push_back(p);
    }
  }

  void mention_record(const Name<D>& n, const Payment<D>& p) {
    records.emplace_back(n, p);
    mention(p);
  }

  void mention(const Message<D>& m) {
    messages.push_back(m);
    if (m.kind == Kind::result) records.emplace_back(m.name, m.payment);
    mention(m.payment);
  }

  /// The purse named n, with its payment and its log.
  void mention(const Name<D>& n, const Purse<D>& purse) {
    names.push_back(n);
    if (holds_payment(purse)) mention(purse.payment);
    for (const Payment<D>& p : mondex::records(purse.log)) mention_record(n, p);
  }

  /// Pairs each of these payments with each that has been mentioned, both ways.
  void pair_with(std::span<const Payment<D>> some) {
    for (const Payment<D>& a : some) {
      for (const Payment<D>& b : payments)
        pairs.insert(pairs.end(), {{a, b}, {b, a}});
    }
  }

  /// Pairs every two payments that have been mentioned.
  void pair_all() {
    pairs.clear();
    for (const Payment<D>& a : payments) {
      for (const Payment<D>& b : payments) pairs.push_back({a, b});
    }
  }

  /// The payments in the fields that a protocol has added to a purse.
  void mention_own(const Table& table, const ModelPurse<>& purse) {
    for (const FieldRow& field : table.own_fields()) {
      for (const Payment<>& p : payments_in(purse, field)) mention(p);
    }
  }
};

template <class D>
void concrete_invariants(const auto& world, const Points<D>& at, auto&& check) {
  for (const auto& [n, p] : at.records) record_invariants(world, n, p, check);
  for (const auto& p : at.payments)
    payment_invariants(facts_of(world, p), check);
  for (const auto& n : at.names) invariants_of_purse(world, n, check);
  for (const auto& m : at.messages) message_invariants(world, m, check);
  for (const auto& c : at.clears) clear_invariants(world, c, check);
}

/// `world` is a view of the intermediate machine.
template <class D>
void intermediate_invariants(const auto& world, const Points<D>& at,
                             auto&& check) {
  for (const auto& n : at.names) {
    intermediate::purse_invariants(world, n, check);
  }
  for (const auto& p : at.payments) {
    intermediate::payment_invariants(world, p, check);
  }
}

/// Every invariant of a concrete world, and of the intermediate world that it
/// stands for.
template <class D>
void for_each_invariant(const auto& world, const Points<D>& at,
                        auto&& check_concrete, auto&& check_intermediate) {
  concrete_invariants(world, at, check_concrete);
  intermediate_invariants(AsIntermediate(world), at, check_intermediate);
}

}  // namespace mondex::spec
