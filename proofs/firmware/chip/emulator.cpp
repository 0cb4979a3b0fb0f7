#include "proofs/firmware/chip/emulator.hpp"

#include <fmt/format.h>
#include <unicorn/unicorn.h>

#include <set>
#include <utility>

#include "purse/store.hpp"

namespace mondex::chip {
namespace {

constexpr std::uint32_t kPageSize = 4096;
constexpr std::uint64_t kMaxSteps = 10'000'000;

void must(uc_err error) {
  if (error != UC_ERR_OK)
    throw std::runtime_error(std::string("Unicorn: ") + uc_strerror(error));
}

uc_engine* new_engine(const firmware::Emulation& ids) {
  uc_engine* engine = nullptr;
  must(uc_open(static_cast<uc_arch>(ids.architecture),
               static_cast<uc_mode>(ids.mode), &engine));
  must(uc_ctl_set_cpu_model(engine, ids.model));
  return engine;
}

uc_context* saved_state(uc_engine* engine) {
  uc_context* context = nullptr;
  must(uc_context_alloc(engine, &context));
  must(uc_context_save(engine, context));
  return context;
}

void map_image(uc_engine* engine, const Image& image) {
  std::set<Address> pages;
  for (const Section& each : image.sections()) {
    const std::size_t last = (each.start + each.bytes.size() - 1) / kPageSize;
    for (Address page = each.start / kPageSize; page <= last; ++page)
      pages.insert(page);
  }
  // Unicorn takes only some hundreds of mappings, so neighbours share one.
  for (auto page = pages.begin(); page != pages.end();) {
    const std::uint64_t first = *page;
    std::size_t count = 0;
    for (; page != pages.end() && *page == first + count; ++page) ++count;
    must(uc_mem_map(engine, first * kPageSize, count * kPageSize, UC_PROT_ALL));
  }
}

}  // namespace

struct Emulator::Hooks {
  static void guarded(void* emulator, const auto& check) {
    Emulator& self = *static_cast<Emulator*>(emulator);
    if (self.failure_) return;
    try {
      check(self);
    } catch (...) {
      self.failure_ = std::current_exception();
      uc_emu_stop(self.engine_.get());
    }
  }

  static bool hangs(const Emulator& self) {
    const auto instruction = self.image_.instruction_at(self.instruction_);
    return instruction && instruction->target == self.instruction_ &&
           (instruction->control == firmware::Control::branches ||
            instruction->control == firmware::Control::may_branch);
  }

  static void on_instruction(uc_engine* engine, std::uint64_t address,
                             std::uint32_t /*size*/, void* emulator) {
    guarded(emulator, [&](Emulator& self) {
      const auto pc = static_cast<Address>(address);
      if (pc == kReturn || pc == kRead || pc == kWrite || pc == kMac) {
        uc_emu_stop(engine);
        return;
      }
      if (self.image_.section_at(pc) == nullptr)
        self.crash("jumps to " + place_of(pc, self.image_));
      if (std::exchange(self.instruction_, pc) == pc && hangs(self))
        self.crash(firmware::kHangs);
      if (self.steps_left_-- == 0) {
        throw Endless(
            "the call has not returned after 10 million instructions");
      }
    });
  }

  static bool needs_alignment(const Emulator& self) {
    const auto instruction = self.image_.instruction_at(self.instruction_);
    return !instruction || instruction->alignment != firmware::Alignment::any;
  }

