#include <cstring>
#include <random>
#include "tests/support/catch.hpp"

#include "tests/support/cards.hpp"

#include "world/text/hex.hpp"

namespace mondex::test {
namespace {

/// There are millions of cuts, and HMAC would take most of their time.
struct QuickMac final : Mac {
  [[nodiscard]] Tag tag(Bytes message) const override {
    const std::size_t hash = std::hash<std::string_view>{}(
        {reinterpret_cast<const char*>(message.data()), message.size()});
    Tag made{};
    std::memcpy(made.data(), &hash, sizeof hash);
    std::memcpy(made.data() + 8, &hash, sizeof hash);
    return made;
  }
} const kMac;

/// What a torn write leaves after the bytes that it finished.
enum class Rest : std::uint8_t { old, erased, garbage, unreadable };

struct Flaky final : world::MemoryStorage {
  static constexpr std::size_t kNever = SIZE_MAX;
  std::size_t power = kNever;  ///< for this many more bytes
  Rest rest = Rest::old;
  bool dead = false;
  std::array<bool, 2> unreadable{};  ///< as flash is when its ECC fails
  std::minstd_rand noise{126};

  void restore(std::size_t bytes) {
    power = bytes;
    dead = false;
  }

  bool read(unsigned slot, std::span<std::uint8_t, kSlotSize> bytes) override {
    return !unreadable[slot] && MemoryStorage::read(slot, bytes);
  }

