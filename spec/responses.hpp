// What a card must answer to any command, and what it must then store: the
// rules behind the format. The numbered steps are those of "A command with
// several faults" in docs/card-format.md.
#pragma once

#include <algorithm>
#include <optional>

#include "spec/format.hpp"
#include "spec/operations.hpp"

namespace mondex::spec::format {

/// A short APDU has a header, Lc, 255 bytes of data and Le.
inline constexpr std::size_t kLongestCommand = 261;

template <class D>
struct Command {
  /// There are kLongestCommand of these. Any beyond `size` mean nothing.
  Octets<D> bytes;
  typename D::Count size;

  [[nodiscard]] typename D::Count at(std::size_t index) const {
    return Reading<D>{Field<D>(bytes).subspan(index)}.byte();
  }
  [[nodiscard]] auto cla() const { return at(0); }
  [[nodiscard]] auto ins() const { return at(1); }
  [[nodiscard]] auto p1() const { return at(2); }
  [[nodiscard]] auto p2() const { return at(3); }
  [[nodiscard]] auto lc() const { return size > 5 ? at(4) : 0; }
  [[nodiscard]] Field<D> data(std::size_t count) const {
    return Field<D>(bytes).subspan(5, count);
  }
  /// Le comes last, after `count` bytes of data. It is 0 if it is absent.
  [[nodiscard]] auto le(std::size_t count) const {
    const std::size_t index = count == 0 ? 4 : 5 + count;
    return size > index ? at(index) : 0;
  }
};

template <class D>
struct Response {
  Sw status = Sw::ok;
  Octets<D> data{};
  /// The purse that an accepted rule leaves, which may be as it was.
  std::optional<Purse<D>> purse{};
};

/// The result's `ins` is 0 if the purse has no such instruction.
template <class D>
Instruction instruction_in(const Command<D>& command) {
  for (const Instruction& each : kInstructions) {
    if (command.ins() == each.ins) return each;
  }
  return {};
}

template <class D>
Sw selection(const Command<D>& command) {
  constexpr std::uint8_t kSelect = 0xA4;
  Writing<D> aid;
  for (const std::uint8_t byte : kAid) aid.byte(byte);
  if (command.ins() != kSelect) return Sw::wrong_instruction;
  if (any(command.p1() != 4, command.lc() != kAid.size(),
          !D::same_bytes(command.data(kAid.size()), aid.bytes))) {
    return Sw::no_such_application;
  }
  if (any(command.p2() == 0x00, command.p2() == 0x0C)) return Sw::ok;
  return Sw::wrong_parameters;
}

/// Steps 1 to 3: the answer to a command for which no purse is loaded.
template <class D>
std::optional<Sw> answer_without_purse(const Command<D>& command) {
  const auto& size = command.size;
  const auto lc = command.at(4);
  const auto has_data = all(lc != 0, any(size == lc + 5, size == lc + 6));
  if (!any(size == 4, size == 5, has_data)) return Sw::wrong_length;
  if (command.cla() == 0) return selection(command);
  if (command.cla() != kCla) return Sw::wrong_class;
  if (instruction_in(command).ins == Ins{}) return Sw::wrong_instruction;
  return std::nullopt;
}

/// Steps 5 to 7.
template <class D>
Sw first_fault(const Command<D>& command, const Instruction& shape,
               const Purse<D>& purse, const MacOf<D>& mac) {
  if (command.p1() != 0 || (shape.ins != Ins::enquire && command.p2() != 0))
    return Sw::wrong_parameters;
  if (command.lc() != shape.data_size) return Sw::wrong_length;
  const auto le = command.le(shape.data_size);
  if (all(le != 0, le < shape.reply_size))
    return static_cast<Sw>(static_cast<int>(Sw::wrong_le) + shape.reply_size);
  if (!shape.is_protected()) return Sw::ok;

  Reading<D> in{command.data(shape.data_size)};
  const auto authentic = has_right_tag<D>(in.rest, mac);
  const auto version = in.byte();
  if (any(!authentic, in.byte() != shape.purpose)) return Sw::bad_mac;
  if (version != kWireVersion) return Sw::bad_field;
  if (shape.purpose != Purpose::increase) return Sw::ok;

  typename D::Name name;
  typename D::Seq current;
  in(name, 8);
  in(current, 4);
  if (name != purse.name) return status_word(Refusal::wrong_name);
  return current == purse.next_seq ? Sw::ok : Sw::stale_permit;
}

/// Gives the code of a log. A proof may leave that of a long one open.
template <class D>
using CodeOf = std::function<Octets<D>(const Log<D>&)>;

template <class D>
class CodeInClear final : public ClearCode<D> {
 public:
  CodeInClear(Field<D> code, const CodeOf<D>& code_of_log)
      : code_(code), code_of_(code_of_log) {}

  [[nodiscard]] Bool<D> matches(const Log<D>& log) const override {
    return D::same_bytes(code_, code_of_(log));
  }

 private:
  Field<D> code_;
  const CodeOf<D>& code_of_;
};

/// Step 8: reads an operation's arguments, and gives them to its rule.
template <class D>
Reply<D> run_rule(const Operation& row, Field<D> body, Purse<D>& purse,
                  const CodeOf<D>& code_of_log) {
  const RealRules<D> rules;
  Reading<D> in{body};
  Step<D> step{.op = row.op};
  switch (row.takes) {
    case Takes::start:
      in(step.start.other, 8);
      in(step.start.value, 8);
      in(step.start.seq, 4);
      break;
    case Takes::amount:
      // The amount follows the permit's name and number.
      Reading<D>{body.subspan(12)}(step.number, 4);
      break;
    case Takes::index: in(step.number, 4); break;
    case Takes::payment: payment_fields(in, step.payment); break;
    case Takes::clear:
      in(step.clear.name, 8);
      return rules.clear(
          purse, step.clear.name,
          CodeInClear<D>(in.rest.first(sizeof(Tag)), code_of_log));
    case Takes::nothing:
    case Takes::records:
    case Takes::message: break;
  }
  return call(rules, purse, step);
}

/// The response to a command for which the purse has been loaded.
template <class D>
Response<D> respond(const Command<D>& command, const Stored<D>& stored,
                    const MacOf<D>& mac, const CodeOf<D>& code_of_log) {
  const Instruction shape = instruction_in(command);
  const Sw fault = first_fault(command, shape, stored.purse, mac);
  if (fault != Sw::ok) return {fault};
  if (shape.ins == Ins::enquire) {
    Writing<D> out;
    out.byte(kWireVersion);
    summary_fields(out, stored);
    out(command.p2(), 1);
    return {Sw::ok, out.bytes};
  }
  const Field<D> data = command.data(shape.data_size);
  Purse<D> purse = stored.purse;
  const Reply<D> reply = run_rule(
      *std::ranges::find(kOperations, shape.ins, &Operation::ins),
      shape.is_protected() ? data.subspan(2) : data, purse, code_of_log);
  if (reply.refusal != Refusal::none) return {status_word(reply.refusal)};
  if (reply.message.kind == Kind::none) return {Sw::ok, {}, purse};
  return {Sw::ok, bytes_of(reply.message, mac), purse};
}

/// Can a purse be issued on these terms?
template <class D>
Bool<D> can_issue(const typename D::Value& balance, const Limits<D>& limits) {
  return all(balance <= limits.max_balance, limits.log_capacity >= 1,
             limits.log_capacity <= kLogSlots);
}

}  // namespace mondex::spec::format
