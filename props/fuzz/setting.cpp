#include "props/fuzz/setting.hpp"

#include <utility>
#include "props/fuzz/fuzz.hpp"

namespace mondex::props {
namespace {

/// A fault may begin at a rare balance, which a purse has before or after it
/// pays, or at a rare value, which a payer must be able to afford.
void favour_amounts(Dice& dice, const std::vector<Native::Value>& amounts,
                    world::Scenario& run) {
  Native::Value& max = run.limits.max_balance;
  max = dice.one_in(6) ? about_one_of(dice, amounts) : UINT64_MAX;
  for (auto& [n, balance] : run.balances) {
    const Native::Value rare = about_one_of(dice, amounts);
    const Native::Value another = dice.any_of(amounts);
    balance = std::min(max, dice.one_of<Native::Value>(
                                {rare, rare, rare + another, rare - another, 0,
                                 std::max(rare, max / 2)}));
  }
}

/// A name that is not the least that is free must be written as its number.
void favour_names(Dice& dice, const std::vector<Native::Name>& names,
                  world::Scenario& run) {
  const auto balances = std::exchange(run.balances, {});
  run.labels = world::Labels(run.labels.table());
  const auto new_name = [&] {
    Native::Name n = dice.one_in(4) ? 1 : about_one_of(dice, names);
    while (n == 0 || run.labels.by_name().contains(n)) ++n;
    run.labels.add(n, std::to_string(n));
    return n;
  };
  for (const auto& [was, balance] : balances)
    run.balances[new_name()] = balance;
  new_name();  // This one is a stranger's.
}

/// Some runs have none, since a thief leaves less room for the other tactics.
void add_stolen_cards(Dice& dice, world::Scenario& run) {
  Native::Name n = 1;
  for (auto left = dice.one_of({0, 1, 1, 1, 2}); left > 0; --left) {
    while (run.labels.by_name().contains(n)) ++n;
    run.labels.add(n, std::to_string(n));
    run.stolen.insert(n);
  }
}

}  // namespace

world::Scenario any_setting(Dice& dice, std::uint32_t purses,
                            const spec::Table& table,
                            const world::RareNumbers& rare) {
  if (purses == 0)
    purses = 2 + dice.up_to(dice.one_of({1U, 3U, kMaxFuzzPurses - 2}));
  world::Scenario run{
      {dice.one_of<Native::Value>(
           {5, 1000, 1ULL << 32U, 1ULL << 63U, UINT64_MAX, UINT64_MAX}),
       dice.one_of<Native::Seq>(
           {1 + dice.up_to(11U), 40, 1000, UINT32_MAX, UINT32_MAX}),
       dice.one_of({1U, 2U, 2U, 1 + dice.up_to(kLogSlots - 1), kLogSlots})},
      world::Labels::stock(purses, table)};
  run.labels.add(purses + 1, "mallory");
  for (Native::Name n = 1; n <= purses; ++n) {
    const Native::Value max = run.limits.max_balance;
    run.balances[n] =
        dice.one_in(2) ? dice.edgy(max) : std::min<Native::Value>(max / 2, 20);
  }
  if (!rare.amounts.empty()) favour_amounts(dice, rare.amounts, run);
  if (!rare.names.empty()) favour_names(dice, rare.names, run);
  if (!rare.counters.empty()) {
    run.limits.max_seq =
        dice.one_in(6) ? about_one_of(dice, rare.counters) : UINT32_MAX;
  }
  if (table.with_thief) add_stolen_cards(dice, run);
  return run;
}

}  // namespace mondex::props
