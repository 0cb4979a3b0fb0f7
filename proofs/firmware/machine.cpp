#include "proofs/firmware/machine.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "spec/responses.hpp"

namespace mondex::firmware {
namespace {

using chip::Access;
using chip::Function;

constexpr std::uint32_t kMaxSteps = 1'000'000;

/// The registers with which a call begins, apart from its arguments.
Registers callers_registers(const Convention& convention, Address function) {
  Registers registers{.pc = function - convention.code_mark,
                      .sp = chip::kStackTop};
  for (const unsigned width : convention.widths) {
    const std::string name = fmt::format("r{}", registers.r.size());
    registers.r.push_back(width == 0 ? Bits()
                                     : Terms::current().symbol(name, width));
  }
  registers.r[convention.link] = number(chip::kReturn + convention.code_mark);
  return registers;
}

void store_word(Memory& memory, Address address, Bits value) {
  for (unsigned i = 0; i < value.width / 8U; ++i)
    memory.set(address + i, extract(value, 8 * i, 8));
}

}  // namespace

State at_entry(Setting& setting, Memory ram) {
  const chip::Call& call = setting.given.call;
  const Reference& reference = setting.reference;
  const chip::Image& image = setting.program.image();
  const Convention& convention = setting.program.convention();
  State state{
      .registers = callers_registers(convention, image.entry(call.function)),
      .memory = std::move(ram),
      .path = reference.hypotheses,
      .storage =
          StorageRules(setting.given, reference, setting.unknowns).at_start()};
  const auto argument = [&](std::size_t place) -> Bits& {
    return state.registers.r[convention.arguments.at(place)];
  };
  argument(0) = number(chip::kCard);
  if (call.function == Function::transmit) {
    state.memory.set(call.command(), reference.argument);
    argument(1) = number(call.command());
    argument(2) = reference.size;
    argument(3) = number(call.response());
  } else if (call.function == Function::issue) {
    state.memory.set(chip::kArgument, reference.argument);
    argument(1) = number(chip::kArgument);
  } else if (call.function == Function::init) {
    state.memory.unset(chip::kCard, chip::kCard + MONDEX_CARD_SIZE);
    const auto fields = chip::host_fields(image);
    for (Address i = 0; i < fields.size(); ++i)
      store_word(state.memory, chip::kArgument + 4 * i, number(fields.at(i)));
    argument(1) = number(chip::kArgument);
  }
  return state;
}

Machine::Machine(Setting& setting, State& state, std::vector<State>& forks)
    : setting_(setting),
      state_(state),
      brancher_(setting, state, forks),
      storage_(setting.given, setting.reference, setting.unknowns) {}

const Instruction& Machine::fetch() {
  const Address pc = state_.registers.pc;
  Program& program = setting_.program;
  const Instruction* instruction = program.at(pc);
  if (instruction == nullptr) {
    if (program.image().section_at(pc) == nullptr)
      fault("jumps outside its code");
    throw world::Inconclusive(program.why_not(pc));
  }
  if (!program.is_as_loaded(pc, [&](Address each) { return byte_at(each); }))
    give_up("runs code in RAM that may have been changed");
  return *instruction;
}

Control Machine::step() {
  const Instruction& instruction = fetch();
  if (++state_.steps > kMaxSteps)
    give_up("has not returned after a million instructions");
  const bool ran = instruction.run(state_.registers, *this);
  return ran ? instruction.control : Control::goes_on;
}

bool Machine::decide(Bit condition) {
  if (compares_records(condition)) throw BeginsSort();
  return decide_(condition);
}

/// Does it depend on several records of a long log, and on nothing else?
bool Machine::compares_records(Bit condition) const {
  const Reference& reference = setting_.reference;
  if (condition.is_number() || reference.code.empty() || state_.has_code)
    return false;
  const auto log = records_in(reference.purse);
  std::set<std::size_t> records;
  for (const Bits symbol : Terms::current().symbols_in(condition)) {
    const auto byte = std::ranges::find(log, symbol);
    if (byte == log.end()) return false;
    records.insert(static_cast<std::size_t>(byte - log.begin()) / kPaymentSize);
  }
  return records.size() > 1;
}

std::string Machine::doing(const std::string& what) const {
  return fmt::format("at {} the card {}",
                     setting_.program.image().describe(state_.registers.pc),
                     what);
}

void Machine::fault(const std::string& what) {
  setting_.require(state_, {{Concern::memory, doing(what), {truth(false)}}});
  throw NeedsNoProof();
}

void Machine::give_up(const std::string& why) {
  throw world::Inconclusive(doing(why));
}

void Machine::check(Access access, Address start, std::uint32_t size) {
  chip::Permissions permissions{setting_.program.image(), setting_.given.call,
                                state_.stack_pointer()};
  if (permissions.allow(access, start, size)) return;
  permissions.command_size = chip::kMaxCommand;
  const Bits end = number(start + size - permissions.call.command());
  if (!permissions.allow(access, start, size) ||
      decide_(less(setting_.reference.size, end))) {
    fault(permissions.describe(access, start, size));
  }
}

Address Machine::allowed(Access access, Bits address, unsigned size,
                         Alignment alignment) {
  const Address start = value_of(address);
  if (alignment == Alignment::to_size && start % size != 0)
    fault("makes an access that is not aligned");
  check(access, start, size);
  return start;
}

Bits Machine::byte_at(Address address) {
  Bits byte = byte_in(state_.memory, setting_.program.image(), address);
  if (byte.width != 0) return byte;
  byte = Terms::current().fresh(8);
  state_.memory.set(address, byte);
  return byte;
}

// With one buffer, what lies beyond the command is whatever an earlier call has
// left, and may be a tag.
Bits Machine::byte_read_at(Address address) {
  const Case& given = setting_.given;
  const Reference& reference = setting_.reference;
  const Address offset = address - given.call.command();
  if (given.call.has_one_buffer() && offset < MONDEX_MAX_RESPONSE &&
      byte_at(address) == reference.argument[offset] &&
      !decide_(less(number(offset), reference.size)))
    state_.memory.unset(address, address + 1);
  return byte_at(address);
}

Octets Machine::bytes_at(Address start, std::uint32_t size) {
  if (size > 4096)
    throw world::Inconclusive("the card gives the MAC more than 4 KiB");
  Octets bytes;
  for (std::uint32_t i = 0; i < size; ++i)
    bytes.push_back(byte_read_at(start + i));
  return bytes;
}

// Le is wherever Lc says, and a path for each place would be 255 paths.
Bits Machine::byte_of_command(Bits offset) {
  const Address start = setting_.given.call.command();
  Bits byte = Terms::current().fresh(8);
  for (Address i = 0; i < spec::format::kLongestCommand; ++i)
    byte = if_then_else(equal(offset, number(i)), byte_at(start + i), byte);
  return byte;
}

Bits Machine::load(Bits address, unsigned size, Alignment alignment) {
  if (address.is_term && size == 1) {
    const Bits offset = address - number(setting_.given.call.command());
    if (!setting_.solver.has_few_values(state_.path, offset) &&
        decide_(less(offset, setting_.reference.size)))
      return byte_of_command(offset);
  }
  const Address start = allowed(Access::read, address, size, alignment);
  Bits value = byte_read_at(start);
  for (unsigned i = 1; i < size; ++i)
    value = concat(byte_read_at(start + i), value);
  return value;
}

void Machine::store(Bits address, Bits value, Alignment alignment) {
  store_word(state_.memory,
             allowed(Access::write, address, value.width / 8U, alignment),
             value);
}

// An interrupt may overwrite whatever is below the stack pointer.
void Machine::set_stack_pointer(Address address) {
  if (address < chip::kStackBottom || address > chip::kStackTop ||
      address % 4 != 0) {
    fault("moves its stack pointer out of 64 KiB of aligned stack");
  }
  state_.memory.unset(state_.stack_pointer(), address);
  state_.registers.sp = address;
  setting_.lowest_stack_pointer =
      std::min(setting_.lowest_stack_pointer, address);
}

void Machine::call_host() {
  brancher_.end_comparison();
  const Address function = state_.registers.pc;
  if (function != chip::kRead && function != chip::kWrite &&
      function != chip::kMac) {
    fault("jumps outside its code");
  }
  if (!decide_(equal(argument(0), number(chip::kContext))))
    fault("gives the host another context than its own");
  if (state_.stack_pointer() % convention_.stack_alignment != 0)
    fault(chip::misaligned_call(setting_.program.image()));
  const Address back = value_of(r_[convention_.link]);
  if (!convention_.points_to_code(back))
    fault("calls the host with no code to return to");
  Bits result;
  if (function == chip::kMac) {
    call_mac();
  } else {
    result = call_storage(function == chip::kRead);
  }
  for (unsigned i = 0; i < r_.size(); ++i) {
    if (convention_.is_lost_in_call(i))
      r_[i] = Terms::current().fresh(convention_.widths[i]);
  }
  if (result.width != 0) argument(0) = result;
  state_.registers.pc = back - convention_.code_mark;
}

/// Only one message on a path is taken to be the sorted log, since two might
/// differ.
bool Machine::asks_for_code(Address message) {
  if (setting_.reference.code.empty() || state_.has_code) return false;
  const chip::Permissions permissions{
      setting_.program.image(), setting_.given.call, state_.stack_pointer()};
  auto longest = static_cast<std::uint32_t>(2 + kLogSlots * kPaymentSize);
  while (longest > 2 && !permissions.allow(Access::read, message, longest))
    longest -= std::uint32_t{kPaymentSize};
  return longest > 2 && byte_at(message).is(kWireVersion) &&
         byte_at(message + 1).is(static_cast<std::uint8_t>(Purpose::code)) &&
         decide_(less(argument(2) - number(2), number(longest - 1)));
}

void Machine::call_mac() {
  const Address message = value_of(argument(1));
  const Address tag = value_of(argument(3));
  check(Access::write, tag, sizeof(Tag));
  if (asks_for_code(message)) {
    state_.has_code = true;
    return state_.memory.set(tag, setting_.reference.code);
  }
  const std::uint32_t size = value_of(argument(2));
  check(Access::read, message, size);
  state_.memory.set(tag, setting_.unknowns.tag(bytes_at(message, size)));
}

Bits Machine::call_storage(bool reads) {
  if (setting_.given.call.function == Function::init)
    fault("touches the storage");
  const std::uint32_t index = value_of(argument(1));
  const Address buffer = value_of(argument(2));
  if (index > 1) fault(fmt::format("asks for slot {}", index));
  check(reads ? Access::write : Access::read, buffer, kSlotSize);

  StorageState storage = state_.storage;
  storage_.look(storage.slots, decide_);
  Octets bytes = reads ? Octets() : bytes_at(buffer, kSlotSize);
  std::vector<Claim> claims;
  const Bits result =
      reads ? storage_.read(storage, index, bytes, decide_)
            : storage_.write(storage, index, bytes, decide_, claims);
  state_.storage = std::move(storage);
  setting_.require(state_, claims);
  if (is_mirror_image(state_.storage.slots)) throw NeedsNoProof();
  if (reads) state_.memory.set(buffer, bytes);
  return result;
}

Octets Machine::response() {
  const chip::Call& call = setting_.given.call;
  if (call.function != Function::transmit) {
    if (decide_(less(number(UINT16_MAX), argument(0))))
      fault("returns more than 16 bits");
    return {extract(argument(0), 8, 8), extract(argument(0), 0, 8)};
  }
  if (decide_(less(number(MONDEX_MAX_RESPONSE - 2), argument(0) - number(2))))
    fault("returns a size that no response has");
  return bytes_at(call.response(), value_of(argument(0)));
}

void Machine::finish() {
  brancher_.end_comparison();
  Bit restored = truth(state_.stack_pointer() == chip::kStackTop);
  const Registers before = callers_registers(convention_, 0);
  for (unsigned i = 0; i < r_.size(); ++i) {
    if (convention_.kept[i]) restored = restored & equal(r_[i], before.r[i]);
  }
  if (!decide_(restored)) fault("does not restore its caller's registers");
  if (decide_(convention_.holds_more_off(before, state_.registers)))
    fault("returns with interrupts still held off");
  if (setting_.given.call.function == Function::init) return;
  state_.response = response();
  setting_.require(state_,
                   storage_.answer(state_.storage.slots, state_.response));
}

}  // namespace mondex::firmware
