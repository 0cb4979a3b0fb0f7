#include "world/text/names.hpp"

#include <fmt/core.h>

#include <array>
#include <utility>

namespace mondex::world {
namespace {

using spec::Barrier;
using spec::Op;

struct Reason {
  std::string_view word;
  std::string_view cause;
};

Reason reason(Refusal refusal) {
  switch (refusal) {
    case Refusal::none: return {};
    case Refusal::own_name: return {"own-name", "a purse cannot pay itself"};
    case Refusal::seq_exhausted:
      return {"seq-exhausted", "the sequence number would pass max-seq"};
    case Refusal::log_full: return {"log-full", "no log slot would be free"};
    case Refusal::insufficient_funds:
      return {"insufficient-funds", "the value is above the balance"};
    case Refusal::balance_limit:
      return {"balance-limit", "the balance would pass max-balance"};
    case Refusal::unexpected:
      return {"unexpected", "the purse does not expect this message"};
    case Refusal::wrong_payment:
      return {"wrong-payment", "it is not the payment under way"};
    case Refusal::no_such_record:
      return {"no-such-record", "the log has no such record"};
    case Refusal::wrong_name:
      return {"wrong-name", "the clear is for another purse"};
    case Refusal::waiting:
      return {"waiting", "the purse is waiting on a payment"};
    case Refusal::log_empty: return {"log-empty", "the log is empty"};
    case Refusal::wrong_code:
      return {"wrong-code", "the code is not that of the log's records"};
    case Refusal::not_waiting:
      return {"not-waiting", "there is nothing to resend"};
  }
  return {"unnamed", "the purse gave no known reason"};
}

Reason reason(Barrier barrier) {
  switch (barrier) {
    case Barrier::none: break;
    case Barrier::stranger:
      return {"stranger", "no authentic purse has this name"};
    case Barrier::forged: return {"forged", "nobody sent this message"};
    case Barrier::lost: return {"lost", "this message has been lost"};
    case Barrier::record_count:
      return {"record-count", "a clear names 1 to log-capacity records"};
    case Barrier::not_archived:
      return {"not-archived", "a record is not in the archive"};
  }
  return {};
}

Reason reason(const spec::Effect<>& effect) {
  return effect.barrier == Barrier::none ? reason(effect.refusal)
                                         : reason(effect.barrier);
}

template <class E, class... Words>
std::string_view pick(E value, Words... words) {
  const std::array<std::string_view, sizeof...(Words)> list{words...};
  const auto index = static_cast<std::size_t>(value);
  return index < list.size() ? list.at(index) : "invalid";
}

}  // namespace

std::string_view word(Status status) {
  switch (status) {
    case Status::ea_from: return "eaFrom";
    case Status::ea_to: return "eaTo";
    case Status::epr: return "epr";
    case Status::epv: return "epv";
    case Status::epa: return "epa";
  }
  return "invalid";
}

std::string_view word(Kind kind) {
  return pick(kind, "nothing", "req", "val", "ack", "result");
}

std::string_view word(Op op) {
  return pick(op, "startFrom", "startTo", "req", "val", "ack", "abort",
              "increase", "read", "clear", "resend", "archive", "authorise",
              "lose");
}

std::string_view word(spec::intermediate::Op op) {
  return pick(op, "startFrom", "startTo", "req", "val", "ack", "abort",
              "nothing");
}

std::string_view word(spec::abstract::Op op) {
  return pick(op, "TransferLeft", "TransferRight", "Abort", "NoOp");
}

std::string_view word(Refusal refusal) { return reason(refusal).word; }
std::string_view word(Barrier barrier) { return reason(barrier).word; }
std::string_view cause(Refusal refusal) { return reason(refusal).cause; }

std::string_view refusal_word(const spec::Effect<>& effect) {
  return reason(effect).word;
}

std::string_view refusal_cause(const spec::Effect<>& effect) {
  return reason(effect).cause;
}

std::string stock_name(std::uint64_t number) {
  static constexpr std::array kNames = {
      "alice", "bob",  "carol", "dave", "erin", "frank", "grace",  "heidi",
      "ivan",  "judy", "ken",   "lena", "mike", "nina",  "oliver", "peggy"};
  if (number >= 1 && number <= kNames.size()) return kNames.at(number - 1);
  return fmt::format("purse{}", number);
}

Cast Cast::stock(std::uint64_t count) {
  Cast cast;
  for (std::uint64_t n = 1; n <= count; ++n) cast.add(n, stock_name(n));
  return cast;
}

void Cast::add(std::uint64_t name, std::string label) {
  labels_.emplace(name, std::move(label));
}

std::string Cast::text(std::uint64_t name) const {
  const auto found = labels_.find(name);
  return found == labels_.end() ? std::to_string(name) : found->second;
}

std::string Cast::text(const Payment<>& p) const {
  return fmt::format("{}>{}:{}@{},{}", text(p.payer), text(p.payee), p.value,
                     p.payer_seq, p.payee_seq);
}

std::string Cast::text(const Log<>& log) const {
  std::string list;
  for (const Payment<>& p : records(log)) {
    list += (list.empty() ? "" : " ") + text(p);
  }
  return list;
}

std::string Cast::text(const Message<>& m) const {
  if (m.kind == Kind::none) return "nothing";
  const std::string owner = m.kind == Kind::result ? text(m.name) + " " : "";
  return fmt::format("{} {}{}", word(m.kind), owner, text(m.payment));
}

std::string Cast::text(const spec::Clear<>& clear) const {
  return fmt::format("clear {} {}", text(clear.name), text(clear.code));
}

std::string Cast::text(const Purse<>& purse) const {
  const bool blank = purse.payment == Payment<>{};
  return fmt::format("balance {}, {}{}, next {}, log [{}]", purse.balance,
                     word(purse.status), blank ? "" : " " + text(purse.payment),
                     purse.next_seq, text(purse.log));
}

std::string Cast::text(const spec::Step<>& step) const {
  const std::string actor = text(step.actor);
  std::string head = fmt::format("{} {}", actor, word(step.op));
  switch (step.op) {
    case Op::start_from:
    case Op::start_to:
      return fmt::format("{} {} {} {}", head, text(step.start.other),
                         step.start.value, step.start.seq);
    case Op::req:
    case Op::val:
    case Op::ack: return head + " " + text(step.payment);
    case Op::increase:
    case Op::read: return fmt::format("{} {}", head, step.number);
    case Op::clear:
      if (step.clear.name != step.actor) return actor + " " + text(step.clear);
      return head + " " + text(step.clear.code);
    case Op::archive:
      return fmt::format("issuer archive {} {}", actor, text(step.payment));
    case Op::authorise:
      return fmt::format("issuer authorise {} {}", actor,
                         text(step.clear.code));
    case Op::lose:
      return "lose " +
             (spec::is_blank(step.lost) ? text(step.clear) : text(step.lost));
    case Op::abort:
    case Op::resend: break;
  }
  return head;
}

std::string text(const Limits<>& limits) {
  return fmt::format("max-balance {} max-seq {} log-capacity {}",
                     limits.max_balance, limits.max_seq, limits.log_capacity);
}

}  // namespace mondex::world
