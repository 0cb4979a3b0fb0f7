// The operations of the protocol, one row each. Every engine, parser and
// printer follows these rows, through the Table of table.hpp.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "purse/instructions.hpp"
#include "spec/fields.hpp"

namespace mondex::spec {

enum class Op : std::uint8_t {
  start_from,
  start_to,
  req,
  val,
  ack,
  abort,
  increase,
  read,
  clear,
  resend,
  archive,
  authorise,
  lose,
  first_added,  ///< A variant's own operations are numbered from here.
};

enum class Performer : std::uint8_t { purse, issuer, terminal };

/// Which fields of a Step an operation reads, besides its actor and
/// `arguments`.
enum class Takes : std::uint8_t {
  nothing,
  start,    ///< `start`, which anyone can make up
  amount,   ///< `number`, as a count of sequence numbers
  index,    ///< `number`, as a place in the log
  payment,  ///< `payment`, from the message that it consumes, or else made up
  clear,    ///< `clear`, as the issuer sent it
  records,  ///< `clear.code`, as a set of archived records
  message,  ///< `lost` or `clear`, as any message in the ether
};

/// Does the effect of an operation begin with the protocol's "abort"?
enum class First : std::uint8_t { nothing, abort };

struct Operation {
  Op op{};
  std::string_view word;
  Performer by{};
  Takes takes{};
  Kind consumes{};
  First first{};
  Ins ins{};  ///< An operation that no card runs has 0.
  /// A protocol's own arguments, which anyone can make up.
  std::span<const FieldRow> arguments{};
};

// clang-format off
inline constexpr std::array kOperations = [] {
  using enum Performer;
  return std::to_array<Operation>({
    {Op::start_from, "startFrom", purse,    Takes::start,   Kind::none,   First::abort,   Ins::start_from},
    {Op::start_to,   "startTo",   purse,    Takes::start,   Kind::none,   First::abort,   Ins::start_to},
    {Op::req,        "req",       purse,    Takes::payment, Kind::req,    First::nothing, Ins::req},
    {Op::val,        "val",       purse,    Takes::payment, Kind::val,    First::nothing, Ins::val},
    {Op::ack,        "ack",       purse,    Takes::payment, Kind::ack,    First::nothing, Ins::ack},
    {Op::abort,      "abort",     purse,    Takes::nothing, Kind::none,   First::abort,   Ins::abort},
    {Op::increase,   "increase",  purse,    Takes::amount,  Kind::none,   First::nothing, Ins::increase},
    {Op::read,       "read",      purse,    Takes::index,   Kind::none,   First::abort,   Ins::read},
    {Op::clear,      "clear",     purse,    Takes::clear,   Kind::none,   First::abort,   Ins::clear},
    {Op::resend,     "resend",    purse,    Takes::nothing, Kind::none,   First::nothing, Ins::resend},
    {Op::archive,    "archive",   issuer,   Takes::payment, Kind::result},
    {Op::authorise,  "authorise", issuer,   Takes::records},
    // PRG-126 lets any step hide messages. Here that is the step, then these.
    {Op::lose,       "lose",      terminal, Takes::message},
  });
}();
// clang-format on

constexpr std::size_t number_of(Op op) { return static_cast<std::size_t>(op); }
constexpr bool is_ours(Op op) { return op < Op::first_added; }

constexpr bool is_well_formed(const Operation& row) {
  const Instruction on_card = instruction_of(row.ins);
  const bool card_agrees =
      on_card.ins != Ins{} && (row.takes != Takes::payment ||
                               on_card.purpose == purpose_of(row.consumes));
  return kOperations.at(number_of(row.op)).word == row.word &&
         (row.by != Performer::purse || card_agrees);
}

static_assert(kOperations.size() == number_of(Op::first_added),
              "every Op needs a row");
static_assert(
    [] {
      bool well_formed = true;
      for (const Operation& row : kOperations)
        well_formed &= is_well_formed(row);
      return well_formed;
    }(),
    "rows go in the order of Op, and a purse's need a row in kInstructions");

/// An operation with its arguments. Those that it does not take stay blank.
template <class D = Native>
struct Step {
  Op op = Op::abort;
  /// The purse that gets the step, or whose records the issuer handles.
  Name<D> actor{};
  Start<D> start{};
  Payment<D> payment{};
  typename D::Seq number{};
  Clear<D> clear{};
  Message<D> lost{};
  Words<D> arguments{};
};

/// Gives a step to the purse's rule for it, wherever its message came from.
template <class D>
Reply<D> call(const Rules<D>& rules, Purse<D>& purse, const Step<D>& step) {
  switch (step.op) {
    case Op::start_from: return rules.start_from(purse, step.start);
    case Op::start_to: return rules.start_to(purse, step.start);
    case Op::req: return rules.req(purse, step.payment);
    case Op::val: return rules.val(purse, step.payment);
    case Op::ack: return rules.ack(purse, step.payment);
    case Op::abort: return rules.abort(purse);
    case Op::increase: return rules.increase(purse, step.number);
    case Op::read: return rules.read(purse, step.number);
    case Op::clear:
      return rules.clear(purse, step.clear.name, SetCode<D>(step.clear.code));
    case Op::resend: return rules.resend(purse);
    case Op::archive:
    case Op::authorise:
    case Op::lose:
    case Op::first_added: break;
  }
  return {};
}

}  // namespace mondex::spec
