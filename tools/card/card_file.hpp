// A simulated card that lives in a file. docs/card-format.md has the layout.
#pragma once

#include <sys/types.h>

#include <optional>

#include "purse/card.hpp"
#include "purse/keys/layer.hpp"
#include "tools/card/emulated_card.hpp"
#include "tools/card/scheme_keys.hpp"
#include "tools/io/protect.hpp"
#include "tools/transport/socket.hpp"

namespace mondex::card {

/// What a new card is issued with.
struct Terms {
  Native::Name name = 0;
  Native::Value balance = 0;
  Limits<> limits{UINT64_MAX, UINT32_MAX, kLogSlots};
  /// Only a card with keys of its own has one.
  std::optional<keys::Date> expiry;
};

/// A simulated power cut in the middle of a write.
struct Tear {
  std::uint64_t write = 0;  ///< Writes count from 1. With 0, none is cut.
  std::size_t bytes = kSlotSize / 2;  ///< This much of the slot is written.
};

class CardFile final : Storage, keys::ListStorage, Mac {
 public:
  /// Locks the file and powers the card up. Throws BadInput if it is no sound
  /// card, and Refused if another process still has it after `patience`. If
  /// there is `firmware`, it runs in place of the rules and must outlive this.
  CardFile(io::Path path, const Rules<>& rules,
           transport::Duration patience = {}, Tear tear = {},
           const chip::Image* firmware = nullptr);
  /// The same, but only for its `state`. It never writes to the file.
  struct ReadOnly {};
  CardFile(io::Path path, ReadOnly tag, transport::Duration patience);
  CardFile(const CardFile&) = delete;
  CardFile& operator=(const CardFile&) = delete;

  /// A card with keys of its own has two more blocks, for its block list.
  static constexpr std::size_t size_for(Keying keying) {
    return (keying == Keying::per_card ? 4 : 2) * io::kCardHalfSize;
  }
  /// Takes a card's blocks now, so that a full disk cannot stop it later.
  static void reserve(const io::Descriptor& empty, const io::Path& name,
                      Keying keying);
  /// Writes a new card into a blank file, which is to be called `name`.
  static void create(const io::Path& blank, const io::Path& name,
                     const SchemeKeys& scheme, const Terms& terms);

  /// Returns the response, or nothing if the power has been cut.
  std::optional<keys::LongApdu> transmit(Bytes command);
  Sw reset();

  /// The state is blank if firmware runs the card.
  [[nodiscard]] const CardState& state() const { return card_.state(); }
  /// The scheme's key, or the card's own.
  [[nodiscard]] const keys::Key& key() const { return credentials_.own_key; }
  [[nodiscard]] bool has_own_keys() const { return layer_.has_value(); }
  [[nodiscard]] bool torn() const {
    return tear_.write != 0 && writes_ >= tear_.write;
  }
  /// Gives the system's reason for the last failure to read or write.
  [[nodiscard]] std::string fault() const;

 private:
  CardFile(io::Path path, const Rules<>& rules, int access);

  void power_up(transport::Duration patience, const chip::Image* firmware);
  void lock(transport::Duration patience);
  void use(const keys::Credentials& credentials, Keying keying);
  void read_keys();
  [[nodiscard]] Keying keying() const {
    return layer_ ? Keying::per_card : Keying::shared;
  }
  bool mend_headers();
  /// Keeps the reason if a system call failed.
  bool note(bool succeeded);
  bool read_at(off_t offset, std::span<std::uint8_t> bytes);
  bool read_synced(off_t offset, std::span<std::uint8_t> bytes);
  bool write_at(off_t offset, Bytes bytes);
  bool sync();
  bool read(unsigned slot, std::span<std::uint8_t, kSlotSize> bytes) override;
  bool write(unsigned slot,
             std::span<const std::uint8_t, kSlotSize> bytes) override;
  bool read_list(unsigned slot, Slot& bytes) override;
  bool write_list(unsigned slot, const Slot& bytes) override;
  [[nodiscard]] Tag tag(Bytes message) const override;

  io::Path path_;
  io::Descriptor file_;
  /// With a shared key, only `own_key` is used.
  keys::Credentials credentials_;
  std::optional<keys::Layer> layer_;
  Card card_;
  std::optional<EmulatedCard> emulated_;
  bool read_only_;
  Tear tear_;
  std::uint64_t writes_ = 0;
  bool synced_ = false;
  int error_ = 0;
};

}  // namespace mondex::card
