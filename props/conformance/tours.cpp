#include "props/conformance/tours.hpp"

#include <functional>

#include "props/conformance/spoilt.hpp"
#include "purse/commands.hpp"

namespace mondex::props {
namespace {

using spec::Op;
using Amount = Native::Value;
/// Sends one step in some way, with whatever goes before and after it.
using Manner = std::function<void(Script&, const spec::Step<>&)>;

spec::Step<> start_step(Op op, Amount value, Native::Name other = kOther) {
  return {.op = op, .start = {other, value, kOtherSeq}};
}

spec::Step<> message_step(const Script& script, Op op) {
  return {.op = op, .payment = script.purse().payment};
}

spec::Step<> clear_step(const Script& script) {
  return {.op = Op::clear, .clear = {script.purse().name, script.purse().log}};
}

/// Every operation, each accepted if `send` changes nothing more. It uses the
/// test card's four numbers.
void every_operation(Script& script, const Manner& send) {
  send(script, start_step(Op::start_to, 1));
  send(script, {Op::resend});
  send(script, message_step(script, Op::val));
  send(script, start_step(Op::start_from, 1));
  send(script, message_step(script, Op::req));
  send(script, {Op::resend});
  send(script, message_step(script, Op::ack));
  send(script, start_step(Op::start_to, 1));
  send(script, {Op::abort});
  send(script, {.op = Op::read, .number = 0});
  send(script, clear_step(script));
  send(script, {.op = Op::increase, .number = 1});
}

bool is_protected(const spec::Step<>& step) {
  return instruction_of(spec::Table{}[step.op].ins).is_protected();
}

void repeated_at_once(Script& script, const spec::Step<>& step) {
  script.send(step);
  const std::size_t index = script.steps_sent() - 1;
  if (!is_protected(step)) return script.enquire();
  script.repeat(index);
  script.repeat(index);
}

/// The power goes before any other command, which a card might use as its
/// chance to store what it had put off.
void with_power_cut(Script& script, const spec::Step<>& step) {
  send_unauthentic(script, step);
  script.send(step);
  const std::size_t index = script.steps_sent() - 1;
  script.cut_power();
  if (is_protected(step)) script.repeat(index);
}

void malformed_first(Script& script, const spec::Step<>& step) {
  if (script.steps_sent() == 0) {
    send_wrong_selects(script);
    send_malformed(script, enquire_command());
  }
  // A read aborts, so a malformed one is also tried while the card is waiting.
  if (step.op == Op::resend)
    send_malformed(script, script.command_for({Op::read}));
  send_malformed(script, script.command_for(step));
  script.play(step);
}

void wrong_tags_first(Script& script, const spec::Step<>& step) {
  send_every_wrong_tag(script, step);
  script.play(step);
}

/// The payment with its parties swapped, with each byte changed, and with pairs
/// of changes that would cancel in a sum.
std::vector<Payment<>> payments_near(const Payment<>& p) {
  std::vector<Payment<>> misses{p};
  std::swap(misses[0].payer, misses[0].payee);
  for (std::size_t i = 0; i < kPaymentSize; ++i) {
    Buffer<kPaymentSize> bytes;
    bytes.put(p);
    bytes.data.at(i) ^= 0x80U;
    misses.push_back(Reader(bytes.bytes()).payment());
    bytes.data.at((i + 8) % kPaymentSize) ^= 0x80U;
    misses.push_back(Reader(bytes.bytes()).payment());
  }
  return misses;
}

void near_misses_first(Script& script, const spec::Step<>& step) {
  if (spec::Table{}[step.op].takes == spec::Takes::payment) {
    for (const Payment<>& miss : payments_near(step.payment))
      script.send({.op = step.op, .payment = miss});
  }
  if (step.op == Op::read) {
    for (unsigned bit = 0; bit < 32; ++bit)
      script.send({.op = Op::read, .number = 1U << bit});
  }
  script.play(step);
}

/// Le may be absent, or anything from the length of the reply up.
Manner with_le_of(std::optional<int> more) {
  return [more](Script& script, const spec::Step<>& step) {
    const int size = instruction_of(spec::Table{}[step.op].ins).reply_size;
    const auto le = more
                        ? std::optional(static_cast<std::uint8_t>(size + *more))
                        : std::nullopt;
    script.send(step, with_le(script.command_for(step), le));
    script.enquire();
  };
}

ConformanceTest repeated_later(const Purse<>& card, const Mac& mac) {
  Script script("every protected command again after each later step", card,
                mac);
  std::vector<std::size_t> earlier;
  every_operation(script, [&](Script& /*script*/, const spec::Step<>& step) {
    script.play(step);
    const std::size_t index = script.steps_sent() - 1;
    for (const std::size_t each : earlier) script.repeat(each);
    if (is_protected(step)) earlier.push_back(index);
  });
  return std::move(script).finish();
}

/// Goes twice through the operations of a payment. After each, it sends every
/// message of the payments and logs so far that the card must refuse.
ConformanceTest late_and_old_messages(const std::vector<Op>& operations,
                                      const Purse<>& card, const Mac& mac) {
  std::string name = "late and old messages around";
  for (const Op op : operations)
    name += " " + std::string(spec::Table{}[op].word);
  Script script(name, card, mac);
  std::vector<spec::Step<>> messages;
  for (std::size_t i = 0; i < 2 * operations.size(); ++i) {
    const Op op = operations[i % operations.size()];
    const bool starts = spec::Table{}[op].takes == spec::Takes::start;
    script.play(starts            ? start_step(op, 1)
                : op == Op::clear ? clear_step(script)
                                  : message_step(script, op));
    for (const Op kind : {Op::req, Op::val, Op::ack}) {
      if (starts) messages.push_back(message_step(script, kind));
    }
    if (script.purse().log.size != 0) messages.push_back(clear_step(script));
    for (const spec::Step<>& message : messages) {
      if (!script.would_accept(message)) script.play(message);
    }
  }
  return std::move(script).finish();
}

/// Pays or is paid so that the balance becomes `goal`. One unit more than the
/// card can pay or take is refused first.
void bring_balance_to(Script& script, Amount goal) {
  const Amount balance = script.purse().balance;
  script.play(start_step(Op::start_from, balance + 1));
  script.play(start_step(Op::start_to,
                         script.purse().limits.max_balance - balance + 1));
  // Where one unit more wraps to 0, that start was accepted. This one is
  // abandoned, so that its value goes through the log.
  if (goal > balance) script.play(start_step(Op::start_to, goal - balance));
  script.play({Op::abort});
  if (script.purse().log.size != 0) script.play(clear_step(script));
  const bool pays = goal < balance;
  script.play(pays ? start_step(Op::start_from, balance - goal)
                   : start_step(Op::start_to, goal - balance));
  script.play(message_step(script, pays ? Op::req : Op::val));
  script.cut_power();
  if (pays) script.play(message_step(script, Op::ack));
}

/// Each power of two at which a byte or its sign bit begins, up to `limit`.
std::vector<Amount> byte_boundaries(Amount limit) {
  std::vector<Amount> powers;
  for (unsigned bit = 7; bit < 64; bit += bit % 8 == 7 ? 1 : 7) {
    if (Amount{1} << bit < limit) powers.push_back(Amount{1} << bit);
  }
  return powers;
}

}  // namespace

std::vector<ConformanceTest> tests_of_each_command(const Purse<>& card,
                                                   const Mac& mac) {
  const std::vector<std::pair<const char*, Manner>> manners{
      {"every protected command again at once", repeated_at_once},
      {"power cut after every step", with_power_cut},
      {"malformed commands", malformed_first},
      {"wrong tags", wrong_tags_first},
      {"payments that nearly match", near_misses_first},
      {"no Le", with_le_of({})},
      {"the least Le", with_le_of(0)},
      {"a larger Le", with_le_of(100)}};
  std::vector<ConformanceTest> tests{repeated_later(card, mac)};
  for (const auto& [name, manner] : manners) {
    Script script(name, card, mac);
    every_operation(script, manner);
    tests.push_back(std::move(script).finish());
  }
  for (const std::vector<Op>& operations :
       std::vector<std::vector<Op>>{{Op::start_to},
                                    {Op::start_to, Op::val},
                                    {Op::start_to, Op::abort, Op::clear},
                                    {Op::start_from, Op::req},
                                    {Op::start_from, Op::req, Op::ack},
                                    {Op::start_from, Op::req, Op::abort}}) {
    tests.push_back(late_and_old_messages(operations, card, mac));
  }
  return tests;
}

ConformanceTest large_amounts(const Purse<>& card, const Mac& mac) {
  Script script("large amounts", card, mac);
  const Amount max = card.limits.max_balance;
  for (const Amount power : byte_boundaries(max)) {
    for (const Amount goal : {power, power - 1, power, Amount{0}})
      bring_balance_to(script, goal);
  }
  for (const Amount goal : {max, Amount{0}}) bring_balance_to(script, goal);
  return std::move(script).finish();
}

ConformanceTest large_counters(const Purse<>& card, const Mac& mac, Op first) {
  Script script("large counters in " + std::string(spec::Table{}[first].word) +
                    ", and near names",
                card, mac);
  const Native::Seq max = card.limits.max_seq;
  for (std::size_t byte = 0; byte < sizeof(Native::Name); ++byte) {
    const Native::Name near = card.name ^ Native::Name{1} << 8 * byte;
    script.play(start_step(Op::start_from, 0, near));
    script.play(start_step(Op::start_to, 0, near));
    script.play(message_step(script, Op::val));
  }
  script.play(start_step(Op::start_from, 0, card.name));
  std::vector<Amount> stops = byte_boundaries(max);
  stops.push_back(max - 1);
  for (const Amount stop : stops) {
    const auto room = max - script.purse().next_seq;
    script.play({.op = Op::increase, .number = room + 1});
    script.play({.op = Op::increase,
                 .number = static_cast<Native::Seq>(stop - 1 -
                                                    script.purse().next_seq)});
    for (const Op op : {first, Op::start_from}) {
      script.play(start_step(op, 0));
      script.cut_power();
      script.play(message_step(script, Op::val));
    }
  }
  script.play(start_step(Op::start_from, 0));
  script.play({.op = Op::increase, .number = 1});
  return std::move(script).finish();
}

// A clear's code takes the records in the order of their bytes, so each round
// logs them in another order, which another byte of the payer's name decides.
// In the last round the records differ only in their numbers.
ConformanceTest full_log(const Purse<>& card, const Mac& mac) {
  Script script("a full log", card, mac);
  const Native::Count capacity = card.limits.log_capacity;
  for (const unsigned shift : {0U, 24U, 56U, 64U}) {
    for (Native::Count i = 0; i <= capacity; ++i) {
      const unsigned byte = (i * 0x65U + shift) % 256;
      spec::Step<> step = start_step(Op::start_to, 0);
      if (shift == 64) {
        step.start.seq ^= byte;
      } else {
        step.start = {kOther ^ Native::Name{byte} << shift, i % 2, kOtherSeq};
      }
      script.play(step);
    }
    script.play({Op::abort});
    script.cut_power();
    script.play(start_step(Op::start_from, 0));
    for (Native::Count i = 0; i <= capacity; ++i)
      script.play({.op = Op::read, .number = i});
    for (Native::Count i = 0; i < capacity; ++i) {
      spec::Step<> wrong = clear_step(script);
      ++wrong.clear.code.records.items.at(i).payee_seq;
      script.play(wrong);
    }
    script.send(clear_step(script));
    script.cut_power();
    script.play({.op = Op::read, .number = 0});
  }
  return std::move(script).finish();
}

}  // namespace mondex::props
