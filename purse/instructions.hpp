// The card's instructions: what each takes and gives, and which rule it runs.
#pragma once

#include "purse/rules.hpp"
#include "purse/sealed.hpp"

namespace mondex {

enum class Ins : std::uint8_t {
  enquire = 0x10,
  start_from = 0x20,
  start_to = 0x22,
  req = 0x24,
  val = 0x26,
  ack = 0x28,
  abort = 0x2A,
  increase = 0x2C,
  resend = 0x2E,
  read = 0x30,
  clear = 0x32,
};

inline constexpr std::size_t kStartSize = 20;
/// A summary is most of an enquiry's answer, and the first part of a slot.
inline constexpr std::size_t kSummarySize = 75;
inline constexpr std::size_t kEnquirySize = kSummarySize + 2;

struct Instruction {
  Ins ins{};
  std::uint8_t data_size = 0;
  std::uint8_t reply_size = 0;
  /// What its data must be sealed for, or 0 if anyone can make the data.
  Purpose purpose{};

  [[nodiscard]] constexpr bool is_protected() const {
    return purpose != Purpose{};
  }
};

inline constexpr std::array kInstructions = std::to_array<Instruction>({
    {Ins::enquire, 0, kEnquirySize},
    {Ins::start_from, kStartSize, 0},
    {Ins::start_to, kStartSize, kMessageSize},
    {Ins::req, kMessageSize, kMessageSize, Purpose::req},
    {Ins::val, kMessageSize, kMessageSize, Purpose::val},
    {Ins::ack, kMessageSize, 0, Purpose::ack},
    {Ins::abort, 0, 0},
    {Ins::increase, kPermitSize, 0, Purpose::increase},
    {Ins::resend, 0, kMessageSize},
    {Ins::read, 4, kResultSize},
    {Ins::clear, kClearSize, 0, Purpose::clear},
});

/// The result's `ins` is 0 if the card has no such instruction.
constexpr Instruction instruction_of(Ins ins) {
  for (const Instruction& each : kInstructions) {
    if (each.ins == ins) return each;
  }
  return {};
}

inline Start<> start_in(Bytes data) {
  Reader in(data);
  return {in.u64(), in.u64(), in.u32()};
}

/// Runs an instruction's rule. The card has checked its data's size and tag.
inline Reply<> run_instruction(const Rules<>& rules, Purse<>& purse, Ins ins,
                               Bytes data, const Mac& mac) {
  // A Reader never passes the end, so any data can be read in these ways.
  Reader body = body_of(data);
  const Start<> start = start_in(data);
  const Payment<> payment = Reader(body).payment();
  switch (ins) {
    case Ins::start_from: return rules.start_from(purse, start);
    case Ins::start_to: return rules.start_to(purse, start);
    case Ins::req: return rules.req(purse, payment);
    case Ins::val: return rules.val(purse, payment);
    case Ins::ack: return rules.ack(purse, payment);
    case Ins::abort: return rules.abort(purse);
    case Ins::resend: return rules.resend(purse);
    case Ins::read: return rules.read(purse, Reader(data).u32());
    case Ins::increase:
      // The card has checked the permit's name and number.
      body.u64();
      body.u32();
      return rules.increase(purse, body.u32());
    case Ins::clear: {
      const Native::Name name = body.u64();
      return rules.clear(purse, name, HashedCode(body.take(sizeof(Tag)), mac));
    }
    case Ins::enquire: break;
  }
  return {};
}

}  // namespace mondex
