#include "props/search/state_set.hpp"

#include <future>
#include <map>
#include <random>
#include <set>

#include "tests/support/catch.hpp"

namespace mondex::props {
namespace {

std::vector<State> sorted(std::vector<State> states) {
  std::ranges::sort(states);
  return states;
}

std::vector<State> stored_at(const StateSet& set, std::size_t depth) {
  std::vector<State> states;
  set.any_of(depth, [&](State state) {
    states.push_back(state);
    return false;
  });
  return sorted(states);
}

/// Its words gain bits as it goes, and a third of them repeat earlier ones.
std::vector<State> words_within(State mask, std::size_t count) {
  std::mt19937_64 random(mask);  // NOLINT(cert-msc*): tests are seeded.
  std::vector<State> words{0, 1, mask};
  while (words.size() < count) {
    const State fresh = random() & mask >> (63 - words.size() * 63 / count);
    words.push_back(random() % 3 == 0 ? words[random() % words.size()] : fresh);
  }
  std::swap(words[2], words.back());
  return words;
}

void fill(StateSet::Batch& batch, std::span<const State> states) {
  batch.clear();
  for (const State each : states) batch.add({each});
}

std::vector<State> states_in(StateSet::Batch& batch) {
  std::vector<State> states;
  for (const Successor each : batch.all()) states.push_back(each.state);
  return states;
}

TEST_CASE("a set gives back exactly the states and depths that went in") {
  const State mask = GENERATE(State{UINT64_MAX}, State{0xFFFF},
                              State{0x00FF'0000'03FF'0007}, State{0xFF} << 56U);
  const std::size_t stride = GENERATE(std::size_t{1}, std::size_t{70'001});
  const std::vector<State> words = words_within(mask, 40'000);
  StateSet set(GENERATE(1U, 64U), [](std::size_t) {}, GENERATE(false, true));
  std::set<State> seen;
  std::map<std::size_t, std::vector<State>> expected;
  for (std::size_t layer = 0; layer < 10; ++layer) {
    const auto some = std::span(words).subspan(layer * 4000, 4000);
    std::vector<State>& fresh = expected[layer * stride];
    for (const State word : some) {
      if (seen.insert(word).second) fresh.push_back(word);
    }
    // A new batch remembers nothing, so the tables must refuse each repeat.
    StateSet::Batch batch;
    fill(batch, some);
    set.insert(batch, layer * stride, true);
    CHECK((sorted(states_in(batch)) == sorted(fresh)));
  }
  for (const auto& [depth, states] : expected)
    CHECK((stored_at(set, depth) == sorted(states)));
}

TEST_CASE("of threads that add the same state, exactly one finds it new") {
  const std::vector<State> words = words_within(0xFFF'000F'FFFF, 100'000);
  StateSet set(4, [](std::size_t) {});
  const auto add_all = [&] {
    StateSet::Batch batch;
    std::vector<State> fresh;
    for (std::size_t at = 0; at < words.size(); at += 1000) {
      const auto some = std::span(words).subspan(at, 1000);
      fill(batch, some);
      set.insert(batch, 3, at + 1000 == words.size());
      std::ranges::copy(states_in(batch), std::back_inserter(fresh));
    }
    return fresh;
  };
  std::vector<std::future<std::vector<State>>> threads(4);
  for (auto& each : threads) each = std::async(std::launch::async, add_all);
  std::vector<State> fresh;
  for (auto& each : threads)
    std::ranges::copy(each.get(), std::back_inserter(fresh));
  const std::set<State> distinct(words.begin(), words.end());
  CHECK(std::ranges::equal(sorted(fresh), distinct));
  CHECK(std::ranges::equal(stored_at(set, 3), distinct));
}

}  // namespace
}  // namespace mondex::props
