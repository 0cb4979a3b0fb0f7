#include <limits>
#include <vector>
#include "tests/support/catch.hpp"

#include "spec/machines/concrete.hpp"
#include "tests/support/steps.hpp"

namespace mondex::test {
namespace {

constexpr auto kMaxValue = std::numeric_limits<std::uint64_t>::max();
constexpr auto kMaxSeq = std::numeric_limits<std::uint32_t>::max();

Purse<> after(Purse<> purse, const std::vector<Step>& steps) {
  for (const Step& step : steps) {
    REQUIRE(spec::call(kRules, purse, step).refusal == Refusal::none);
  }
  return purse;
}

const Purse<> kNew = new_purse(kAlice, 10, kLimits);
const Step kAbort = give(kAlice, Op::abort);
const Step kReq = give(kAlice, Op::req, kPayment);

TEST_CASE("a payment moves its value and leaves both purses idle") {
  Purse<> alice = kNew;
  Purse<> bob = new_purse(kBob, 0, kLimits);
  CHECK(kRules.start_from(alice, {kBob, 3, 0}).message.kind == Kind::none);
  const Message<> req = kRules.start_to(bob, {kAlice, 3, 0}).message;
  const Message<> val = kRules.req(alice, req.payment).message;
  CHECK(alice.balance == 7);
  CHECK(spec::same(kRules.resend(alice).message, val));
  CHECK(spec::same(kRules.resend(bob).message, req));
  const Message<> ack = kRules.val(bob, val.payment).message;
  CHECK(spec::same(ack, spec::ack(kPayment)));
  CHECK(kRules.ack(alice, ack.payment).refusal == Refusal::none);
  CHECK(bob.balance == 3);
  CHECK(alice.status == Status::ea_from);
  CHECK(bob.status == Status::ea_to);
}

TEST_CASE("each refusal has its name, changes nothing and sends nothing") {
  const Purse<> epr = after(kNew, {start_from(kPayment)});
  const Purse<> epa = after(epr, {kReq});
  const Purse<> logged = after(epa, {kAbort});
  const Purse<> nearly_full =
      after(logged, {start_to({kBob, kAlice, 1, 0, 1})});
  const Purse<> exhausted = after(kNew, {give(kAlice, Op::increase, 9)});
  const Payment<> other{kAlice, kBob, 3, 0, 1};
  const Step clear = give(kAlice, Op::clear, log_of({kPayment}));
  const auto [purse, step, refusal] =
      GENERATE_COPY(table<Purse<>, Step, Refusal>({
          {kNew, start_from({kAlice, kAlice, 1}), Refusal::own_name},
          {exhausted, start_from(kPayment), Refusal::seq_exhausted},
          {kNew, give(kAlice, Op::increase, 10), Refusal::seq_exhausted},
          {epr, give(kAlice, Op::increase, kMaxSeq), Refusal::seq_exhausted},
          {nearly_full, start_from(kPayment), Refusal::log_full},
          {epa, start_from({kAlice, kBob, 8}), Refusal::insufficient_funds},
          {kNew, start_to({kBob, kAlice, 91}), Refusal::balance_limit},
          {kNew, start_to({kBob, kAlice, kMaxValue}), Refusal::balance_limit},
          {epa, kReq, Refusal::unexpected},
          {epa, give(kAlice, Op::val, kPayment), Refusal::unexpected},
          {epr, give(kAlice, Op::req, other), Refusal::wrong_payment},
          {epa, give(kAlice, Op::ack, other), Refusal::wrong_payment},
          {epa, give(kAlice, Op::read, 1), Refusal::no_such_record},
          {logged, give(kBob, Op::clear, logged.log), Refusal::wrong_name},
          {nearly_full, clear, Refusal::waiting},
          {kNew, clear, Refusal::log_empty},
          {logged, give(kAlice, Op::clear, log_of({kPayment, other})),
           Refusal::wrong_code},
          {epr, give(kAlice, Op::resend), Refusal::not_waiting},
      }));
  Purse<> changed = purse;
  const Reply<> reply = spec::call(kRules, changed, step);
  CHECK(reply.refusal == refusal);
  CHECK(reply.message.kind == Kind::none);
  CHECK(spec::same(changed, purse));
}

TEST_CASE("an abort logs only while waiting and keeps the counter") {
  CHECK(after(kNew, {start_from(kPayment), kAbort}).log.size == 0);
  const Purse<> purse = after(kNew, {start_from(kPayment), kReq, kAbort});
  CHECK(spec::same(purse.log, log_of({kPayment})));
  CHECK(purse.next_seq == 1);
}

TEST_CASE("read returns the record that its own abort writes") {
  Purse<> purse = after(kNew, {start_from(kPayment), kReq});
  const Reply<> reply = kRules.read(purse, 0);
  CHECK(spec::same(reply.message, spec::result(kAlice, kPayment)));
  CHECK(after(purse, {give(kAlice, Op::clear, purse.log)}).log.size == 0);
}

TEST_CASE("a purse fills to the last unit of 64 bits") {
  const Payment<> p{kAlice, kBob, kMaxValue - 1, 0, 0};
  const Purse<> bob = after(new_purse(kBob, 1, {kMaxValue, kMaxSeq, 1}),
                            {start_to(p), give(kBob, Op::val, p)});
  CHECK(bob.balance == kMaxValue);
}

}  // namespace
}  // namespace mondex::test
