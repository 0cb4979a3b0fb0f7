#include "props/search/search.hpp"

#include "tests/support/catch.hpp"
#include "world/stop.hpp"

namespace mondex::props {
namespace {

/// The cells of a square, from one corner, with steps right and down.
struct Grid : Model {
  static constexpr State kSide = 600;
  static constexpr State cell(State x, State y) { return x * kSide + y; }

  std::function<Marks(State)> marks = [](State) { return Marks{0}; };

  State initial() override { return 0; }
  Marks expand(State state, std::vector<State>& next, Tally& fired) override {
    if (state / kSide + 1 < kSide) next.push_back(state + kSide);
    if (state % kSide + 1 < kSide) next.push_back(state + 1);
    ++fired[0];
    return marks(state);
  }
};

/// A tree whose layers are wide enough for every thread to have work.
struct Tree : Model {
  static constexpr State kStates = 400'000;

  State initial() override { return 1; }
  Marks expand(State state, std::vector<State>& next, Tally& fired) override {
    for (State child = 0; child < 40; ++child) {
      next.push_back((state * 31 + child) % kStates);
    }
    ++fired[0];
    return 0;
  }
};

TEST_CASE("a search expands each state once, whatever its threads") {
  Tree tree;
  const Search search(tree, {.threads = GENERATE(1U, 2U, 7U)});
  CHECK(search.statistics().states == Tree::kStates);
  CHECK(search.statistics().steps() == Tree::kStates);
  CHECK(search.statistics().cut_off.empty());
}

TEST_CASE("a path is a shortest one") {
  Grid grid;
  grid.marks = [](State s) { return static_cast<Marks>(s / 600 == 7 ? 4 : 0); };
  const Search search(grid, {.threads = 2});
  CHECK(search.statistics().depth == 2 * (Grid::kSide - 1));
  CHECK(search.path_to(4).size() == 8);
  CHECK(search.path_to(8).empty());
}

TEST_CASE("a path is found beyond the layers that are kept") {
  Grid grid;
  const State goal = Grid::cell(190, 200);
  grid.marks = [&](State s) { return s == goal ? kBadState : Marks{0}; };
  const std::vector<State> path =
      Search(grid, {.threads = 2}).path_to(kBadState);
  REQUIRE(path.size() == 391);
  CHECK(path.front() == 0);
  CHECK(path.back() == goal);
  const auto is_no_step = [](State from, State to) {
    return to != from + 1 && to != from + Grid::kSide;
  };
  CHECK(std::ranges::adjacent_find(path, is_no_step) == path.end());
}

TEST_CASE("a limit on depth checks the runs of that length and no more") {
  Grid grid;
  const Marks mark = GENERATE(kBadState, kBadStep);
  grid.marks = [&](State s) { return s == Grid::cell(4, 5) ? mark : Marks{0}; };
  const std::size_t length = mark == kBadState ? 9 : 10;
  CHECK(Search(grid, {.max_depth = length}).path_to(mark).size() == 10);

  const Search shorter(grid, {.max_depth = length - 1});
  CHECK(shorter.path_to(mark).empty());
  CHECK(shorter.statistics().ended_at_max_depth());
  CHECK(shorter.statistics().checked_depth == length - 1);
  CHECK(shorter.statistics().states == length * (length + 1) / 2);
}

TEST_CASE("a limit on depth that is just enough cuts nothing off") {
  Tree tree;
  const std::size_t depth = Search(tree, {}).statistics().depth;
  CHECK(Search(tree, {.max_depth = depth}).statistics().cut_off.empty());
  CHECK(
      Search(tree, {.max_depth = depth - 1}).statistics().ended_at_max_depth());
}

TEST_CASE("a bad state is not hidden by a bad step of the same depth") {
  Grid grid;
  const bool flip = GENERATE(false, true);
  grid.marks = [&](State s) -> Marks {
    if (s != Grid::cell(0, 9) && s != Grid::cell(9, 0)) return 0;
    return (s == Grid::cell(0, 9)) == flip ? kBadStep : kBadState;
  };
  CHECK(Search(grid, {}).path_to(kBadState).size() == 10);
}

TEST_CASE("a search that is cut off says why") {
  Tree tree;
  CHECK(Search(tree, {.memory_bytes = 1000}).statistics().cut_off ==
        "the memory limit was reached");
  Grid grid;
  grid.marks = [](State) -> Marks { throw world::Inconclusive("too large"); };
  CHECK(Search(grid, {}).statistics().cut_off == "too large");
}

TEST_CASE("a search stops at the state during which it is interrupted") {
  struct Star final : Model {
    ~Star() override { world::stop_reason = nullptr; }

    State initial() override { return 0; }
    Marks expand(State state, std::vector<State>& next, Tally& fired) override {
      for (State ray = 1; state == 0 && ray <= 100; ++ray) next.push_back(ray);
      if (state != 0) world::stop_reason = "interrupted";
      ++fired[0];
      return 0;
    }
  } star;
  const Search search(star, {});
  CHECK(search.statistics().cut_off == "interrupted");
  CHECK(search.statistics().steps() == 2);
  CHECK(search.statistics().depth == 1);
  CHECK(search.statistics().checked_depth == std::size_t{0});
}

}  // namespace
}  // namespace mondex::props
