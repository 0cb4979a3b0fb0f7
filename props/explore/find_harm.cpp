#include "props/explore/find_harm.hpp"

#include "props/explore/explore.hpp"

namespace mondex::props {

std::optional<world::Scenario> find_harm(const spec::Protocol<>& protocol,
                                         const Budget& budget) {
  // Some faults cost nothing until a second record, or until a balance wraps.
  constexpr std::array<world::Bounds, 3> kWorlds{
      {{.purses = 2, .max_seq = 2, .max_value = 2, .log_capacity = 2},
       {.purses = 3, .max_seq = 2, .log_capacity = 2, .issuer = false},
       {.purses = 2,
        .max_seq = 2,
        .balance = UINT64_MAX,
        .log_capacity = 1,
        .issuer = false,
        .max_balance = UINT64_MAX}}};
  ExploreOptions options{.checks = world::Checks::safety, .budget = budget};
  // A purse with fields of its own has far more states, and each costs more.
  options.budget.max_states = protocol.table.stands_alone ? 10'000 : 200'000;
  for (const world::Bounds& bounds : kWorlds) {
    Exploration found = explore(protocol, bounds, options);
    if (found.trace) return std::move(found.trace);
  }
  return std::nullopt;
}

}  // namespace mondex::props
