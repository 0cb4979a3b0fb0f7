#include "purse/keys/list_store.hpp"

namespace mondex::keys {

Sw ListStore::fetch(unsigned slot) {
  if (!storage_.read_list(slot, buffer_)) return Sw::read_failed;
  const bool is_whole = BlockList::in(buffer_).count <= kMaxBlocked &&
                        check_(list(), kBlockList) == Sw::ok;
  return is_whole ? Sw::ok : Sw::no_list;
}

Sw ListStore::load() {
  if (holds_ == Holds::stored_list) return Sw::ok;
  holds_ = Holds::nothing;
  const Sw first = fetch(0);
  const std::uint32_t first_number = BlockList::in(buffer_).number;
  Sw status = fetch(1);
  const std::uint32_t second_number = BlockList::in(buffer_).number;
  const bool are_equal = first == status && first_number == second_number;
  newest_slot_ = 1;
  if (first == Sw::ok && (status != Sw::ok || first_number > second_number)) {
    newest_slot_ = 0;
    status = fetch(0);
  }
  if (status == Sw::ok) holds_ = Holds::stored_list;
  // Damage to the newer slot would otherwise bring the older list back. The
  // list is good whether or not this write succeeds.
  if (status == Sw::ok && !are_equal)
    (void)storage_.write_list(1 - newest_slot_, buffer_);
  // A torn write can leave a slot unreadable, and a new list must mend that.
  return status == Sw::read_failed && first == Sw::no_list ? first : status;
}

Sw ListStore::begin(Bytes first_part) {
  if (first_part.size() < kListHeaderSize) return Sw::wrong_length;
  const BlockList offered = BlockList::in(first_part);
  if (offered.count > kMaxBlocked) return Sw::bad_field;
  const Sw loaded = load();
  if (loaded == Sw::read_failed) return loaded;
  if (loaded == Sw::ok && offered.number <= BlockList::in(buffer_).number)
    return Sw::old_list;
  holds_ = Holds::parts;
  next_part_ = 0;
  expected_size_ = offered.size();
  for (std::uint8_t& byte : buffer_) byte = 0;
  return Sw::ok;
}

Sw ListStore::take(std::size_t index, Bytes part) {
  if (index == 0) {
    const Sw begun = begin(part);
    if (begun != Sw::ok) return begun;
  }
  if (holds_ != Holds::parts || index != next_part_)
    return Sw::wrong_parameters;
  if (part.size() !=
      part_of(Bytes(buffer_).first(expected_size_), index).size())
    return Sw::wrong_length;
  std::size_t end = next_part_++ * kPartSize;
  for (const std::uint8_t byte : part) buffer_[end++] = byte;
  return end < expected_size_ ? Sw::ok : keep();
}

Sw ListStore::keep() {
  holds_ = Holds::nothing;
  const Sw checked = check_(list(), kBlockList);
  if (checked != Sw::ok) return checked;
  if (!storage_.write_list(1 - newest_slot_, buffer_) ||
      !storage_.write_list(newest_slot_, buffer_))
    return Sw::write_failed;
  holds_ = Holds::stored_list;
  return Sw::ok;
}

}  // namespace mondex::keys
