#include "purse/commands.hpp"

namespace mondex {
namespace {

constexpr std::uint8_t kAnyLength = 0;

Apdu command(std::array<std::uint8_t, 4> header, Bytes data, bool has_reply) {
  Apdu out;
  out.put(header);
  if (!data.empty()) out.put(static_cast<std::uint8_t>(data.size()));
  out.put(data);
  if (has_reply) out.put(kAnyLength);
  return out;
}

}  // namespace

Apdu make_command(Ins ins, Bytes data, std::uint8_t p2) {
  return command({kCla, static_cast<std::uint8_t>(ins), 0, p2}, data,
                 instruction_of(ins).reply_size != 0);
}

Apdu start_command(Ins ins, const Start<>& start) {
  Apdu data;
  data.put(start.other);
  data.put(start.value);
  data.put(start.seq);
  return make_command(ins, data.bytes());
}

Apdu select_command() { return command({0x00, 0xA4, 0x04, 0x0C}, kAid, false); }

Apdu enquire_command(std::uint8_t mark) {
  return make_command(Ins::enquire, {}, mark);
}

Apdu start_from_command(const Start<>& start) {
  return start_command(Ins::start_from, start);
}

Apdu start_to_command(const Start<>& start) {
  return start_command(Ins::start_to, start);
}

Apdu abort_command() { return make_command(Ins::abort); }
Apdu resend_command() { return make_command(Ins::resend); }

Apdu read_command(Native::Count index) {
  Apdu data;
  data.put(index);
  return make_command(Ins::read, data.bytes());
}

Apdu relay_command(Bytes message) {
  const Purpose purpose = purpose_of(message_in(message).kind);
  for (const Instruction& each : kInstructions) {
    if (each.is_protected() && each.purpose == purpose) {
      return make_command(each.ins, message);
    }
  }
  // Any card refuses what is no ack, and changes nothing.
  return make_command(Ins::ack, message);
}

Apdu clear_command(Native::Name name, const Log<>& records, const Mac& mac) {
  Apdu data;
  begin_sealed(data, Purpose::clear);
  data.put(name);
  data.put(clear_code(records, mac));
  end_sealed(data, mac);
  return make_command(Ins::clear, data.bytes());
}

Apdu increase_command(Native::Name name, Native::Seq current,
                      Native::Seq amount, const Mac& mac) {
  Apdu data;
  begin_sealed(data, Purpose::increase);
  data.put(name);
  data.put(current);
  data.put(amount);
  end_sealed(data, mac);
  return make_command(Ins::increase, data.bytes());
}

Response::Response(Bytes bytes) {
  if (bytes.size() < 2) return;
  data = bytes.first(bytes.size() - 2);
  status = static_cast<Sw>(get_number(bytes.last(2)));
}

Message<> message_in(Bytes data) {
  Reader in(data);
  const std::uint8_t version = in.u8();
  const Kind kind{in.u8()};
  const bool result = kind == Kind::result;
  if (version != kWireVersion || purpose_of(kind) == Purpose{} ||
      data.size() != (result ? kResultSize : kMessageSize)) {
    return {};
  }
  return {kind, result ? in.u64() : 0, in.payment()};
}

Enquiry::Enquiry(Bytes data) {
  Reader in(data);
  version = in.u8();
  if (version != kWireVersion || data.size() != kEnquirySize) return;
  understood = get_summary(in, scheme, purse);
  mark = in.u8();
}

}  // namespace mondex
