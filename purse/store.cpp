#include "purse/store.hpp"

namespace mondex {
namespace {

MONDEX_OUT_OF_LINE std::uint64_t generation_in(const Buffer<kSlotSize>& slot) {
  return body_of(slot.data).u64();
}

bool decode(Bytes slot, CardState& state) {
  Reader in = body_of(slot);
  state.generation = in.u64();
  if (!get_summary(in, state.scheme, state.purse)) return false;
  for (unsigned i = 0; i < kLogSlots; ++i)
    state.purse.log.records.items[i] = in.payment();
  return true;
}

}  // namespace

Sw Store::fetch(unsigned index, Slot& slot) {
  if (!storage_.read(index, slot.data)) return Sw::read_failed;
  if (!is_sealed(slot.data, Purpose::state, mac_)) return Sw::damaged;
  return slot.data[0] == kStorageVersion ? Sw::ok : Sw::newer_storage;
}

// There is room for one slot in memory, so the newest may be read twice.
Sw Store::load(CardState& state) {
  Slot slot;
  const Sw first = fetch(0, slot);
  if (first == Sw::newer_storage) return first;
  const std::uint64_t first_generation = generation_in(slot);
  const Sw second = fetch(1, slot);
  if (second == Sw::newer_storage) return second;
  const std::uint64_t second_generation = generation_in(slot);

  // A torn write can leave a slot unreadable, so that too is mended. If it was
  // the newer, no reply has left on the strength of it.
  unsigned stale = 0;
  if (first != Sw::ok) {
    if (second != Sw::ok) return second == Sw::damaged ? first : second;
  } else if (second != Sw::ok || first_generation > second_generation) {
    const Sw again = fetch(0, slot);
    if (again != Sw::ok) return again;
    stale = 1;
  }
  if (!decode(slot.data, state)) return Sw::damaged;

  const bool equal = first == second && first_generation == second_generation;
  return equal || storage_.write(stale, slot.data) ? Sw::ok : Sw::write_failed;
}

Sw Store::save(CardState& state) {
  Slot slot;
  const Writer out(slot);
  begin_sealed(out, Purpose::state, kStorageVersion);
  out.u64(++state.generation);
  put_summary(out, state.scheme, state.purse);
  for (unsigned i = 0; i < kLogSlots; ++i)
    out.payment(state.purse.log.records.items[i]);
  end_sealed(out, mac_);
  const bool saved =
      storage_.write(0, slot.data) && storage_.write(1, slot.data);
  return saved ? Sw::ok : Sw::write_failed;
}

}  // namespace mondex
