#include "world/card/apdus.hpp"

#include <fmt/format.h>

#include "spec/machines/concrete.hpp"
#include "world/text/names.hpp"

namespace mondex::world {
namespace {

using spec::Effect;
using spec::Step;
using spec::Takes;

std::string_view meaning(Sw status) {
  switch (status) {
    case Sw::ok: return "ok";
    case Sw::write_failed: return "the card could not write its storage";
    case Sw::wrong_length: return "the command has the wrong length";
    case Sw::bad_mac: return "the message is not authentic";
    case Sw::bad_field:
      return "a field has a value that the card does not take";
    case Sw::no_such_application: return "the card has no such application";
    case Sw::wrong_parameters: return "P1 or P2 is wrong";
    case Sw::wrong_instruction: return "the card has no such instruction";
    case Sw::wrong_class: return "the card has no such class";
    case Sw::stale_permit: return "the permit is for another sequence number";
    case Sw::read_failed: return "the card could not read its storage";
    case Sw::damaged:
      return "the card's storage is blank, or damaged in both slots";
    case Sw::newer_storage: return "the card's storage has a newer format";
    case Sw::already_issued: return "the card has been issued already";
    case Sw::not_met: return "the card has not met the other party";
    case Sw::peer_blocked: return "the other party is blocked";
    case Sw::peer_expired: return "the other party has expired";
    case Sw::no_list:
      return "the card has no block list; any card or the issuer can give it "
             "one";
    case Sw::old_list: return "the card has a block list that is as new";
    case Sw::wrong_le: break;
  }
  const bool le =
      Sw{static_cast<std::uint16_t>(static_cast<int>(status) & 0xFF00)} ==
      Sw::wrong_le;
  return le ? "Le is too small for the reply" : "not a Mondex status word";
}

}  // namespace

Apdu command_for(const Step<>& step, const Purse<>& to, const Mac& mac) {
  const spec::Table table;
  const spec::Operation& row = table[step.op];
  if (instruction_of(row.ins).purpose == Purpose::increase) {
    return increase_command(to.name, to.next_seq, step.number, mac);
  }
  Apdu data;
  switch (row.takes) {
    case Takes::start: return start_command(row.ins, step.start);
    case Takes::clear:
      return clear_command(step.clear.name, step.clear.code, mac);
    case Takes::amount:
    case Takes::index: data.put(step.number); break;
    case Takes::payment: seal(table.message_needed(step), mac, data); break;
    case Takes::nothing:
    case Takes::records:
    case Takes::message: break;
  }
  return make_command(row.ins, data.bytes());
}

Apdu response_for(const Effect<>& effect, const Mac& mac) {
  Apdu response;
  if (!spec::is_blank(effect.sent)) seal(effect.sent, mac, response);
  response.put(static_cast<std::uint16_t>(status_word(effect.refusal)));
  return response;
}

Apdu enquiry_for(std::uint64_t scheme, const Purse<>& purse,
                 std::uint8_t mark) {
  Apdu response;
  put_enquiry(response, scheme, purse, mark);
  response.put(static_cast<std::uint16_t>(Sw::ok));
  return response;
}

CardState state_in(Bytes slot) {
  Reader in = body_of(slot);
  CardState state{in.u64()};
  (void)get_summary(in, state.scheme, state.purse);
  for (Payment<>& record : state.purse.log.records.items) record = in.payment();
  return state;
}

std::optional<Refusal> refusal_in(Sw status) {
  for (const Refusal refusal : every<Refusal>()) {
    if (status_word(refusal) == status) return refusal;
  }
  return std::nullopt;
}

std::string describe(Sw status) {
  const auto code = static_cast<unsigned>(status);
  if (const auto refusal = refusal_in(status)) {
    return fmt::format("{:04X} ({}): {}", code, word(*refusal),
                       cause(*refusal));
  }
  return fmt::format("{:04X}: {}", code, meaning(status));
}

}  // namespace mondex::world
