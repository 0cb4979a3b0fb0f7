#include "tools/card/card_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <thread>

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
constexpr std::uint8_t kFileVersion = 1;
constexpr std::size_t kHeaderSize =
    kMagic.size() + 1 + sizeof(Key::Secret) + sizeof(Tag);

using Half = Buffer<kHalfSize>;

Half header(const Key& key, std::uint8_t version = kFileVersion) {
  Half half;
  half.put(kMagic);
  half.put(version);
  half.put(key.secret());
  end_sealed(half, key);
  return half;
}

}  // namespace

CardFile::CardFile(io::Path path, const Rules<>& rules, Key key, int access)
    : path_(std::move(path)),
      file_(open(path_.c_str(), access | O_CLOEXEC | O_NONBLOCK)),
      key_(std::move(key)),
      card_(rules, *this, key_),
      read_only_(access == O_RDONLY) {
  if (file_.get() < 0) io::fail("open", path_, errno);
}

CardFile::CardFile(io::Path path, const Rules<>& rules,
                   transport::Duration patience, Tear tear,
                   const chip::Image* firmware)
    : CardFile(std::move(path), rules, Key(), O_RDWR) {
  tear_ = tear;
  power_up(patience, firmware);
}

CardFile::CardFile(io::Path path, ReadOnly /*tag*/,
                   transport::Duration patience)
    : CardFile(std::move(path), world::kRealRules, Key(), O_RDONLY) {
  power_up(patience, nullptr);
}

void CardFile::power_up(transport::Duration patience,
                        const chip::Image* firmware) {
  lock(patience);
  read_key();
  Storage& storage = *this;
  if (firmware != nullptr) emulated_.emplace(*firmware, storage, key_);
  Sw status = reset();
  if (status == Sw::ok && !mend_headers()) status = Sw::write_failed;
  if (status == Sw::ok || torn()) return;
  throw BadInput(fmt::format("{}: {}{}", path_.string(),
                             world::describe(status), fault()));
}

void CardFile::reserve(const io::Descriptor& empty, const io::Path& name) {
  const int error = posix_fallocate(empty.get(), 0, 2 * kHalfSize);
  if (error != 0) io::fail("create", name, error);
}

void CardFile::create(const io::Path& blank, const io::Path& name,
                      const Key& key, const Terms& terms) {
  CardFile file(blank, world::kRealRules, key, O_RDWR);
  reserve(file.file_, name);
  const Sw status =
      file.card_.issue(terms.scheme, terms.name, terms.balance, terms.limits);
  if (status == Sw::ok) return;
  throw BadInput(fmt::format("cannot create {}: {}{}", name.string(),
                             world::describe(status), file.fault()));
}

void CardFile::lock(transport::Duration patience) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (flock(file_.get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno != EWOULDBLOCK) io::fail("lock", path_, errno);
    if (std::chrono::steady_clock::now() >= deadline) {
      throw world::Refused(path_.string() + " is in use by another process");
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

void CardFile::read_key() {
  bool has_magic = false;
  for (const off_t offset : {off_t{0}, kHalfSize}) {
    std::array<std::uint8_t, kHeaderSize> bytes{};
    if (!read_at(offset, bytes)) continue;
    Reader in(bytes);
    has_magic |= same_bytes(in.take(kMagic.size()), kMagic);
    const std::uint8_t version = in.u8();
    Key::Secret secret{};
    std::ranges::copy(in.take(secret.size()), secret.begin());
    key_ = Key(secret);
    if (!same_bytes(bytes, header(key_, version).bytes())) continue;
    if (version == kFileVersion) return;
    throw BadInput(fmt::format(
        "{} is a card file of version {}; this mondex reads version {}",
        path_.string(), version, kFileVersion));
  }
  if (error_ != 0) io::fail("read", path_, error_);
  throw BadInput(path_.string() +
                 (has_magic ? " is damaged in both copies of its header"
                            : " is not a card file"));
}

// Mends a damaged header at once, because the other half then holds the only
// copy of the key, and the next write may tear it.
bool CardFile::mend_headers() {
  for (const unsigned half : {0U, 1U}) {
    std::array<std::uint8_t, kHeaderSize> found{};
    if (read_at(half * kHalfSize, found) &&
        same_bytes(found, header(key_).bytes())) {
      continue;
    }
    std::array<std::uint8_t, kSlotSize> slot{};
    if (!read(1 - half, slot) || !write(half, slot)) return false;
  }
  return true;
}

std::optional<Apdu> CardFile::transmit(Bytes command) {
  error_ = 0;
  const Apdu response =
      emulated_ ? emulated_->transmit(command) : card_.transmit(command);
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
bool CardFile::read(unsigned slot, std::span<std::uint8_t, kSlotSize> bytes) {
  return (read_only_ || synced_ || sync()) &&
         read_at(slot * kHalfSize + off_t{kHeaderSize}, bytes);
}

bool CardFile::write(unsigned slot,
                     std::span<const std::uint8_t, kSlotSize> bytes) {
  // Powering up mends a slot, which a mere reader leaves undone.
  if (read_only_) return true;
  if (torn()) return false;
  ++writes_;
  synced_ = false;
  Half half = header(key_);
  half.put(Bytes(bytes).first(torn() ? tear_.bytes : kSlotSize));
  // The whole block is written, because to write only part of it the system
  // would first read it, and that fails if the block has gone bad.
  if (!torn()) half.size = kHalfSize;
  // A short write sets no error number, and a full disk is its usual cause.
  errno = ENOSPC;
  const ssize_t count =
      pwrite(file_.get(), half.data.data(), half.size, slot * kHalfSize);
  return note(count == half.size) && sync() && !torn();
}

}  // namespace mondex::card
