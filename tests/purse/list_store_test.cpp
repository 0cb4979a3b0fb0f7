#include "purse/keys/list_store.hpp"

#include <numeric>

#include "tests/support/cards.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/memory_lists.hpp"
#include "tools/card/scheme_keys.hpp"

namespace mondex::test {
namespace {

/// It loses power after so many more bytes have been written.
struct TearingLists final : MemoryLists {
  std::size_t left = SIZE_MAX;

  bool write_list(unsigned slot, const Slot& bytes) override {
    const std::size_t count = std::min(left, bytes.size());
    std::copy_n(bytes.begin(), count, slots.at(slot).begin());
    left -= count;
    return count == bytes.size();
  }
};

struct CardWithLists {
  card::SchemeKeys scheme{kScheme, kKey, card::Keying::per_card};
  keys::Credentials credentials = scheme.credentials(1, 0);
  TearingLists storage;
  keys::ListStore store{storage, {credentials, card::sodium()}};

  Sw give(std::uint32_t number, std::size_t cut_after = SIZE_MAX) {
    std::vector<keys::Name> names(keys::kMaxBlocked);
    std::iota(names.begin(), names.end(), number);
    const card::Signed list = scheme.block_list(number, 0, names);
    storage.left = cut_after;
    Sw status = Sw::ok;
    for (std::size_t i = 0;
         status == Sw::ok && i * keys::kPartSize < list.size(); ++i)
      status = store.take(i, keys::part_of(list, i));
    return status;
  }

  std::uint32_t number_at_power_up() {
    store.reset();
    REQUIRE(store.load() == Sw::ok);
    return keys::BlockList::in(store.list()).number;
  }
};

}  // namespace

TEST_CASE("no two power cuts take a card back to an older block list") {
  constexpr std::size_t kSize = keys::kMaxListSize;
  constexpr std::array<std::size_t, 7> kCuts{
      0, 15, kSize - 1, kSize, kSize + 15, 2 * kSize - 1, 2 * kSize};
  for (const std::size_t first : kCuts) {
    for (const std::size_t second : kCuts) {
      CardWithLists card;
      REQUIRE(card.give(1) == Sw::ok);
      CHECK((card.give(2, first) == Sw::ok) == (first == 2 * kSize));
      const std::uint32_t held = card.number_at_power_up();
      CHECK((held == 2 || first < kSize));
      (void)card.give(3, second);
      CHECK(card.number_at_power_up() >= (second < kSize ? held : 3));
    }
  }
}

TEST_CASE("a block list outlives damage to either slot") {
  for (const unsigned slot : {0U, 1U}) {
    CardWithLists card;
    REQUIRE(card.give(7) == Sw::ok);
    card.storage.slots.at(slot).at(keys::kListHeaderSize) ^= 1U;
    CHECK(card.number_at_power_up() == 7);
    // That power-up has mended the slot, so the other can fail in its turn.
    card.storage.slots.at(1 - slot).back() ^= 1U;
    CHECK(card.number_at_power_up() == 7);
    for (auto& each : card.storage.slots) each.back() ^= 1U;
    card.store.reset();
    CHECK(card.store.load() == Sw::no_list);
  }
}

}  // namespace mondex::test
