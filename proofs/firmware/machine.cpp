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
/// A function must leave r4 to r11 as it found them.
constexpr unsigned kFirstKept = 4;
constexpr unsigned kLastKept = 11;

Bits callers_register(unsigned index) {
  return Terms::current().symbol(fmt::format("r{}", index), 32);
}

void store_word(Memory& memory, Address address, Bits value) {
  for (unsigned i = 0; i < value.width / 8U; ++i)
    memory.set(address + i, extract(value, 8 * i, 8));
}

void lose_flags(Registers& registers) {
  Terms& terms = Terms::current();
  registers.last_result = terms.fresh(32);
  registers.carry = terms.fresh(1);
  registers.overflow = terms.fresh(1);
}

}  // namespace

State at_entry(Setting& setting, Memory ram) {
  const chip::Call& call = setting.given.call;
  const Reference& reference = setting.reference;
  State state{
      .memory = std::move(ram),
      .path = reference.hypotheses,
      .storage =
          StorageRules(setting.given, reference, setting.unknowns).at_start()};
  auto& r = state.registers.r;
  for (unsigned i = 0; i < r.size(); ++i) r[i] = callers_register(i);
  lose_flags(state.registers);
  r[0] = number(chip::kCard);
  r[kSp] = number(chip::kStackTop);
  r[kLr] = number(chip::kReturn + 1);
  state.registers.pc = setting.program.image().entry(call.function) - 1;

  if (call.function == Function::transmit) {
    state.memory.set(call.command(), reference.argument);
    r[1] = number(call.command());
    r[2] = reference.size;
    r[3] = number(call.response());
  } else if (call.function == Function::issue) {
    state.memory.set(chip::kArgument, reference.argument);
    r[1] = number(chip::kArgument);
  } else if (call.function == Function::init) {
    state.memory.unset(chip::kCard, chip::kCard + MONDEX_CARD_SIZE);
    for (Address i = 0; i < chip::kHostFields.size(); ++i) {
      store_word(state.memory, chip::kArgument + 4 * i,
                 number(chip::kHostFields[i]));
    }
    r[1] = number(chip::kArgument);
  }
  return state;
}

Machine::Machine(Setting& setting, State& state, std::vector<State>& forks)
    : setting_(setting),
      state_(state),
      brancher_(setting, state, forks),
      storage_(setting.given, setting.reference, setting.unknowns) {}

const Instruction& Machine::step() {
  const Address pc = state_.registers.pc;
  Program& program = setting_.program;
  const Instruction* instruction = program.at(pc);
  if (instruction == nullptr) {
    if (program.image().section_at(pc) == nullptr)
      fault("jumps outside its code");
    throw world::Inconclusive(program.why_not(pc));
  }
  if (++state_.steps > kMaxSteps) {
    throw world::Inconclusive(
        fmt::format("the call has not returned after a million instructions, "
                    "and is at {}",
                    program.image().describe(pc)));
  }
  execute(*instruction, state_.registers, *this);
  return *instruction;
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

void Machine::fault(const std::string& what) {
  const std::string place =
      setting_.program.image().describe(state_.registers.pc);
  setting_.require(state_, {{Concern::memory,
                             fmt::format("at {} the card {}", place, what),
                             {truth(false)}}});
  throw NeedsNoProof();
}

void Machine::leave_thumb(Address target) {
  fault(fmt::format("jumps to 0x{:X}, which is not Thumb code", target));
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

Address Machine::aligned(Access access, Bits address, unsigned size) {
  const Address start = value_of(address);
  if (start % size != 0) fault("makes an access that is not aligned");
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

Octets Machine::bytes_at(Address start, std::uint32_t size) {
  if (size > 4096)
    throw world::Inconclusive("the card gives the MAC more than 4 KiB");
  Octets bytes;
  for (std::uint32_t i = 0; i < size; ++i) bytes.push_back(byte_at(start + i));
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

Bits Machine::load(Bits address, unsigned size) {
  if (address.is_term && size == 1) {
    const Bits offset = address - number(setting_.given.call.command());
    if (!setting_.solver.has_few_values(state_.path, offset) &&
        decide_(less(offset, setting_.reference.size)))
      return byte_of_command(offset);
  }
  const Address start = aligned(Access::read, address, size);
  Bits value = byte_at(start);
  for (unsigned i = 1; i < size; ++i) value = concat(byte_at(start + i), value);
  return value;
}

void Machine::store(Bits address, Bits value) {
  store_word(state_.memory, aligned(Access::write, address, value.width / 8U),
             value);
}

// An interrupt may overwrite whatever is below the stack pointer.
void Machine::set_stack_pointer(Address address) {
  if (address < chip::kStackBottom || address > chip::kStackTop ||
      address % 4 != 0) {
    fault("moves its stack pointer out of 64 KiB of aligned stack");
  }
  state_.memory.unset(state_.stack_pointer(), address);
  r_[kSp] = number(address);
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
  if (!decide_(equal(r_[0], number(chip::kContext))))
    fault("gives the host another context than its own");
  if (state_.stack_pointer() % 8 != 0)
    fault("calls the host with a stack that is not aligned to 8 bytes");
  const Address back = value_of(r_[kLr]);
  if (back % 2 == 0) leave_thumb(back);
  Terms& terms = Terms::current();
  if (function == chip::kMac) {
    call_mac();
    r_[0] = terms.fresh(32);
  } else {
    r_[0] = call_storage(function == chip::kRead);
  }
  for (const unsigned lost : {1U, 2U, 3U, 12U, 14U}) r_[lost] = terms.fresh(32);
  lose_flags(state_.registers);
  state_.registers.pc = back - 1;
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
         decide_(less(r_[2] - number(2), number(longest - 1)));
}

void Machine::call_mac() {
  const Address message = value_of(r_[1]);
  const Address tag = value_of(r_[3]);
  check(Access::write, tag, sizeof(Tag));
  if (asks_for_code(message)) {
    state_.has_code = true;
    return state_.memory.set(tag, setting_.reference.code);
  }
  const std::uint32_t size = value_of(r_[2]);
  check(Access::read, message, size);
  state_.memory.set(tag, setting_.unknowns.tag(bytes_at(message, size)));
}

Bits Machine::call_storage(bool reads) {
  if (setting_.given.call.function == Function::init)
    fault("touches the storage");
  const std::uint32_t index = value_of(r_[1]);
  const Address buffer = value_of(r_[2]);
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
    if (decide_(less(number(UINT16_MAX), r_[0])))
      fault("returns more than 16 bits");
    return {extract(r_[0], 8, 8), extract(r_[0], 0, 8)};
  }
  if (decide_(less(number(MONDEX_MAX_RESPONSE - 2), r_[0] - number(2))))
    fault("returns a size that no response has");
  return bytes_at(call.response(), value_of(r_[0]));
}

void Machine::finish() {
  brancher_.end_comparison();
  Bit restored = truth(state_.stack_pointer() == chip::kStackTop);
  for (unsigned i = kFirstKept; i <= kLastKept; ++i)
    restored = restored & equal(r_[i], callers_register(i));
  if (!decide_(restored)) fault("does not restore its caller's registers");
  if (setting_.given.call.function == Function::init) return;
  const Octets given = response();
  setting_.require(state_, storage_.answer(state_.storage.slots, given));
}

}  // namespace mondex::firmware
