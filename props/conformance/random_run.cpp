// A seeded random conformance test. See tours.hpp.
#include <fmt/format.h>

#include "props/conformance/script.hpp"
#include "props/conformance/tours.hpp"
#include "props/fuzz/dice.hpp"

namespace mondex::props {
namespace {

/// A step of any operation, which the card can often accept.
spec::Step<> random_step(Dice& dice, const Purse<>& purse) {
  using spec::Takes;
  spec::Operation row;
  do {
    row = dice.any_of(spec::kOperations);
  } while (row.by != spec::Performer::purse);
  spec::Step<> step{row.op};
  const Native::Value room = purse.limits.max_balance - purse.balance;
  const Native::Seq left = purse.limits.max_seq - purse.next_seq;
  switch (row.takes) {
    case Takes::start:
      step.start = {
          dice.one_of({kOther, kOther, purse.name, dice.edgy(UINT64_MAX)}),
          dice.edgy(
              dice.one_of<Native::Value>({purse.balance, room, UINT64_MAX})),
          dice.edgy(UINT32_MAX)};
      break;
    case Takes::amount: step.number = dice.up_to(left / 16); break;
    case Takes::index: step.number = dice.up_to(purse.log.size); break;
    case Takes::payment:
      step.payment = purse.payment;
      if (dice.one_in(8))
        step.payment.value ^= Native::Value{1} << dice.up_to(63U);
      break;
    case Takes::clear:
      step.clear = {purse.name, purse.log};
      if (purse.log.size == 0) step.clear.code.append({kOther, purse.name});
      break;
    case Takes::nothing:
    case Takes::records:
    case Takes::message: break;
  }
  return step;
}

}  // namespace

ConformanceTest random_run(const Purse<>& card, const Mac& mac,
                           std::uint64_t seed) {
  constexpr int kSteps = 300;
  Dice dice(rc::Random(seed ^ card.name));
  Script script(fmt::format("a random run of seed {}", seed), card, mac);
  for (int i = 0; i < kSteps; ++i) {
    // Blind steps mostly abort, so a payment under way is given more chances.
    spec::Step<> step = random_step(dice, script.purse());
    for (unsigned chances = dice.up_to(8U); chances > 0; --chances) {
      const spec::Step<> other = random_step(dice, script.purse());
      if (other.payment != Payment<>{} && script.would_accept(other))
        step = other;
    }
    script.send(step);
    if (dice.one_in(4)) script.cut_power();
    if (dice.one_in(4)) script.repeat(dice.up_to(script.steps_sent() - 1));
    script.enquire();
  }
  return std::move(script).finish();
}

}  // namespace mondex::props
