// Cards in memory, for tests.
#pragma once

#include "purse/card.hpp"
#include "tests/support/steps.hpp"
#include "tools/card/key.hpp"
#include "world/card/apdus.hpp"
#include "world/card/memory_storage.hpp"

namespace mondex::test {

inline constexpr std::uint64_t kScheme = 7;
inline const card::Key kKey({1, 2, 3});

inline Sw status_of(const Apdu& response) {
  return Response(response.bytes()).status;
}

struct TestCard {
  world::MemoryStorage storage;
  Card card;

  explicit TestCard(const Purse<>& purse, const Rules<>& rules = kRules)
      : card(rules, storage, kKey) {
    (void)card.issue(kScheme, purse.name, purse.balance, purse.limits);
  }

  [[nodiscard]] const Purse<>& purse() const { return card.state().purse; }
  [[nodiscard]] Apdu command(const Step& step) const {
    return world::command_for(step, purse(), kKey);
  }
  Sw send(Bytes bytes) { return status_of(card.transmit(bytes)); }
  Sw send(const Step& step) { return send(command(step).bytes()); }
};

/// Steps that take a new Alice with 10 through every operation, all accepted.
inline std::vector<Step> every_operation() {
  const Payment<> received{kBob, kAlice, 2, 0, 1};
  const Payment<> first_lost{kAlice, kBob, 1, 2, 1};
  const Payment<> second_lost{kBob, kAlice, 1, 2, 3};
  return {start_from(kPayment),
          give(kAlice, Op::req, kPayment),
          give(kAlice, Op::resend),
          give(kAlice, Op::ack, kPayment),
          start_to(received),
          give(kAlice, Op::val, received),
          start_from(first_lost),
          give(kAlice, Op::req, first_lost),
          give(kAlice, Op::abort),
          start_to(second_lost),
          give(kAlice, Op::read, 1),
          give(kAlice, Op::clear, log_of({second_lost, first_lost})),
          give(kAlice, Op::increase, 2)};
}

}  // namespace mondex::test
