#include "proofs/firmware/ram.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "proofs/firmware/executor.hpp"

namespace mondex::firmware {
namespace {

constexpr std::string_view kRamPrefix = "ram.";
constexpr std::size_t kAccessesOfPowerUp = 16;

/// The card's bytes, and those of the globals that are set.
void add_addresses(const Memory& memory, std::set<Address>& addresses) {
  for (Address i = 0; i < MONDEX_CARD_SIZE; ++i)
    addresses.insert(chip::kCard + i);
  for (const Address each : memory.set_below(chip::kHostArea))
    addresses.insert(each);
}

/// Halves the list until each part can differ as a whole, or not at all.
void add_possible(std::span<const std::pair<Address, Bit>> differences,
                  const std::function<bool(Bit)>& is_possible,
                  const std::function<void(Address)>& add) {
  Path differs;
  Path same;
  for (const auto& [address, condition] : differences) {
    differs.push_back(condition);
    same.push_back(~condition);
  }
  if (!is_possible(~conjunction(same))) return;
  if (is_possible(conjunction(differs))) {
    for (const auto& [address, condition] : differences) add(address);
    return;
  }
  const std::size_t half = differences.size() / 2;
  add_possible(differences.first(half), is_possible, add);
  add_possible(differences.subspan(half), is_possible, add);
}

}  // namespace

// The last two runs only propose what RAM holds. The rows check both calls.
Ram::Ram(Program& program, BitSolver& solver, Unknowns& unknowns,
         const ArbitraryBytes& arbitrary, const Watch& watch)
    : image_(program.image()) {
  const Case init{{chip::Function::init}, Before::reset};
  const Case power_up{{chip::Function::power_up}, Before::powered_up};
  const Reference reference(power_up, unknowns, solver);
  const Require anything = [](const auto&...) {};
  slot_ = reference.purse;

  Setting first{program, solver, unknowns, init, reference, anything, watch};
  constructed_ = constructed(first);
  for (const auto& [address, writer] : arbitrary.at_reset)
    constructed_.arbitrary.insert(address);
  initialised_ = after(first, {}, {}, arbitrary.initialised);
  StorageRules storage(power_up, reference, unknowns);
  Path no_failure;
  for (std::size_t i = 0; i < kAccessesOfPowerUp; ++i)
    no_failure.push_back(equal(storage.result_of(i), number(0)));
  Setting second{program,   solver,   unknowns, power_up,
                 reference, anything, watch};
  powered_up_ = after(second, no_failure, slot_, arbitrary.powered_up);
}

/// Nothing checks this run again, so it counts only if each constructor has one
/// path, on which it breaks no claim. Otherwise the globals may be anything.
auto Ram::constructed(Setting setting) const -> Contents {
  const Convention& convention = setting.program.convention();
  bool faults = false;
  setting.require = [&](const auto&...) { faults = true; };
  Memory memory;
  for (const Address each : image_.constructors()) {
    State entry = at_entry(setting, memory);
    entry.registers.pc = each - convention.code_mark;
    for (const unsigned i : convention.arguments)
      entry.registers.r[i] = Terms::current().fresh(32);
    const Run done =
        convention.points_to_code(each) ? run(setting, entry) : Run();
    if (faults || done.ends.size() != 1 || done.ends[0].path != entry.path)
      return any_globals();
    memory = done.ends[0].memory;
  }
  Contents contents;
  for (const Address each : memory.set_below(chip::kHostArea)) {
    if (memory.get(each).is_number()) {
      contents.known.set(each, memory.get(each));
    } else {
      contents.arbitrary.insert(each);
    }
  }
  return contents;
}

auto Ram::any_globals() const -> Contents {
  Contents globals;
  for (const chip::Section& section : image_.sections()) {
    for (Address i = 0; section.writable && i < section.bytes.size(); ++i)
      globals.arbitrary.insert(section.start + i);
  }
  return globals;
}

auto Ram::after(Setting& setting, const Path& assumed, const Octets& slot,
                const ChangedBytes& arbitrary) const -> Contents {
  const bool is_init = setting.given.before == Before::reset;
  State entry = at_entry(
      setting, at_start(is_init ? Before::reset : Before::initialised, {}));
  entry.path.insert(entry.path.end(), assumed.begin(), assumed.end());
  const std::vector<State> ends = run(setting, entry).ends;

  Contents contents;
  for (const auto& [address, row] : arbitrary)
    contents.arbitrary.insert(address);
  std::set<Address> addresses;
  for (const State& end : ends) add_addresses(end.memory, addresses);
  const std::set<Bits> of_slot(slot.begin(), slot.end());
  const auto is_of_slot = [&](Bits each) { return of_slot.contains(each); };
  for (const Address address : addresses) {
    Bits byte = byte_in(ends.front().memory, address);
    for (const State& end : ends) {
      const auto taken = std::span(end.path).subspan(entry.path.size());
      byte =
          if_then_else(conjunction(taken), byte_in(end.memory, address), byte);
    }
    if (std::ranges::all_of(Terms::current().symbols_in(byte), is_of_slot)) {
      contents.known.set(address, byte);
    } else {
      contents.arbitrary.insert(address);
    }
  }
  return contents;
}

Bits Ram::byte_in(const Memory& memory, Address address) const {
  const Bits byte = firmware::byte_in(memory, image_, address);
  return byte.width != 0 ? byte : Terms::current().fresh(8);
}

Memory Ram::filled(const Contents& contents, const Octets& slot) const {
  Substitution with_slot(Substitution::Others::stay);
  for (std::size_t i = 0; i < slot.size(); ++i) {
    if (slot_[i].is_term) with_slot.give(slot_[i], slot[i]);
  }
  Memory memory;
  for (const Address each : contents.known.set_below(chip::kArgument))
    memory.set(each, with_slot(contents.known.get(each)));
  for (const Address each : contents.arbitrary) {
    memory.set(each, Terms::current().symbol(
                         fmt::format("{}{}", kRamPrefix, each), 8));
  }
  return memory;
}

Memory Ram::at_start(Before before, const Octets& slot) const {
  if (before == Before::powered_up) return filled(powered_up_, slot);
  if (before == Before::initialised) return filled(initialised_, {});
  return filled(constructed_, {});
}

std::optional<Address> Ram::address_of(Bits symbol) {
  const std::string& name = Terms::current().name(symbol);
  if (!name.starts_with(kRamPrefix)) return std::nullopt;
  return static_cast<Address>(std::stoul(name.substr(kRamPrefix.size())));
}

auto Ram::differences(const State& end, const Contents& expected,
                      const ChangedBytes& found) const -> Differences {
  const Slots& slots = end.storage.slots;
  const Memory memory = filled(
      {expected.known}, slots.are_settled() ? slots.slot[0].bytes : Octets());
  std::set<Address> addresses;
  add_addresses(memory, addresses);
  add_addresses(end.memory, addresses);
  Differences differing;
  for (const Address each : addresses) {
    if (expected.arbitrary.contains(each) || found.contains(each)) continue;
    const Bit same = equal(byte_in(end.memory, each), byte_in(memory, each));
    if (!same.is(1)) differing.emplace_back(each, ~same);
  }
  return differing;
}

Bit Ram::is_as_initialised(const State& end) const {
  Path same;
  for (const auto& [address, differs] : differences(end, initialised_, {}))
    same.push_back(~differs);
  return conjunction(same);
}

// A call may end in either of the two states that calls begin in. The one that
// `init` leaves is proved with any slots, so it will always do. The one that
// `power_up` leaves will do only if the slots are equal.
void Ram::compare(const State& end, const IsPossible& is_possible,
                  const std::string& row, ArbitraryBytes& found) const {
  const auto on_path = [&](Bit bit) { return is_possible(end.path, bit); };
  const auto note = [&](const Differences& differing, ChangedBytes& bytes) {
    add_possible(differing, on_path,
                 [&](Address each) { bytes.emplace(each, row); });
  };
  if (!end.storage.slots.are_settled())
    return note(differences(end, initialised_, found.initialised),
                found.initialised);

  // There will be another round anyway, which looks at this end again. By then
  // it may be as `init` leaves it, so no more bytes are given up for now.
  if (!found.initialised.empty()) return;
  const Bit is_initialised = is_as_initialised(end);
  const bool always_as_init =
      !is_initialised.is(0) && !on_path(~is_initialised);
  if (always_as_init) return;
  note(differences(end, powered_up_, found.powered_up), found.powered_up);
}

}  // namespace mondex::firmware
