// Simplifying a term, giving it to Z3 and keeping Z3's answers change nothing.
#include "tests/support/bit_terms.hpp"
#include "tests/support/catch.hpp"

namespace mondex::firmware {
namespace {

using test::BitTerms;

/// A term, and the value that plain arithmetic gives it.
struct Known {
  Bits term;
  std::uint32_t value = 0;
};

Known combined(Known a, Known b, BitTerms& any) {
  const unsigned n =
      any.below(2) == 0 ? 8 + 8 * any.below(3) : 1 + any.below(31);
  const auto as_word = [](Bit bit, bool value) {
    return Known{zero_extend(bit), value ? 1U : 0U};
  };
  switch (any.below(15)) {
    case 0: return {a.term & b.term, a.value & b.value};
    case 1: return {a.term | b.term, a.value | b.value};
    case 2: return {a.term ^ b.term, a.value ^ b.value};
    case 3: return {a.term + b.term, a.value + b.value};
    case 4: return {a.term - b.term, a.value - b.value};
    case 5: return {a.term * number(n), a.value * n};
    case 6: return {~a.term, ~a.value};
    case 7: return as_word(equal(a.term, b.term), a.value == b.value);
    case 8: return as_word(less(a.term, b.term), a.value < b.value);
    case 9: return {zero_extend(extract(a.term, n, 32 - n)), a.value >> n};
    case 10:
      return {concat(extract(a.term, 0, 32 - n), number(0, n)), a.value << n};
    case 11:
      return {sign_extend(extract(a.term, n, 32 - n)),
              static_cast<std::uint32_t>(static_cast<int>(a.value) >> n)};
    case 12:
      return {
          multiply_high(a.term, number(b.value)),
          static_cast<std::uint32_t>(std::uint64_t{a.value} * b.value >> 32U)};
    case 13:
      return {divide(a.term, b.term), b.value == 0 ? 0 : a.value / b.value};
    default:
      return {if_then_else(extract(b.term, 0, 1), a.term, b.term),
              b.value % 2 == 1 ? a.value : b.value};
  }
}

std::vector<Known> some_terms(BitTerms& any) {
  std::vector<Known> made;
  for (int i = 0; i < 4; ++i) {
    const std::uint32_t value = i == 3 ? made[0].value : any.word();
    made.push_back({any.term_for(value), value});
  }
  while (made.size() < 24) {
    made.push_back(combined(made[any.below(made.size())],
                            made[any.below(made.size())], any));
  }
  return made;
}

TEST_CASE("a simplified term has the value of plain arithmetic") {
  for (unsigned seed = 0; seed < 3000; ++seed) {
    BitTerms any(seed);
    for (const Known& each : some_terms(any)) {
      if (any.model(each.term) != number(each.value)) FAIL("seed " << seed);
    }
  }
  SUCCEED();
}

TEST_CASE("Z3 gives each term the same value") {
  Z3Bits z3(60, {});
  BitTerms any(126);
  for (int round = 0; round < 30; ++round) {
    any.pinned.clear();
    Path right;
    for (const Known& each : some_terms(any))
      right.push_back(equal(each.term, number(each.value)));
    Path query = any.pinned;
    query.push_back(conjunction(right));
    REQUIRE(z3.ask(query).satisfiable);
    query.back() = ~query.back();
    REQUIRE_FALSE(z3.ask(query).satisfiable);
  }
}

bool has_solution(const Path& path, const std::array<Bits, 3>& symbols) {
  for (std::uint32_t all = 0; all < 64; ++all) {
    Model model(Model::Others::stay);
    for (unsigned i = 0; i < 3; ++i)
      model.give(symbols.at(i), number(all >> 2 * i, 2));
    if (model(conjunction(path)).is(1)) return true;
  }
  return false;
}

TEST_CASE("a tidied condition has the value of the deep one") {
  BitTerms any(126);
  Diagrams diagrams;
  Terms& terms = Terms::current();
  const std::array symbols = {terms.fresh(2), terms.fresh(2), terms.fresh(2)};
  const auto value = [&] {
    return symbols.at(any.below(3)) + number(any.below(4), 2);
  };
  int shortened = 0;
  for (int round = 0; round < 100; ++round) {
    Bit deep = equal(value(), value());
    Bits chosen = value();
    for (unsigned i = 0; i < 150; ++i) {
      const Bit atom = less(symbols.at(i % 3), number(2 + any.below(2), 2));
      deep = any.below(2) == 0 ? ~deep & atom : deep | ~atom;
      if (i > 140) chosen = if_then_else(deep, chosen, value());
    }
    for (const Bit each : {deep, equal(chosen, value())}) {
      const Bit tidied = diagrams.tidied(each);
      REQUIRE_FALSE(has_solution({tidied ^ each}, symbols));
      if (terms.depth(tidied) < 50) ++shortened;
    }
  }
  CHECK(shortened > 150);
}

TEST_CASE("the solver agrees with trying every value") {
  BitTerms any(126);
  BitSolver solver(60, {});
  Terms& terms = Terms::current();
  const std::array symbols = {terms.fresh(2), terms.fresh(2), terms.fresh(2)};
  const auto condition = [&] {
    const Bits a = symbols.at(any.below(3)) + number(any.below(2), 2);
    const Bits b = symbols.at(any.below(3));
    const Bit atom = any.below(2) == 0 ? equal(a, b) : less(a, b);
    return any.below(2) == 0 ? atom : ~atom;
  };
  std::array<int, 2> answers{};
  for (int round = 0; round < 150; ++round) {
    for (Path path; has_solution(path, symbols) && path.size() < 6;) {
      Bit next = condition();
      if (any.below(3) == 0) {
        const Bit other = condition();
        next = next | ~(other | condition());
      }
      const bool possible = solver.may_hold(path, next);
      path.push_back(next);
      REQUIRE(possible == has_solution(path, symbols));
      std::optional<Model> model = solver.solve(path);
      REQUIRE(possible == (model && (*model)(conjunction(path)).is(1)));
      ++answers.at(possible ? 1 : 0);
    }
  }
  CHECK(std::ranges::min(answers) > 50);
}

}  // namespace
}  // namespace mondex::firmware
