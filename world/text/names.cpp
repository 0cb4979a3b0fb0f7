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
    case Barrier::wrong_account:
      return {"wrong-account",
              "the issuer takes a message at its payer's account"};
  }
  return {};
}

Reason reason(const spec::Effect<>& effect, const spec::Table& table) {
  for (const spec::RefusalRow& row : table.refusals) {
    if (row.refusal == effect.refusal) return {row.word, row.cause};
  }
  return effect.barrier == Barrier::none ? reason(effect.refusal)
                                         : reason(effect.barrier);
}

}  // namespace

std::string_view word(Status status) {
  const auto number = static_cast<std::size_t>(status);
  return number < spec::kStatusWords.size() ? spec::kStatusWords.at(number)
                                            : kInvalid;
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

std::string_view refusal_word(const spec::Effect<>& effect,
                              const spec::Table& table) {
  const std::string_view name = reason(effect, table).word;
  return name == kInvalid ? "unnamed" : name;
}

std::string_view refusal_cause(const spec::Effect<>& effect,
                               const spec::Table& table) {
  return reason(effect, table).cause;
}

}  // namespace mondex::world
