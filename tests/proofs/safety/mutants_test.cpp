// Small random changes to the rules. Where the explorer or the fuzzer finds
// harm, the proof of safety must fail by itself: `check` asks those two first,
// so a proof that was too easy would otherwise go unseen.
#include <rapidcheck.h>

#include <random>

#include "proofs/safety/safety_proof.hpp"
#include "proofs/search/conditions.hpp"
#include "props/explore/find_harm.hpp"
#include "props/fuzz/attacker.hpp"
#include "tests/support/catch.hpp"
#include "tools/variants/variant.hpp"

namespace mondex::proofs {
namespace {

/// After one operation, accepted or refused, and if a condition holds, the
/// purse does one thing more.
struct Mutation {
  spec::Op op;
  bool on_refusal;
  unsigned condition;
  unsigned action;
  unsigned number;

  static Mutation drawn(unsigned seed) {
    std::mt19937 random(seed);
    const auto below = [&](unsigned count) {
      return static_cast<unsigned>(random() % count);
    };
    return {static_cast<spec::Op>(below(10)), below(4) == 0, below(7),
            below(12), below(5)};
  }
};

template <class D>
class Mutant final : public Rules<D> {
 public:
  explicit Mutant(const Mutation& mutation) : change_(mutation) {}

  // clang-format off
  Reply<D> start_from(Purse<D>& p, const Start<D>& s) const override { return run(p, {.op = Op::start_from, .start = s}); }
  Reply<D> start_to(Purse<D>& p, const Start<D>& s) const override { return run(p, {.op = Op::start_to, .start = s}); }
  Reply<D> req(Purse<D>& p, Payment<D> m) const override { return run(p, {.op = Op::req, .payment = m}); }
  Reply<D> val(Purse<D>& p, Payment<D> m) const override { return run(p, {.op = Op::val, .payment = m}); }
  Reply<D> ack(Purse<D>& p, Payment<D> m) const override { return run(p, {.op = Op::ack, .payment = m}); }
  Reply<D> abort(Purse<D>& p) const override { return run(p, {.op = Op::abort}); }
  Reply<D> increase(Purse<D>& p, typename D::Seq n) const override { return run(p, {.op = Op::increase, .number = n}); }
  Reply<D> read(Purse<D>& p, typename D::Count n) const override { return run(p, {.op = Op::read, .number = n}); }
  Reply<D> resend(Purse<D>& p) const override { return run(p, {.op = Op::resend}); }
  // clang-format on

  Reply<D> clear(Purse<D>& purse, typename D::Name name,
                 const ClearCode<D>& code) const override {
    const Purse<D> before = purse;
    return changed(Op::clear, before, purse, real_.clear(purse, name, code));
  }

 private:
  using Op = spec::Op;

  Reply<D> run(Purse<D>& purse, const spec::Step<D>& step) const {
    const Purse<D> before = purse;
    return changed(step.op, before, purse, spec::call<D>(real_, purse, step));
  }

  Reply<D> changed(Op op, const Purse<D>& before, Purse<D>& purse,
                   Reply<D> reply) const {
    const bool refused = reply.refusal != Refusal::none;
    if (op == change_.op && refused == change_.on_refusal && applies(before)) {
      act(before, purse, reply.message);
    }
    return reply;
  }

  [[nodiscard]] typename D::Bool applies(const Purse<D>& before) const {
    switch (change_.condition) {
      case 0: return before.status == static_cast<Status>(change_.number);
      case 1: return before.payment.value == change_.number;
      case 2: return before.next_seq == change_.number;
      case 3: return before.log.size == change_.number % 3;
      case 4: return before.payment.payer_seq < before.payment.payee_seq;
      default: return true;
    }
  }

  // Each change is guarded so that it cannot wrap. The proof would reject that
  // at once, which would test little.
  void act(const Purse<D>& before, Purse<D>& purse, Message<D>& sent) const {
    const auto kind = static_cast<Kind>(1 + change_.number % 3);
    // clang-format off
    switch (change_.action) {
      case 0: if (purse.balance < purse.limits.max_balance) purse.balance += 1; break;
      case 1: purse.balance = before.balance; break;
      case 2: purse.status = static_cast<Status>(change_.number); break;
      case 3: purse.status = before.status; purse.payment = before.payment; break;
      case 4: if (purse.next_seq > 0) purse.next_seq -= 1; break;
      case 5: purse.log = before.log; break;
      case 6: if (purse.log.size > 0) purse.log.size -= 1; break;
      case 7: if (purse.log.size < purse.limits.log_capacity) purse.log.append(before.payment); break;
      case 8: sent = {.kind = kind, .payment = before.payment}; break;
      case 9: sent = {.kind = kind, .payment = purse.payment}; break;
      case 10: sent = {Kind::result, purse.name, before.payment}; break;
      default: std::swap(purse.payment.payer_seq, purse.payment.payee_seq);
    }
    // clang-format on
  }

