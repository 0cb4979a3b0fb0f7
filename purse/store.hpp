// Keeps a purse through the loss of power at any moment.
//
// The whole state is in each of two slots, with a generation and a tag. A
// change writes one slot and then the other, so one is always whole. Both are
// written before a reply leaves: otherwise the decay of the newer could undo a
// debit whose val has gone, and so create money. For the same reason power-up
// makes them equal before the card answers anything.
#pragma once

#include "purse/wire.hpp"

namespace mondex {

inline constexpr std::uint8_t kStorageVersion = 1;
inline constexpr std::size_t kSlotSize =
    kSealSize + 8 + kSummarySize + kLogSlots * kPaymentSize;

/// Two slots of non-volatile memory, which the embedder supplies. Writing one
/// must not disturb the other, even if the power fails.
class Storage {
 public:
  /// Each returns false if it failed. `slot` is 0 or 1.
  virtual bool read(unsigned slot,
                    std::span<std::uint8_t, kSlotSize> bytes) = 0;
  /// It returns only once the bytes would survive the loss of power.
  virtual bool write(unsigned slot,
                     std::span<const std::uint8_t, kSlotSize> bytes) = 0;

 protected:
  ~Storage() = default;
};

/// What a card keeps.
struct CardState {
  std::uint64_t generation = 0;
  std::uint64_t scheme = 0;
  Purse<> purse;
};

class Store {
 public:
  Store(Storage& storage, const Mac& mac) : storage_(storage), mac_(mac) {}

  /// Reads the newest whole slot, and mends the other.
  Sw load(CardState& state);
  /// Advances the generation and writes both slots.
  Sw save(CardState& state);

 private:
  using Slot = Buffer<kSlotSize>;

  Sw fetch(unsigned index, Slot& slot);

  Storage& storage_;
  const Mac& mac_;
};

}  // namespace mondex
