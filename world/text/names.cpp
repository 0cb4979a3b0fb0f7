#include "world/text/names.hpp"

#include <array>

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

}  // namespace mondex::world