  bool write(unsigned slot,
             std::span<const std::uint8_t, kSlotSize> bytes) override {
    if (dead) return false;
    const std::size_t done = std::min(power, kSlotSize);
    std::copy_n(bytes.begin(), done, slots[slot].begin());
    // With power for exactly these bytes, it fails just after the last.
    dead = power <= kSlotSize;
    power -= done;
    unreadable[slot] = dead && rest == Rest::unreadable;
    const auto salt = noise();
    for (std::size_t i = done; i < kSlotSize && rest != Rest::old; ++i) {
      slots[slot][i] = rest == Rest::erased
                           ? 0xFF
                           : static_cast<std::uint8_t>(salt * i >> 7U);
    }
    return !dead;
  }
};

Flaky new_storage() {
  Flaky storage;
  REQUIRE(Card(kRules, storage, kMac).issue(kScheme, kAlice, 10, kLimits) ==
          Sw::ok);
  return storage;
}

/// Powers up with no fault, and gives the purse only if both slots then agree.
std::optional<Purse<>> recover(Flaky storage) {
  storage.restore(Flaky::kNever);
  Card card(kRules, storage, kMac);
  if (card.power_up() != Sw::ok || storage.slots[0] != storage.slots[1])
    return {};
  return card.state().purse;
}

bool is(const std::optional<Purse<>>& found, const Purse<>& purse) {
  return found && spec::same(*found, purse);
}

// Sanitizers make this ten times as slow, and every second cut runs the same
// code. So they take a sample, which includes both ends of the slot.
#ifdef __SANITIZE_ADDRESS__
constexpr std::size_t kSecondCutStride = 17;
#else
constexpr std::size_t kSecondCutStride = 1;
#endif

/// How many second cuts, during recovery, leave neither of the two states.
std::size_t bad_recoveries(const Flaky& torn, const Purse<>& old,
                           const Purse<>& next) {
  std::size_t bad = 0;
  for (std::size_t cut = 0; cut <= kSlotSize; cut += kSecondCutStride) {
    Flaky storage = torn;
    storage.restore(cut);
    const Sw status = Card(kRules, storage, kMac).power_up();
    const auto found = recover(storage);
    if (!(is(found, old) || is(found, next)) ||
        (storage.dead && status == Sw::ok))
      ++bad;
  }
  return bad;
}

TEST_CASE("power is cut at every byte, and again during recovery", "[long]") {
  Flaky storage = new_storage();
  storage.rest =
      GENERATE(Rest::old, Rest::erased, Rest::garbage, Rest::unreadable);
  for (const Step& step : every_operation()) {
    const Purse<> old = recover(storage).value_or(Purse<>{});
    const Apdu command = world::command_for(step, old, kMac);
    const Flaky before = storage;
    REQUIRE(status_of(Card(kRules, storage, kMac).transmit(command.bytes())) ==
            Sw::ok);
    const Purse<> next = recover(storage).value_or(Purse<>{});

    for (std::size_t cut = 0; cut <= 2 * kSlotSize + 1; ++cut) {
      CAPTURE(step.op, cut);
      Flaky torn = before;
      torn.restore(cut);
      const Apdu reply = Card(kRules, torn, kMac).transmit(command.bytes());
      const auto found = recover(torn);
      REQUIRE(torn.dead == (cut <= 2 * kSlotSize && step.op != Op::resend));
      if (torn.dead) {
        REQUIRE(world::hex(reply.bytes()) == "6581");
        REQUIRE((is(found, old) || is(found, next)));
        REQUIRE(bad_recoveries(torn, old, next) == 0);
      } else {
        REQUIRE(is(found, next));
      }
    }
  }
}

TEST_CASE("a command that leaves the purse as it was writes nothing") {
  TestCard card(new_purse(kAlice, 10, kLimits));
  const auto writes = [&](const Step& step) {
    const std::uint64_t generation = card.card.state().generation;
    REQUIRE(card.send(step) == Sw::ok);
    return card.card.state().generation != generation;
  };
  CHECK_FALSE(writes(give(kAlice, Op::abort)));
  CHECK_FALSE(writes(give(kAlice, Op::increase, 0)));
  for (const Step& step : every_operation()) {
    CHECK(writes(step) == (step.op != Op::resend));
    if (step.op == Op::read) CHECK_FALSE(writes(step));
  }
}

TEST_CASE("a refusal that changes a variant's purse is stored") {
  struct AbortsFirst final : Rules<> {
    Reply<> start_from(Purse<>& purse, const Start<>& start) const override {
      abandon(purse);
      return Rules::start_from(purse, start);
    }
  } const rules;
  TestCard card(new_purse(kAlice, 10, kLimits), rules);
  REQUIRE(card.send(start_from(kPayment)) == Sw::ok);
  REQUIRE(card.send(start_from({kAlice, kBob, 11})) != Sw::ok);
  REQUIRE(card.card.power_up() == Sw::ok);
  CHECK(card.purse().status == Status::ea_from);
}

TEST_CASE("power is cut at every byte of issuing") {
  for (std::size_t cut = 0; cut <= 2 * kSlotSize; ++cut) {
    Flaky storage;
    storage.restore(cut);
    REQUIRE(Card(kRules, storage, kMac).issue(kScheme, kAlice, 10, kLimits) ==
            Sw::write_failed);
    storage.restore(Flaky::kNever);
    (void)Card(kRules, storage, kMac).issue(kScheme, kAlice, 10, kLimits);
    REQUIRE(is(recover(storage), new_purse(kAlice, 10, kLimits)));
  }
}

TEST_CASE("damage to any byte of a resting card does not roll it back") {
  TestCard resting(new_purse(kAlice, 10, kLimits));
  for (const Step& step : every_operation()) {
    REQUIRE(resting.send(step) == Sw::ok);
    for (std::size_t at = 0; at < 2 * kSlotSize; ++at) {
      world::MemoryStorage storage = resting.storage;
      storage.slots[at / kSlotSize][at % kSlotSize] ^=
          static_cast<std::uint8_t>(1U << at % 8);
      Card card(kRules, storage, kKey);
      REQUIRE(card.power_up() == Sw::ok);
      REQUIRE(spec::same(card.state().purse, resting.purse()));
      REQUIRE(storage.slots == resting.storage.slots);
    }
  }
}

TEST_CASE("a card that is damaged in both slots refuses and says so") {
  TestCard card(new_purse(kAlice, 10, kLimits));
  card.storage.slots[0][30] ^= 1U;
  card.storage.slots[1][90] ^= 1U;
  CHECK(card.card.power_up() == Sw::damaged);
  CHECK(card.send(start_from(kPayment)) == Sw::damaged);
}

TEST_CASE("storage that cannot be read is not taken for blank") {
  Flaky storage = new_storage();
  const unsigned slot = GENERATE(0U, 1U);
  storage.unreadable.at(slot) = true;
  storage.slots.at(1 - slot) = {};
  CHECK(Card(kRules, storage, kMac).issue(kScheme, kAlice, 99, kLimits) ==
        Sw::read_failed);
  storage.unreadable = {};
  CHECK(is(recover(storage), new_purse(kAlice, 10, kLimits)));
}

TEST_CASE("a slot of a newer version is left alone") {
  TestCard card(new_purse(kAlice, 10, kLimits));
  auto& slot = card.storage.slots.at(GENERATE(0U, 1U));
  ++slot[0];
  std::ranges::copy(kKey.tag(Bytes(slot).first(kSlotSize - sizeof(Tag))),
                    slot.end() - sizeof(Tag));
  const auto stored = card.storage.slots;
  CHECK(card.card.power_up() == Sw::newer_storage);
  CHECK(card.card.issue(kScheme, kAlice, 1, kLimits) == Sw::newer_storage);
  CHECK(card.storage.slots == stored);
}

TEST_CASE("after a failed write a card answers nothing from memory") {
  Flaky storage = new_storage();
  Card card(kRules, storage, kMac);
  const auto send = [&](const Step& step) {
    return status_of(card.transmit(world::command_for(step, {}, kMac).bytes()));
  };
  REQUIRE(send(start_from(kPayment)) == Sw::ok);
  storage.restore(100);
  REQUIRE(send(give(kAlice, Op::req, kPayment)) == Sw::write_failed);
  // A val now would be for a debit that the next power-up forgets.
  CHECK(send(give(kAlice, Op::resend)) == Sw::write_failed);
  storage.restore(Flaky::kNever);
  CHECK(send(give(kAlice, Op::resend)) == status_word(Refusal::not_waiting));
  CHECK(card.state().purse.balance == 10);
}

TEST_CASE("the newer slot wins, whichever it is") {
  TestCard card(new_purse(kAlice, 10, kLimits));
  const auto old = card.storage.slots[0];
  REQUIRE(card.send(start_from(kPayment)) == Sw::ok);
  card.storage.slots.at(GENERATE(0U, 1U)) = old;
  CHECK(card.card.power_up() == Sw::ok);
  CHECK(card.purse().status == Status::epr);
}

}  // namespace
}  // namespace mondex::test
