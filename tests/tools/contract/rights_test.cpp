// The three enforcements of rights against trying every assignment.
#include "tests/support/catch.hpp"

#include "tests/support/formulas.hpp"
#include "tests/support/property.hpp"
#include "tools/contract/language/monitor.hpp"

namespace mondex::contract {
namespace {

using test::formulas::below;
using test::formulas::pick;

/// For each use, the rights that were active then and name its action.
using Uses = std::vector<std::set<Id>>;

/// Tries every way, keeping the different counts of uses that can be left.
bool can_match(const Contract& contract, const Uses& uses) {
  std::vector<std::uint32_t> at_first;
  at_first.reserve(contract.items.size());
  for (const Item& item : contract.items) at_first.push_back(item.uses);
  std::set ways{at_first};
  for (const std::set<Id>& rights : uses) {
    for (const auto& way : std::exchange(ways, {})) {
      for (const Id right : rights) {
        std::vector<std::uint32_t> left = way;
        if (left[right]-- > 0) ways.insert(left);
      }
    }
  }
  return !ways.empty();
}

constexpr Id kRights = 6;

/// Every action needs a right. With `changing`, some rights are pending, and
/// some can be cancelled.
Contract any_contract(const std::vector<std::string>& lists, bool changing) {
  std::string rights = "actions a b c;";
  std::string powers = "pending never: right a|b|c;";
  for (Id right = 0; right < kRights; ++right) {
    const std::string name = "r" + std::to_string(right);
    const auto empower = [&](const std::string& verb) {
      powers.append(verb)
          .append(name)
          .append(": always P(me_")
          .append(verb)
          .append("_")
          .append(name)
          .append(");");
    };
    if (changing && below(3) == 0) {
      rights += "pending ";
      empower("enact");
    }
    if (changing && below(3) == 0) empower("cancel");
    rights += name + ": right " + pick({"", "", "", "0 ", "2 ", "3 "}) +
              pick(lists) + ";";
  }
  return parse_contract(rights + powers);
}

struct Tally {
  int refused = 0;
  int valid_but_refused = 0;
};

void random_run(Contract contract, Enforcement enforcement, Tally& tally) {
  Monitor monitor(contract, enforcement);
  std::set<Id> active;
  std::set<Id> pending;
  for (Id id = 0; id < kRights; ++id)
    (contract.items[id].pending ? pending : active).insert(id);
  Uses uses;
  for (int i = 0; i < 20; ++i) {
    const auto action = static_cast<Id>(
        below(static_cast<int>(contract.actions.list().size())));
    if (const auto change = contract.change(contract.actions[action])) {
      const bool enact = change->verb == Change::Verb::enact;
      if ((enact ? pending : active).erase(change->item) == 0) continue;
      if (enact) active.insert(change->item);
      RC_ASSERT(
          monitor.change(contract.actions[action], *change).refusal.empty());
      continue;
    }
    Step step{action};
    if (below(4) == 0) step.push_back(2);
    Uses more = uses;
    for (const Id each : step) {
      std::erase_if(more.emplace_back(active), [&](Id right) {
        return !contract.items[right].actions.contains(each);
      });
    }
    if (monitor.step(step, 0).refusal.empty()) {
      RC_ASSERT(can_match(contract, more));
      uses = more;
    } else {
      ++tally.refused;
      tally.valid_but_refused += can_match(contract, more) ? 1 : 0;
    }
  }
}

/// Fails if a use is accepted that no matching allows.
int valid_but_refused(Enforcement enforcement,
                      const std::vector<std::string>& lists, bool changing) {
  Tally tally;
  test::check_property(5, [&] {
    random_run(any_contract(lists, changing), enforcement, tally);
  });
  CHECK(tally.refused > 100);
  return tally.valid_but_refused;
}

const std::vector<std::string> kLists{"a", "c", "a|b", "a|c", "b|c", "a|b|c"};

TEST_CASE("offline enforcement accepts just what can be matched") {
  const Enforcement enforcement = Enforcement::offline;
  CHECK(valid_but_refused(enforcement, kLists, GENERATE(false, true)) == 0);
}

TEST_CASE("online enforcement is sound, but refuses some valid uses") {
  CHECK(valid_but_refused(Enforcement::online, kLists, GENERATE(false, true)) >
        0);
}

TEST_CASE("online enforcement is complete for rights to a single action") {
  CHECK(valid_but_refused(Enforcement::online, {"a", "b", "c"}, false) == 0);
}

}  // namespace
}  // namespace mondex::contract
