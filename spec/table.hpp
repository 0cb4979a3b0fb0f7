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
inline constexpr std::size_t kMaxOperations = 64;

struct RefusalRow {
  Refusal refusal{};
  std::string_view word;
  std::string_view cause;
};

/// By default it is our own table. It does not own its rows.
struct Table {
  std::span<const Operation> operations = kOperations;
  std::span<const MessageKind> kinds = kMessageKinds;
  std::span<const HonestStep> honest_payment = kHonestPayment;
  /// Has a variant added or removed an operation or a message? Then our APDUs
  /// and our invariants are not meant for it.
  bool changed = false;
  std::span<const FieldRow> fields = kFields;
  std::span<const RefusalRow> refusals{};  ///< These are besides ours.
  /// The fields that a variant adds, as they are in a new purse.
  const ModelPurse<>* new_fields = nullptr;
  bool from_nothing = false;
  /// Has it fields, arguments or an issuer of its own? Then it is no variant of
  /// our specification, and only its safety can be judged.
  bool stands_alone = false;
  /// Are the engines to reckon with stolen cards? See spec/machines/thief.hpp.
  bool with_thief = false;

  /// Its choices are the protocol's statuses.
  [[nodiscard]] const FieldRow& status() const { return fields[1]; }
  /// The fields that a variant adds.
  [[nodiscard]] std::span<const FieldRow> own_fields() const {
    return fields.subspan(kFields.size());
  }

  /// A new purse, with the fields that a variant adds.
  template <class D>
  [[nodiscard]] ModelPurse<D> issued(const Purse<D>& plain) const {
    ModelPurse<D> purse = plain;
    if (new_fields == nullptr) return purse;
    for (const Keeper keeper : {Keeper::card, Keeper::issuer}) {
      const Own<>& first = new_fields->own(keeper);
      purse.own(keeper).words.assign(first.words.begin(), first.words.end());
      purse.own(keeper).sets.resize(first.sets.size());
    }
    return purse;
  }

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

  [[nodiscard]] bool is_taken_by(Performer by, Kind kind) const {
    for (const Operation& row : operations) {
      if (row.by == by && row.consumes == kind) return true;
    }
    return false;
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

  /// The steps that hand the message to the issuer, or to the purse `to`. Their
  /// own arguments are left for the caller to fill in.
  [[nodiscard]] std::vector<Step<>> deliveries(const Message<>& m,
                                               Native::Name to) const {
    std::vector<Step<>> steps;
    for (const Operation& row : operations) {
      if (is_blank(m) || row.consumes != m.kind) continue;
      Step<> step{.op = row.op, .actor = to, .payment = m.payment};
      if (row.by == Performer::issuer) {
        step.actor = m.kind == Kind::result ? m.name : m.payment.payer;
      }
      if (same(message_needed(step), m)) steps.push_back(step);
    }
    return steps;
  }

  /// The first of those steps, if there is any.
  [[nodiscard]] std::optional<Step<>> delivery(const Message<>& m,
                                               Native::Name to) const {
    const std::vector<Step<>> steps = deliveries(m, to);
    return steps.empty() ? std::nullopt : std::optional(steps.front());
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
