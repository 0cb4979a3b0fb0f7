// Keeps the newest block list that a card has been given.
//
// Each slot holds a list as the issuer signed it. The slot with the older list
// is written first, so no loss of power takes the card back to an earlier one.
#pragma once

#include "purse/keys/host.hpp"

namespace mondex::keys {

class ListStore {
 public:
  ListStore(ListStorage& storage, const IssuerCheck& check)
      : storage_(storage), check_(check) {}

  /// Forgets all that is not in storage.
  void reset() { holds_ = Holds::nothing; }

  /// Reads the newest list if it is not at hand, and mends the other slot. That
  /// ends any `take` which is under way, since memory has room for only one.
  Sw load();
  /// Meaningful after `load` has succeeded.
  [[nodiscard]] Bytes list() const {
    return Bytes(buffer_).first(BlockList::in(buffer_).size());
  }

  /// Takes the parts of a list in order, and keeps the list after the last.
  Sw take(std::size_t index, Bytes part);

 private:
  enum class Holds : std::uint8_t { nothing, stored_list, parts };

  Sw fetch(unsigned slot);
  Sw begin(Bytes first_part);
  Sw keep();

  ListStorage& storage_;
  IssuerCheck check_;
  Holds holds_ = Holds::nothing;
  unsigned newest_slot_ = 0;
  std::size_t next_part_ = 0;
  std::size_t expected_size_ = 0;
  ListStorage::Slot buffer_{};
};

}  // namespace mondex::keys
