// Wrong purses, each of which one kind of obligation exists to catch.
#include "proofs/prover.hpp"

#include "tests/support/catch.hpp"

#include "proofs/symbolic/any_world.hpp"
#include "purse/rules.hpp"

namespace mondex::proofs {
namespace {

using Real = Rules<Symbolic>;
using Answered = Reply<Symbolic>;
using world::Verdict;

Verdict verdict(const Real& rules, const char* obligation) {
  return prove_on_symbols(rules, {.only = obligation}).verdict();
}

bool refuted(const Real& rules, const char* obligation) {
  return verdict(rules, obligation) == Verdict::violated;
}

TEST_CASE("a purse that pays the wrong party is refuted") {
  struct Wrong final : Real {
    Answered start_from(Purse<Symbolic>& purse,
                        const Start<Symbolic>& start) const override {
      return Real::start_from(purse, {666, start.value, start.seq});
    }
  } const rules;
  CHECK(refuted(rules, "purse/startFrom/holds-as-asked"));
  CHECK(refuted(rules, "purse/payment/completes"));
}

TEST_CASE("a purse that refuses every ack is refuted") {
  struct Wrong final : Real {
    Answered ack(Purse<Symbolic>&, AnyPayment) const override {
      return {Refusal::unexpected};
    }
  } const rules;
  CHECK(refuted(rules, "concrete/ack/can-succeed"));
  CHECK(refuted(rules, "purse/ack/refused-only-with-cause"));
}

TEST_CASE("a guard that wraps is refuted") {
  struct Wrong final : Real {
    Bool has_headroom(const Purse<Symbolic>& purse,
                      Value value) const override {
      return purse.balance + value <= purse.limits.max_balance;
    }
  } const rules;
  CHECK(refuted(rules, "concrete/startTo/no-wrap"));
}

TEST_CASE("a guard that narrows is refuted") {
  struct Wrong final : Real {
    Bool has_funds(const Purse<Symbolic>& purse, Value value) const override {
      return Value(Seq(value)) <= purse.balance;
    }
  } const rules;
  CHECK(refuted(rules, "concrete/startFrom/no-wrap"));
}

TEST_CASE("an index that is used before its check is refuted") {
  struct Wrong final : Real {
    Answered read(Purse<Symbolic>& purse, Count index) const override {
      (void)purse.log.records.get(index);
      return Real::read(purse, index);
    }
  } const rules;
  CHECK(refuted(rules, "concrete/read/index-in-range"));
}

TEST_CASE("a read of the wrong record is refuted") {
  struct Wrong final : Real {
    Answered read(Purse<Symbolic>& purse, Count index) const override {
      Answered reply = Real::read(purse, index);
      if (index == 7) reply.message.payment = purse.log.records.get(0);
      return reply;
    }
  } const rules;
  CHECK(refuted(rules, "purse/read/sends-as-asked"));
}

TEST_CASE("a refusal that aborts is refuted") {
  struct Wrong final : Real {
    Answered req(Purse<Symbolic>& purse, AnyPayment p) const override {
      const Answered reply = Real::req(purse, p);
      if (reply.refusal != Refusal::none) abandon(purse);
      return reply;
    }
  } const rules;
  CHECK(refuted(rules, "purse/req/refusal-changes-nothing"));
}

TEST_CASE("a purse that raises its own limit is refuted") {
  struct Wrong final : Real {
    Answered abort(Purse<Symbolic>& purse) const override {
      purse.limits.log_capacity = kLogSlots;
      return Real::abort(purse);
    }
  } const rules;
  CHECK(refuted(rules, "purse/abort/keeps-name-and-limits"));
}

TEST_CASE("a purse cannot hide in a status that the protocol lacks") {
  struct Wrong final : Real {
    Answered abort(Purse<Symbolic>& purse) const override {
      abandon(purse);
      purse.status = static_cast<Status>(200);
      return {};
    }
  } const rules;
  CHECK(refuted(rules, "concrete/abort/in-range"));
}

TEST_CASE("a purse that uses up its numbers in one start is refuted") {
  struct Wrong final : Real {
    void advance_seq(Purse<Symbolic>& purse) const override {
      purse.next_seq = purse.limits.max_seq;
    }
  } const rules;
  CHECK(refuted(rules, "purse/startTo/counts-as-asked"));
}

TEST_CASE("a refusal that carries data is refuted") {
  struct Wrong final : Real {
    Answered resend(Purse<Symbolic>& purse) const override {
      if (is_waiting(purse)) return Real::resend(purse);
      return {Refusal::not_waiting, {.name = purse.balance}};
    }
  } const rules;
  CHECK(refuted(rules, "purse/resend/refusal-changes-nothing"));
}

TEST_CASE("a purse that keeps a fee refines no level") {
  struct Wrong final : Real {
    Answered val(Purse<Symbolic>& purse, AnyPayment p) const override {
      const Answered reply = Real::val(purse, p);
      if (reply.refusal == Refusal::none && p.value > 0) purse.balance -= 1;
      return reply;
    }
  } const rules;
  CHECK(refuted(rules, "refinement/val/intermediate-agrees"));
  CHECK(refuted(rules, "refinement/val/refines-abstract"));
  CHECK(refuted(rules, "atomic/val/refines-atomic"));
}

// No purse gives a payment the last number of all, so no run sends this val.
TEST_CASE("a fault that only an impossible message meets is refuted") {
  struct Wrong final : Real {
    void (*spoil)(Purse<Symbolic>&) = nullptr;

    Answered val(Purse<Symbolic>& purse, AnyPayment p) const override {
      const Answered reply = Real::val(purse, p);
      if (reply.refusal == Refusal::none && p.payer_seq == 0xFFFFFFFF) {
        spoil(purse);
      }
      return reply;
    }
  } rules;
  rules.spoil = [](Purse<Symbolic>& p) { p.balance = p.limits.max_balance; };
  CHECK(refuted(rules, "purse/val/balance-as-asked"));
  rules.spoil = [](Purse<Symbolic>& p) { p.status = Status::ea_from; };
  CHECK(refuted(rules, "purse/val/status-as-asked"));
  rules.spoil = [](Purse<Symbolic>& p) { p.payment.value = 1; };
  CHECK(refuted(rules, "purse/val/holds-as-asked"));
}

TEST_CASE("a rule may loop over the log") {
  struct Looping final : Real {
    Bool has_log_room(const Purse<Symbolic>& purse) const override {
      Count used = must_log(purse) ? 1 : 0;
      for (Count i = 0; i < purse.log.size; ++i) ++used;
      return used < purse.limits.log_capacity;
    }
  } const rules;
  CHECK(verdict(rules, "purse/startTo") == Verdict::holds);
}

TEST_CASE("a rule that may never return is inconclusive") {
  struct Wrong final : Real {
    Answered increase(Purse<Symbolic>& purse, Seq amount) const override {
      for (Seq i = 0; i < amount; ++i) purse.next_seq += 0;
      return Real::increase(purse, amount);
    }
  } const rules;
  CHECK(verdict(rules, "purse/increase") == Verdict::inconclusive);
}

TEST_CASE("a specification cannot branch or wrap unnoticed") {
  const Context context;
  const auto value = arbitrary<Symbolic::Value>("value");
  CHECK_THROWS(static_cast<bool>(value == 1));
  CHECK_THROWS(value + 1);
}

}  // namespace
}  // namespace mondex::proofs
