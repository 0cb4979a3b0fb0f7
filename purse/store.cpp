#include "purse/store.hpp"

namespace mondex {
namespace {

bool decode(Bytes slot, CardState& state) {
  Reader in = body_of(slot);
  state.generation = in.u64();
  const bool sound = get_summary(in, state.scheme, state.purse);
  for (Payment<>& record : state.purse.log.records.items) record = in.payment();
  return sound;
}

}  // namespace

Sw Store::fetch(unsigned index, Slot& slot) {
  slot.size = kSlotSize;
  if (!storage_.read(index, slot.data)) return Sw::read_failed;
  if (!is_sealed(slot.bytes(), Purpose::state, mac_)) return Sw::damaged;
  return slot.data[0] == kStorageVersion ? Sw::ok : Sw::newer_storage;
}

// There is room for one slot in memory, so the newest may be read twice.
Sw Store::load(CardState& state) {
  Slot slot;
  std::array<bool, 2> whole{};
  std::array<std::uint64_t, 2> generation{};
  Sw fault = Sw::damaged;
  for (unsigned index = 0; index < 2; ++index) {
    // A torn write can leave a slot unreadable, so that too is mended. If it
    // was the newer, no reply has left on the strength of it.
    const Sw read = fetch(index, slot);
    if (read == Sw::newer_storage) return read;
    if (read == Sw::read_failed) fault = read;
    whole[index] = read == Sw::ok;
    generation[index] = body_of(slot.bytes()).u64();
  }
  if (!whole[0] && !whole[1]) return fault;
  const bool second = whole[1] && (!whole[0] || generation[1] >= generation[0]);
  const Sw read = second ? Sw::ok : fetch(0, slot);
  if (read != Sw::ok) return read;
  if (!decode(slot.bytes(), state)) return Sw::damaged;

  const bool equal = whole[0] && whole[1] && generation[0] == generation[1];
  return equal || storage_.write(second ? 0 : 1, slot.data) ? Sw::ok
                                                            : Sw::write_failed;
}

Sw Store::save(CardState& state) {
  Slot slot;
  begin_sealed(slot, Purpose::state, kStorageVersion);
  slot.put(++state.generation);
  put_summary(slot, state.scheme, state.purse);
  for (const Payment<>& record : state.purse.log.records.items)
    slot.put(record);
  end_sealed(slot, mac_);
  const bool saved =
      storage_.write(0, slot.data) && storage_.write(1, slot.data);
  return saved ? Sw::ok : Sw::write_failed;
}

}  // namespace mondex
