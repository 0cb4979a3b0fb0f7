// A protocol's operations and messages as a value. The engines take one, so
// that they serve a variant with other operations as they serve ours.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "spec/operations.hpp"

namespace mondex::spec {

/// One step of a payment in which nothing goes wrong.
struct HonestStep {
  Party party{};
  Op op{};
};

inline constexpr std::array kHonestPayment = std::to_array<HonestStep>({
    {Party::payer, Op::start_from},
    {Party::payee, Op::start_to},
    {Party::payer, Op::req},
    {Party::payee, Op::val},
    {Party::payer, Op::ack},
});

/// An engine counts operations in an array of this size.
inline constexpr std::size_t kMaxOperations = 32;

/// By default it is our own table. It does not own its rows.
struct Table {
  std::span<const Operation> operations = kOperations;
  std::span<const MessageKind> kinds = kMessageKinds;
  std::span<const HonestStep> honest_payment = kHonestPayment;
  /// Has a variant added or removed an operation or a message? Then our APDUs
  /// and our invariants are not meant for it.
  bool changed = false;

  /// A variant may have removed one of our operations.
  [[nodiscard]] bool has(Op op) const { return find(op) != nullptr; }

  /// One of our operations keeps its row when it is removed, so that a scenario
  /// that names it can still be read and written.
  const Operation& operator[](Op op) const {
    return is_ours(op) ? kOperations[number_of(op)] : *find(op);
  }

  /// The operations of a purse that take such arguments.
  [[nodiscard]] std::vector<Op> taking(Takes takes) const {
    std::vector<Op> found;
    for (const Operation& row : operations) {
      if (row.by == Performer::purse && row.takes == takes) {
        found.push_back(row.op);
      }
    }
    return found;
  }

  /// Returns null for a kind that a faulty purse has made up.
  [[nodiscard]] const MessageKind* find(Kind kind) const {
    for (const MessageKind& row : kinds) {
      if (row.kind == kind) return &row;
    }
    return nullptr;
  }

  /// The Message that a step takes from the ether, or a blank one.
  template <class D>
  [[nodiscard]] Message<D> message_needed(const Step<D>& step) const {
    const Kind kind = (*this)[step.op].consumes;
    if (kind == Kind::none) return {};
    if (kind == Kind::result) return result(step.actor, step.payment);
    return {.kind = kind, .payment = step.payment};
  }

  /// The step that hands a result to the issuer, or any other message to the
  /// purse `to`. There is none if no operation consumes the message.
  [[nodiscard]] std::optional<Step<>> delivery(const Message<>& m,
                                               Native::Name to) const {
    for (const Operation& row : operations) {
      if (row.takes != Takes::payment || row.consumes != m.kind) continue;
      const Step<> step{.op = row.op,
                        .actor = m.kind == Kind::result ? m.name : to,
                        .payment = m.payment};
      if (same(message_needed(step), m)) return step;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::optional<Step<>> delivery(const Clear<>& c,
                                               Native::Name to) const {
    for (const Operation& row : operations) {
      if (row.takes != Takes::clear) continue;
      return Step<>{.op = row.op, .actor = to, .clear = c};
    }
    return std::nullopt;
  }

  /// What an honest terminal sends at this point of the payment p.
  [[nodiscard]] Step<> step_for(HonestStep honest, const Payment<>& p) const {
    Step<> step{honest.op, name_of(honest.party, p)};
    const Takes takes = (*this)[honest.op].takes;
    if (takes == Takes::start) step.start = start_for(honest.party, p);
    if (takes == Takes::payment) step.payment = p;
    return step;
  }

 private:
  [[nodiscard]] const Operation* find(Op op) const {
    for (const Operation& row : operations) {
      if (row.op == op) return &row;
    }
    return nullptr;
  }
};

}  // namespace mondex::spec
