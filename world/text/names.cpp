#include "world/text/names.hpp"

namespace mondex::world {
namespace {

using spec::Barrier;

struct Reason {
  std::string_view word;
  std::string_view cause;
};

Reason reason(Refusal refusal) {
  switch (refusal) {
    case Refusal::none: return {};
#define MONDEX_CASE(name, number, status_word, word, cause) \
  case Refusal::name: return {(word), (cause)};
      MONDEX_REFUSALS(MONDEX_CASE)
#undef MONDEX_CASE
  }
  return {kInvalid, "the purse gave no known reason"};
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
    case Barrier::no_such_operation:
      return {"no-such-operation", "this protocol has no such operation"};
  }
  return {};
}

Reason reason(const spec::Effect<>& effect) {
  return effect.barrier == Barrier::none ? reason(effect.refusal)
                                         : reason(effect.barrier);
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
  return kInvalid;
}

std::string_view word(spec::Party party) {
  switch (party) {
    case spec::Party::payer: return "payer";
    case spec::Party::payee: return "payee";
  }
  return kInvalid;
}

std::string_view word(spec::intermediate::Op op) {
  using enum spec::intermediate::Op;
  switch (op) {
    case start_from: return "startFrom";
    case start_to: return "startTo";
    case req: return "req";
    case val: return "val";
    case ack: return "ack";
    case abort: return "abort";
    case nothing: return "nothing";
  }
  return kInvalid;
}

std::string_view word(spec::abstract::Op op) {
  using enum spec::abstract::Op;
  switch (op) {
    case transfer_left: return "TransferLeft";
    case transfer_right: return "TransferRight";
    case abort: return "Abort";
    case no_op: return "NoOp";
  }
  return kInvalid;
}

std::string_view word(Refusal refusal) { return reason(refusal).word; }
std::string_view word(Barrier barrier) { return reason(barrier).word; }
std::string_view cause(Refusal refusal) { return reason(refusal).cause; }

std::string_view refusal_word(const spec::Effect<>& effect) {
  const std::string_view name = reason(effect).word;
  return name == kInvalid ? "unnamed" : name;
}

std::string_view refusal_cause(const spec::Effect<>& effect) {
  return reason(effect).cause;
}

}  // namespace mondex::world