  static bool on_access(uc_engine* /*engine*/, uc_mem_type type,
                        std::uint64_t address, int size, std::int64_t /*value*/,
                        void* emulator) {
    guarded(emulator, [&](Emulator& self) {
      const auto start = static_cast<Address>(address);
      const auto count = static_cast<std::uint32_t>(size);
      const bool reads = type == UC_MEM_READ || type == UC_MEM_READ_UNMAPPED;
      const Access access = reads ? Access::read : Access::write;
      self.permissions_.stack_pointer =
          self.reg(self.ids_.sp) - (reads ? 0 : self.convention_.largest_push);
      self.check(access, start, count);
      if (start % std::min(count, 4U) != 0 && needs_alignment(self)) {
        self.crash(self.permissions_.describe(access, start, count) +
                   ", which is not aligned");
      }
    });
    return false;
  }
};

Emulator::Emulator(const Image& image, Host& host, std::uint8_t fill)
    : image_(image),
      host_(host),
      fill_(fill),
      engine_(new_engine(ids_), [](uc_engine* engine) { uc_close(engine); }),
      at_reset_(saved_state(engine_.get()),
                [](uc_context* context) { uc_context_free(context); }),
      permissions_{image} {
  uc_engine* engine = engine_.get();
  map_image(engine, image);
  must(uc_mem_map(engine, kHostArea,
                  kCommandArea - kHostArea + kLongestCommand + kPageSize,
                  UC_PROT_ALL));
  uc_hook hook = 0;
  must(uc_hook_add(engine, &hook, UC_HOOK_CODE,
                   reinterpret_cast<void*>(&Hooks::on_instruction), this, 1,
                   0));
  must(uc_hook_add(engine, &hook,
                   UC_HOOK_MEM_READ | UC_HOOK_MEM_WRITE |
                       UC_HOOK_MEM_READ_UNMAPPED | UC_HOOK_MEM_WRITE_UNMAPPED,
                   reinterpret_cast<void*>(&Hooks::on_access), this, 1, 0));
}

void Emulator::start() {
  reset();
  init();
}

void Emulator::reset() {
  for (const Section& each : image_.sections()) {
    poke(each.start, each.bytes);
    if (!each.is_initialised)
      fill(each.start, static_cast<std::uint32_t>(each.bytes.size()));
  }
  started_whole_ = true;
  for (const Address each : image_.constructors())
    started_whole_ &= try_function(each, kMaxSteps);
}

bool Emulator::try_function(Address entry, std::uint64_t most_steps) {
  try {
    call_at(entry, most_steps, {Function::init}, {});
    return true;
  } catch (const Crash&) {
    return false;
  }
}

void Emulator::init() {
  fill(kCard, MONDEX_CARD_SIZE);
  std::vector<std::uint8_t> host;
  for (const Address field : host_fields(image_)) {
    for (unsigned shift = 0; shift < 32; shift += 8)
      host.push_back(static_cast<std::uint8_t>(field >> shift));
  }
  poke(kArgument, host);
  call({Function::init}, {kArgument});
}

Sw Emulator::issue(Bytes terms) {
  poke(kArgument, terms);
  return status_in(call({Function::issue}, {kArgument}));
}

Sw Emulator::power_up() { return status_in(call({Function::power_up}, {})); }

Sw Emulator::status_in(std::uint32_t result) const {
  if (result > UINT16_MAX) crash("returns more than 16 bits");
  return static_cast<Sw>(result);
}

std::vector<std::uint8_t> Emulator::transmit(Bytes command, Buffers buffers) {
  const Call transmit{Function::transmit, buffers};
  fill(transmit.response(), MONDEX_MAX_RESPONSE);
  poke(transmit.command(), command);
  permissions_.command_size = static_cast<std::uint32_t>(command.size());
  const std::uint32_t size = call(
      transmit,
      {transmit.command(), permissions_.command_size, transmit.response()});
  if (size < 2 || size > MONDEX_MAX_RESPONSE)
    crash(fmt::format("returns {} as the size of its response", size));
  return peek(transmit.response(), size);
}

std::uint32_t Emulator::call(Call call,
                             std::array<std::uint32_t, 3> arguments) {
  return call_at(image_.entry(call.function), kMaxSteps, call, arguments);
}

std::uint32_t Emulator::call_at(Address entry, std::uint64_t most_steps,
                                Call call,
                                std::array<std::uint32_t, 3> arguments) {
  permissions_.call = call;
  steps_left_ = most_steps;
  instruction_ = kReturn;
  fill(kStackBottom, kStackTop - kStackBottom);
  prepare_registers(arguments);
  run(entry);
  while (reg(ids_.pc) != kReturn) {
    call_host(reg(ids_.pc));
    run(reg(ids_.registers[convention_.link]));
  }
  check_registers();
  return reg(argument(0));
}

void Emulator::prepare_registers(std::array<std::uint32_t, 3> arguments) {
  must(uc_context_restore(engine_.get(), at_reset_.get()));
  for (const int id : ids_of(convention_.general))
    set_reg(id, callers_value(id));
  set_reg(argument(0), kCard);
  for (std::size_t i = 0; i < arguments.size(); ++i)
    set_reg(argument(i + 1), arguments.at(i));
  set_reg(ids_.sp, kStackTop);
  set_reg(ids_.registers[convention_.link], kReturn + convention_.code_mark);
}

void Emulator::check_registers() const {
  bool restored = reg(ids_.sp) == kStackTop;
  for (const int id : ids_of(convention_.kept))
    restored &= reg(id) == callers_value(id);
  if (!restored) crash("returns without restoring its caller's registers");
  for (const int id : ids_of(convention_.masks)) {
    if (reg(id) != 0) crash("returns with interrupts still held off");
  }
}

void Emulator::run(Address start) {
  const uc_err error = uc_emu_start(engine_.get(), start, UINT32_MAX, 0, 0);
  if (failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
  if (error != UC_ERR_OK) crash(fmt::format("faults: {}", uc_strerror(error)));
}

void Emulator::call_host(Address function) {
  if (function != kRead && function != kWrite && function != kMac)
    crash("stops the processor");
  if (reg(argument(0)) != kContext)
    crash("gives the host another context than its own");
  permissions_.stack_pointer = reg(ids_.sp);
  if (permissions_.stack_pointer % convention_.stack_alignment != 0)
    crash(misaligned_call(image_));
  const std::uint32_t first = reg(argument(1));
  const std::uint32_t second = reg(argument(2));
  if (function == kMac) {
    const Address tag = reg(argument(3));
    check(Access::read, first, second);
    check(Access::write, tag, MONDEX_TAG_SIZE);
    poke(tag, host_.tag(peek(first, second)));
  } else {
    if (first > 1) crash(fmt::format("asks for slot {}", first));
    check(function == kRead ? Access::write : Access::read, second, kSlotSize);
    std::vector<std::uint8_t> bytes = peek(second, kSlotSize);
    set_reg(argument(0), function == kRead ? host_.read(first, bytes)
                                           : host_.write(first, bytes));
    poke(second, bytes);
  }
  firmware::RegisterSet lost = convention_.general & ~convention_.kept;
  lost.reset(convention_.arguments[0]).reset(convention_.link);
  for (const int id : ids_of(lost)) set_reg(id, 0x01010101U * fill_);
}

void Emulator::check(Access access, Address start, std::uint32_t size) const {
  if (permissions_.stack_pointer < kStackBottom)
    crash("uses more than 64 KiB of stack");
  if (!permissions_.allow(access, start, size))
    crash(permissions_.describe(access, start, size));
}

void Emulator::crash(const std::string& what) const {
  throw Crash(fmt::format("the instruction at {} {}",
                          image_.describe(instruction_), what));
}

std::uint32_t Emulator::reg(int id) const {
  std::uint32_t value = 0;
  must(uc_reg_read(engine_.get(), id, &value));
  return value;
}

void Emulator::set_reg(int id, std::uint32_t value) {
  must(uc_reg_write(engine_.get(), id, &value));
}

int Emulator::argument(std::size_t place) const {
  return ids_.registers[convention_.arguments.at(place)];
}

std::vector<int> Emulator::ids_of(firmware::RegisterSet set) const {
  std::vector<int> ids;
  for (std::size_t i = 0; i < ids_.registers.size(); ++i) {
    if (set[i] && ids_.registers[i] != 0) ids.push_back(ids_.registers[i]);
  }
  return ids;
}

std::uint32_t Emulator::callers_value(int id) const {
  return 0x01010101U * fill_ + static_cast<unsigned>(id);
}

std::vector<std::uint8_t> Emulator::peek(Address start,
                                         std::uint32_t size) const {
  std::vector<std::uint8_t> bytes(size);
  must(uc_mem_read(engine_.get(), start, bytes.data(), size));
  return bytes;
}

void Emulator::poke(Address start, Bytes bytes) {
  must(uc_mem_write(engine_.get(), start, bytes.data(), bytes.size()));
}

void Emulator::fill(Address start, std::uint32_t size) {
  poke(start, std::vector<std::uint8_t>(size, fill_));
}

}  // namespace mondex::chip
