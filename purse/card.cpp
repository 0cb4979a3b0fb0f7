#include "purse/card.hpp"

namespace mondex {
namespace {

constexpr std::uint8_t kIsoCla = 0x00;
constexpr std::uint8_t kSelect = 0xA4;

/// This is not inlined, so that its copy of a purse is never on the stack
/// beside a slot.
[[gnu::noinline]] void make_new(CardState& state, std::uint64_t scheme,
                                Native::Name name, Native::Value balance,
                                const Limits<>& limits) {
  state = {0, scheme, new_purse(name, balance, limits)};
}

// A rule that changes a record also changes the status or the size of the log,
// so the summary shows every change.
[[gnu::noinline]] bool has_summary(const CardState& state, Bytes summary) {
  Apdu now;
  put_summary(now, state.scheme, state.purse);
  return same_bytes(now.bytes(), summary);
}

}  // namespace

/// A short APDU of any of ISO 7816-4's four cases.
struct Card::Command {
  std::uint8_t cla = 0;
  std::uint8_t ins = 0;
  std::uint8_t p1 = 0;
  std::uint8_t p2 = 0;
  Bytes data;
  std::uint8_t le = 0;  ///< 0 for any length

  /// Returns false if the lengths do not add up.
  bool parse(Bytes bytes) {
    Reader in(bytes);
    *this = {in.u8(), in.u8(), in.u8(), in.u8()};
    std::size_t size = 4;
    if (bytes.size() > 5) {
      const std::uint8_t lc = in.u8();
      if (lc == 0) return false;
      data = in.take(lc);
      size += 1U + lc;
    }
    le = in.u8();
    return bytes.size() == size || bytes.size() == size + 1;
  }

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

  make_new(state_, scheme, name, balance, limits);
  return store_.save(state_);
}

Sw Card::power_up() {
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
  if (command.cla == kIsoCla) {
    return command.ins == kSelect ? command.select() : Sw::wrong_instruction;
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
  if (ins == Ins::enquire) {
    put_enquiry(response, state_.scheme, state_.purse, command.p2);
    return Sw::ok;
  }
  const Sw permitted = instruction_of(ins).purpose == Purpose::increase
                           ? check_permit(command.data)
                           : Sw::ok;
  if (permitted != Sw::ok) return permitted;

  // The response is still empty, and the stack has no room for another buffer.
  put_summary(response, state_.scheme, state_.purse);
  const Reply<> reply = run_rule(ins, command.data);
  const bool changed = !has_summary(state_, response.bytes());
  response.size = 0;
  // Anyone can send an abort, so one that changes nothing must not wear out the
  // storage.
  if (changed) {
    const Sw saved = store_.save(state_);
    ready_ = saved == Sw::ok;
    if (!ready_) return saved;
  }
  if (reply.message.kind != Kind::none) seal(reply.message, mac_, response);
  return status_word(reply.refusal);
}

Reply<> Card::run_rule(Ins ins, Bytes data) {
  return run_instruction(rules_, state_.purse, ins, data, mac_);
}

// Without a permit, one APDU could use up every number and so freeze the money.
// The permit names the current number, so it works once.
Sw Card::check_permit(Bytes permit) const {
  Reader body = body_of(permit);
  if (body.u64() != state_.purse.name) return status_word(Refusal::wrong_name);
  return body.u32() == state_.purse.next_seq ? Sw::ok : Sw::stale_permit;
}

}  // namespace mondex
