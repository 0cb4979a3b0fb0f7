#include "purse/card.hpp"

#include <new>

namespace mondex {
namespace {

/// Is this still the answer to an enquiry with no mark? It is not inlined, so
/// that its buffer is never on the stack beside a slot.
[[gnu::noinline]] bool is_current(const Apdu& enquiry, const CardState& state) {
  Apdu now;
  put_enquiry(now, state.scheme, state.purse, 0);
  return same_bytes(now.data, enquiry.data);
}

}  // namespace

struct Card::Command : ShortApdu {
  /// The purse is the card's only application, so it is always selected.
  [[nodiscard]] Sw select() const {
    if (p1 != 4 || !same_bytes(data, kAid)) return Sw::no_such_application;
    return p2 == 0x00 || p2 == 0x0C ? Sw::ok : Sw::wrong_parameters;
  }

  [[nodiscard]] Sw check(const Instruction& shape, const Mac& mac) const {
    if (p1 != 0 || (p2 != 0 && shape.ins != Ins::enquire))
      return Sw::wrong_parameters;
    if (data.size() != shape.data_size) return Sw::wrong_length;
    if (le != 0 && le < shape.reply_size) {
      return static_cast<Sw>(static_cast<int>(Sw::wrong_le) + shape.reply_size);
    }
    if (!shape.is_protected()) return Sw::ok;
    if (!is_sealed(data, shape.purpose, mac)) return Sw::bad_mac;
    return data[0] == kWireVersion ? Sw::ok : Sw::bad_field;
  }
};

Sw Card::issue(std::uint64_t scheme, Native::Name name, Native::Value balance,
               const Limits<>& limits) {
  if (balance > limits.max_balance || limits.log_capacity < 1 ||
      limits.log_capacity > kLogSlots) {
    return Sw::bad_field;
  }
  const Sw found = power_up();
  if (found != Sw::damaged) return found == Sw::ok ? Sw::already_issued : found;

  // The purse is made in place, since the stack has no room for a second purse.
  new (&state_) CardState{0, scheme, new_purse(name, balance, limits)};
  return store_.save(state_);
}

MONDEX_OUT_OF_LINE Sw Card::power_up() {
  const Sw loaded = store_.load(state_);
  ready_ = loaded == Sw::ok;
  return loaded;
}

Apdu Card::transmit(Bytes command) {
  Apdu response;
  const Sw status = dispatch(command, response);
  response.put(static_cast<std::uint16_t>(status));
  return response;
}

Sw Card::dispatch(Bytes bytes, Apdu& response) {
  Command command;
  if (!command.parse(bytes)) return Sw::wrong_length;
  if (command.cla == Command::kIsoCla) {
    return command.ins == Command::kSelect ? command.select()
                                           : Sw::wrong_instruction;
  }
  if (command.cla != kCla) return Sw::wrong_class;
  const Instruction shape = instruction_of(Ins{command.ins});
  if (shape.ins == Ins{}) return Sw::wrong_instruction;

  Sw status = ready_ ? Sw::ok : power_up();
  if (status == Sw::ok) status = command.check(shape, mac_);
  return status == Sw::ok ? execute(command, response) : status;
}

Sw Card::execute(const Command& command, Apdu& response) {
  const Ins ins{command.ins};
  if (ins == Ins::increase) {
    const Sw permitted = check_permit(command);
    if (permitted != Sw::ok) return permitted;
  }
  put_enquiry(response, state_.scheme, state_.purse, command.p2);
  if (ins == Ins::enquire) return Sw::ok;

  // The response now holds the purse's summary, and so shows whether the rule
  // changes it. The stack has no room for another copy.
  const Reply<> reply = run_rule_(*this, state_.purse, command);
  const bool changed = !is_current(response, state_) || records_changed_;
  response.size = 0;
  // Anyone can send an abort, so one that changes nothing must not wear out the
  // storage.
  if (changed) {
    const Sw saved = store_.save(state_);
    if (saved != Sw::ok) {
      ready_ = false;
      return saved;
    }
  }
  if (reply.message.kind != Kind::none) seal(reply.message, mac_, response);
  return status_word(reply.refusal);
}

// A variant may change a record and nothing else, which no summary would show.
Reply<> Card::run_given_rule(Card& card, Purse<>& purse,
                             const Command& command) {
  const auto before = purse.log.records.items;
  const Reply<> reply = run_instruction(*card.rules_, purse, Ins{command.ins},
                                        command.data, card.mac_);
  card.records_changed_ = purse.log.records.items != before;
  return reply;
}

// A real rule that changes a record also changes the status or the log's size.
// Inlining the rules leaves no virtual call, and so no table of them.
[[gnu::flatten]] Reply<> Card::run_real_rule(Card& card, Purse<>& purse,
                                             const Command& command) {
  return run_instruction(RealRules<>{}, purse, Ins{command.ins}, command.data,
                         card.mac_);
}

// Without a permit, one APDU could use up every number and so freeze the money.
// The permit names the current number, so it works once.
Sw Card::check_permit(const Command& permit) const {
  Reader body = body_of(permit.data);
  if (body.u64() != state_.purse.name) return status_word(Refusal::wrong_name);
  return body.u32() == state_.purse.next_seq ? Sw::ok : Sw::stale_permit;
}

}  // namespace mondex
