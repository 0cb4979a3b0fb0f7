#include "tools/card/card_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "tools/io/protect.hpp"
#include "world/card/apdus.hpp"
#include "world/errors.hpp"
#include "world/terminal/terminal.hpp"

namespace mondex::card {
namespace {

using world::BadInput;

// A card file has two halves, each with a copy of the header and one slot of
// the card's storage. Each half is a disk block of its own, so a block that is
// torn by a power cut damages only one header and one slot.
constexpr off_t kHalfSize = io::kCardHalfSize;
constexpr auto& kMagic = io::kCardMagic;
constexpr std::size_t kHeaderSize =
    kMagic.size() + 1 + sizeof(Key::Secret) + sizeof(Tag);
constexpr std::size_t kCredentialsOffset = kHeaderSize + kSlotSize;

using Half = Buffer<kHalfSize>;
using Block = std::array<std::uint8_t, kHalfSize>;

constexpr std::uint8_t version_for(Keying keying) {
  return keying == Keying::per_card ? 2 : 1;
}

Half header(const Key& key, std::uint8_t version) {
  Half half;
  half.put(kMagic);
  half.put(version);
  half.put(key.secret());
  end_sealed(half, key);
  return half;
}

// The credentials come after the slot, so that a release which knows only
// version 1 finds a whole header, and can say that the file is newer.
Half half_with(const keys::Credentials& credentials, Keying keying,
               Bytes slot) {
  const Key own(credentials.own_key);
  Half half = header(own, version_for(keying));
  half.put(slot);
  if (keying == Keying::shared) return half;
  Buffer<sizeof(credentials) + sizeof(Tag)> sealed;
  credentials.put(sealed);
  end_sealed(sealed, own);
  half.put(sealed.bytes());
  return half;
}

/// Is all of the block as it should be, apart from its slot?
bool holds(Bytes block, const keys::Credentials& credentials, Keying keying) {
  const Half whole =
      half_with(credentials, keying, block.subspan(kHeaderSize, kSlotSize));
  return same_bytes(block.first(whole.size), whole.bytes());
}

}  // namespace

CardFile::CardFile(io::Path path, const Rules<>& rules, int access)
    : path_(std::move(path)),
      file_(open(path_.c_str(), access | O_CLOEXEC | O_NONBLOCK)),
      card_(rules, *this, *this),
      read_only_(access == O_RDONLY) {
  if (file_.get() < 0) io::fail("open", path_, errno);
}

CardFile::CardFile(io::Path path, const Rules<>& rules,
                   transport::Duration patience, Tear tear,
                   const chip::Image* firmware)
    : CardFile(std::move(path), rules, O_RDWR) {
  tear_ = tear;
  power_up(patience, firmware);
}

CardFile::CardFile(io::Path path, ReadOnly /*tag*/,
                   transport::Duration patience)
    : CardFile(std::move(path), world::kRealRules, O_RDONLY) {
  power_up(patience, nullptr);
}

void CardFile::power_up(transport::Duration patience,
                        const chip::Image* firmware) {
  lock(patience);
  read_keys();
  Storage& storage = *this;
  const Mac& mac = *this;
  if (firmware != nullptr) emulated_.emplace(*firmware, storage, mac);
  Sw status = reset();
  if (status == Sw::ok && !mend_headers()) status = Sw::write_failed;
  if (status == Sw::ok || torn()) return;
  throw BadInput(fmt::format("{}: {}{}", path_.string(),
                             world::describe(status), fault()));
}

Sw CardFile::reset() {
  if (layer_) layer_->reset();
  return emulated_ ? emulated_->power_up() : card_.power_up();
}

void CardFile::reserve(const io::Descriptor& empty, const io::Path& name,
                       Keying keying) {
  const int error =
      posix_fallocate(empty.get(), 0, static_cast<off_t>(size_for(keying)));
  if (error != 0) io::fail("create", name, error);
}

void CardFile::create(const io::Path& blank, const io::Path& name,
                      const SchemeKeys& scheme, const Terms& terms) {
  CardFile file(blank, world::kRealRules, O_RDWR);
  file.use(scheme.credentials(terms.name, terms.expiry.value_or(0)),
           scheme.keying());
  reserve(file.file_, name, scheme.keying());
  const Sw status =
      file.card_.issue(scheme.id(), terms.name, terms.balance, terms.limits);
  if (status == Sw::ok) return;
  throw BadInput(fmt::format("cannot create {}: {}{}", name.string(),
                             world::describe(status), file.fault()));
}

void CardFile::lock(transport::Duration patience) {
  io::wait_for_lock(path_, patience,
                    [&] { return flock(file_.get(), LOCK_EX | LOCK_NB) == 0; });
}

void CardFile::use(const keys::Credentials& credentials, Keying keying) {
  credentials_ = credentials;
  keys::ListStorage& lists = *this;
  if (keying == Keying::per_card) layer_.emplace(credentials_, sodium(), lists);
}

Tag CardFile::tag(Bytes message) const {
  return layer_ ? layer_->tag(message) : Key(key()).tag(message);
}

void CardFile::read_keys() {
  constexpr std::uint8_t kNewest = version_for(Keying::per_card);
  bool has_magic = false;
  for (const off_t offset : {off_t{0}, kHalfSize}) {
    Block block{};
    if (!read_at(offset, block)) continue;
    Reader in(block);
    has_magic |= same_bytes(in.take(kMagic.size()), kMagic);
    const std::uint8_t version = in.u8();
    auto found =
        keys::Credentials::in(Bytes(block).subspan(kCredentialsOffset));
    std::ranges::copy(in.take(sizeof(Key::Secret)), found.own_key.begin());
    if (!same_bytes(Bytes(block).first(kHeaderSize),
                    header(Key(found.own_key), version).bytes()))
      continue;
    if (version < 1 || version > kNewest) {
      throw BadInput(fmt::format(
          "{} is a card file of version {}; this mondex reads versions 1 to {}",
          path_.string(), version, kNewest));
    }
    const Keying keying = version == 1 ? Keying::shared : Keying::per_card;
    if (holds(block, found, keying)) return use(found, keying);
  }
  if (error_ != 0) io::fail("read", path_, error_);
  throw BadInput(path_.string() +
                 (has_magic ? " is damaged in both copies of its header"
                            : " is not a card file"));
}

// Mends a damaged header at once, because the other half then holds the only
// copy of the keys, and the next write may tear it.
bool CardFile::mend_headers() {
  for (const unsigned half : {0U, 1U}) {
    Block found{};
    if (read_at(half * kHalfSize, found) &&
        holds(found, credentials_, keying()))
      continue;
    std::array<std::uint8_t, kSlotSize> slot{};
    if (!read(1 - half, slot) || !write(half, slot)) return false;
  }
  return true;
}

std::optional<keys::LongApdu> CardFile::transmit(Bytes command) {
  error_ = 0;
  keys::LongApdu response;
  const auto pass_to = [&](auto& card) {
    if (!layer_) return response.put(card.transmit(command).bytes());
    response = layer_->transmit(command, card);
  };
  emulated_ ? pass_to(*emulated_) : pass_to(card_);
  if (torn()) return std::nullopt;
  return response;
}

std::string CardFile::fault() const {
  return error_ == 0 ? "" : fmt::format(" ({})", std::strerror(error_));
}

bool CardFile::note(bool succeeded) {
  if (!succeeded) error_ = errno;
  return succeeded;
}

// Bytes beyond the end of a short file read as zeros, which fail the checks on
// headers and slots as any other damage does.
bool CardFile::read_at(off_t offset, std::span<std::uint8_t> bytes) {
  std::ranges::fill(bytes, 0);
  return note(pread(file_.get(), bytes.data(), bytes.size(), offset) >= 0);
}

bool CardFile::sync() {
  synced_ = note(fdatasync(file_.get()) == 0);
  // Linux reports a failed sync only once, and then treats the cached pages as
  // saved. Dropping them makes the next read see what the disk really holds.
  if (!synced_) posix_fadvise(file_.get(), 0, 0, POSIX_FADV_DONTNEED);
  return synced_;
}

// A writer that was killed, or whose sync failed, leaves bytes in the cache
// that the disk lacks. A reply must not depend on bytes that a power cut could
// still undo, so the file is synced before it is read.
bool CardFile::read_synced(off_t offset, std::span<std::uint8_t> bytes) {
  return (read_only_ || synced_ || sync()) && read_at(offset, bytes);
}

bool CardFile::read(unsigned slot, std::span<std::uint8_t, kSlotSize> bytes) {
  return read_synced(slot * kHalfSize + off_t{kHeaderSize}, bytes);
}

bool CardFile::write(unsigned slot,
                     std::span<const std::uint8_t, kSlotSize> bytes) {
  // Powering up mends a slot, which a mere reader leaves undone.
  if (read_only_) return true;
  if (torn()) return false;
  ++writes_;
  Half half = half_with(credentials_, keying(), bytes);
  // The whole block is written, because to write only part of it the system
  // would first read it, and that fails if the block has gone bad.
  half.size = static_cast<std::uint16_t>(torn() ? kHeaderSize + tear_.bytes
                                                : kHalfSize);
  return write_at(slot * kHalfSize, half.bytes()) && !torn();
}

bool CardFile::write_at(off_t offset, Bytes bytes) {
  synced_ = false;
  // A short write sets no error number, and a full disk is its usual cause.
  errno = ENOSPC;
  const ssize_t count = pwrite(file_.get(), bytes.data(), bytes.size(), offset);
  return note(count == std::ssize(bytes)) && sync();
}

bool CardFile::read_list(unsigned slot, Slot& bytes) {
  return read_synced((2 + slot) * kHalfSize, bytes);
}

bool CardFile::write_list(unsigned slot, const Slot& bytes) {
  if (read_only_) return true;
  Block block{};
  std::ranges::copy(bytes, block.begin());
  return write_at((2 + slot) * kHalfSize, block);
}

}  // namespace mondex::card