  Mutation change_;
  RealRules<D> real_;
};

bool does_harm(const Rules<>& rules) {
  return props::fuzz(rules, {.runs = 500, .checks = world::Checks::safety})
             .trace ||
         props::find_harm(rules, {});
}

SafetyProof proof_alone(const spec::Protocol<>& native,
                        const spec::Protocol<Symbolic>& symbolic,
                        std::chrono::seconds patience) {
  const auto runs = props::hostile_runs(native, 0, 30);
  return prove_safety(
      native, symbolic,
      {.vocabulary = {symbolic, own_conditions(symbolic)},
       .runs = [&](std::uint64_t each) { return runs(each).value(); },
       .deadline = std::chrono::steady_clock::now() + patience,
       .proving = {.threads = 2}});
}

/// `tools/benchmark --safety` asks for many more than CI has time for.
unsigned harmful_mutants_wanted() {
  const char* asked = std::getenv("MONDEX_MUTANTS");
  return asked == nullptr ? 6 : static_cast<unsigned>(std::stoul(asked));
}

TEST_CASE("no random change that does harm is proved safe", "[mutants][long]") {
  unsigned harmful = 0;
  for (unsigned seed = 1; harmful < harmful_mutants_wanted(); ++seed) {
    CAPTURE(seed);
    const Mutant<Native> native(Mutation::drawn(seed));
    const Mutant<Symbolic> symbolic(Mutation::drawn(seed));
    if (!does_harm(native)) continue;
    ++harmful;
    const SafetyProof proof =
        proof_alone(native, symbolic, std::chrono::minutes(10));
    CHECK_FALSE(proof.holds);
    CHECK(proof.report.verdict() == world::Verdict::violated);
  }
}

// The scripts that change the example protocols run this on each faulty one.
TEST_CASE("a false claim of a file is not proved", "[.file]") {
  const char* file = std::getenv("MONDEX_FILE");
  const char* claim = std::getenv("MONDEX_CLAIM");
  if (file == nullptr || claim == nullptr)
    throw std::invalid_argument("set MONDEX_FILE and MONDEX_CLAIM");
  Variant variant = variants::find(file);
  const spec::Claims only{claim};
  variant.native.only = variant.symbolic.only = &only;
  const SafetyProof proof =
      proof_alone(variant.native, variant.symbolic, std::chrono::seconds(30));
  CHECK_FALSE(proof.holds);
  std::puts(proof.report.verdict() == world::Verdict::violated ? "refuted"
                                                               : "undecided");
}

// Natively the sum has 64 bits, so the property is false of every purse.
TEST_CASE("a property is not proved by wrapping") {
  const std::array<spec::Statement<Symbolic, Purse>, 1> property{
      {{"wraps", [](const auto& /*world*/, const AnyPurse& purse) {
          return purse.next_seq + UINT32_MAX + 1UL == purse.next_seq;
        }}}};
  spec::Protocol<Symbolic> protocol = symbolic_rules();
  protocol.properties.of_purses = property;
  const Vocabulary vocabulary(protocol, {});
  const Recoveries recoveries;
  const std::vector<SafetyCase> cases =
      safety_cases(protocol, vocabulary, recoveries);
  CHECK(
      discharge(safety_jobs(cases, {}), {.only = "property/init"}).verdict() ==
      world::Verdict::violated);
}

TEST_CASE("the obligations of safety take no invariant on trust") {
  const spec::Protocol<Symbolic> protocol = symbolic_rules();
  const Vocabulary vocabulary(protocol, {});
  const Recoveries recoveries;
  const std::vector<SafetyCase> cases =
      safety_cases(protocol, vocabulary, recoveries);
  const auto verdict = [&](const Clauses& invariant, const char* only) {
    return discharge(safety_jobs(cases, invariant), {.only = only}).verdict();
  };
  // The first atom says that a payment's req was sent.
  const Clause no_req_is_ever_sent{Family::payment, {0}};
  CHECK(verdict({}, "val/no-creation") == world::Verdict::violated);
  CHECK(verdict({Clause{}}, "init/invariant") == world::Verdict::violated);
  CHECK(verdict({no_req_is_ever_sent}, "init/invariant") ==
        world::Verdict::holds);
  CHECK(verdict({no_req_is_ever_sent}, "startTo/invariant") ==
        world::Verdict::violated);
}

}  // namespace
}  // namespace mondex::proofs
