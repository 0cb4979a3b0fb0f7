#include "proofs/safety/obligations.hpp"

#include "proofs/counterexample.hpp"
#include "proofs/obligations/obligations.hpp"
#include "proofs/symbolic/after.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/safety.hpp"

namespace mondex::proofs {
namespace {

/// A world in which no message is ever lost. It has every run that a world with
/// loss has, since neither a rule nor a property can see what is visible.
struct LosslessWorld : AnyWorld {
  Name actor;
  Logs logs{};

  static Bool visible(const auto& message) { return sent(message); }
  [[nodiscard]] Bool has_in_log(const Name& n, const AnyPayment& p) const {
    const Bool of_others = logs == Logs::as_slots
                               ? spec::contains(purse(n).log, p)
                               : arbitrary<Bool>("in_log", n, p);
    return choose(n == actor, spec::contains(purse(actor).log, p), of_others);
  }
};

std::vector<AtomTerms> atom_terms(const AnyProtocol& protocol,
                                  const Vocabulary& vocabulary,
                                  const auto& world,
                                  const spec::Points<Symbolic>& at) {
  std::vector<AtomTerms> points;
  const auto visit = [&](Family family, Bool applies, auto&& ask) {
    AtomTerms point{family, applies};
    ask([&](Bool truth, const auto&... /*words*/) {
      point.truths.push_back(truth);
    });
    point.truths.resize(std::min(point.truths.size(), kMaxAtoms));
    points.push_back(point);
  };
  Atoms(protocol, vocabulary, world).for_each_point(at, visit);
  return points;
}

/// The arbitrary points, and those that a step involves.
spec::Points<Symbolic> points_around(const spec::Step<Symbolic>& step,
                                     const spec::Effect<Symbolic>& effect,
                                     const spec::Operation& row,
                                     const Points& at) {
  const AnyPayment held = AnyWorld::purse(step.actor).payment;
  spec::Points<Symbolic> points = at.all();
  points.names.insert(points.names.end(), {step.actor, at.p.payer, at.p.payee});
  points.payments.push_back(held);
  points.records.emplace_back(step.actor, at.p);
  if (row.takes == spec::Takes::payment) {
    points.payments.push_back(step.payment);
    points.records.emplace_back(step.actor, step.payment);
  }
  if (row.takes == spec::Takes::start)
    points.payments.push_back(effect.purse.payment);
  if (row.takes == spec::Takes::clear) points.clears.push_back(step.clear);
  return points;
}

spec::Elsewhere<Symbolic> any_elsewhere(Theory& theory, const Points& at) {
  const spec::Elsewhere<Symbolic> rest{
      any_totals("rest"),
      {arbitrary<Int>("other.balance"), arbitrary<Int>("other.lost")},
      arbitrary<Bool>("chosen_lost_after"),
      at.n,
      at.p};
  theory.assume(all(spec::abstract::natural(rest.totals),
                    rest.account.balance >= 0, rest.account.lost >= 0));
  return rest;
}

AroundStep safe_at_first(Theory& theory, const AnyProtocol& protocol,
                         const Vocabulary& vocabulary) {
  const AnyNewWorld world;
  const Points at;
  const auto in = spec::standing(spec::AsIntermediate(world), at.p);
  AroundStep around{.after = atom_terms(protocol, vocabulary, world, at.all())};
  theory.prove("safety", "all-in-purses", !in.outstanding());
  theory.prove("safety", "log-fits", spec::log_fits(AnyNewWorld::purse(at.n)));
  spec::for_each_property(protocol, world, at.bare(),
                          theory.proving("property"));
  for (const Name& n : {at.n, at.p.payer, at.p.payee}) {
    theory.assume(AnyNewWorld::can_be_issued(n));
  }
  theory.witness("safety", "satisfiable", AnyNewWorld::authentic(at.n));
  theory.tell = [=](const Solution& solution, Bool claim) {
    Counterexample shown(solution, protocol.table);
    const auto [names, payments] = shown.involved(at.n, {}, claim, at.n, at.p);
    shown.state("new", world, names, payments);
    for (const AnyPayment& p : payments) shown.say("about", shown.text(p));
    return shown.lines();
  };
  return around;
}

AroundStep safe_step(Theory& theory, const AnyProtocol& protocol,
                     const Vocabulary& vocabulary, const spec::Operation& row,
                     Logs logs) {
  const Points at;
  const spec::Step<Symbolic> step = any_step(row);
  const LosslessWorld before{{}, step.actor, logs};
  const AnyPurse actor = AnyWorld::purse(step.actor);
  theory.assume(all(AnyWorld::authentic(step.actor), spec::log_fits(actor)));
  const Paths paths =
      follow_paths([&] { return spec::perform(protocol, before, step); },
                   theory.hypotheses());
  const spec::Effect<Symbolic>& effect = paths.effect;
  const AfterStep after(before, step.actor, effect);
  const spec::Points<Symbolic> involved = points_around(step, effect, row, at);
  // A step that the world bars never reaches a purse. One that a purse refuses
  // is checked like any other.
  theory.assume(any(effect.barrier == spec::Barrier::none, !paths.covered));
  spec::for_each_property(protocol, before, involved, theory.assuming());
  prefer(at.n == step.actor);
  prefer(any(at.p == actor.payment, at.p == effect.purse.payment));

  const auto check = theory.proving("safety");
  check("paths-cover", paths.covered);
  check("no-wrap", paths.no_wrap);
  check("index-in-range", paths.in_bounds);
  check("log-fits", spec::log_fits(effect.purse));
  check("keeps-name", effect.purse.name == step.actor);
  check("sends-known-message", spec::is_known(protocol.table, effect.sent));
  spec::refines_both(spec::AsIntermediate(before), spec::AsIntermediate(after),
                     step.actor, any_elsewhere(theory, at), check);
  spec::for_each_property(protocol, after, at.bare(),
                          theory.proving("property"));
  theory.tell = [=](const Solution& solution, Bool claim) {
    Counterexample shown(solution, protocol.table);
    shown.transition(step, effect, claim, at.n, at.p);
    return shown.lines();
  };
  return {atom_terms(protocol, vocabulary, before, involved),
          atom_terms(protocol, vocabulary, after, at.all())};
}

}  // namespace

Bool holds_at(const std::vector<AtomTerms>& points, const Clause& clause) {
  std::vector<Term> instances;
  for (const auto& [family, applies, truths] : points) {
    if (family != clause.family) continue;
    std::vector<Term> ways{(!applies).term};
    for (std::size_t atom = 0; atom < truths.size(); ++atom) {
      if ((clause.premises >> atom & 1U) != 0)
        ways.push_back((!truths[atom]).term);
      if ((clause.conclusions >> atom & 1U) != 0)
        ways.push_back(truths[atom].term);
    }
    instances.push_back(term::disjunction(ways));
  }
  return Bool(term::conjunction(instances));
}

Bool holds_at(const std::vector<AtomTerms>& points, const Clauses& clauses) {
  std::vector<Term> each;
  for (const Clause& clause : clauses)
    each.push_back(holds_at(points, clause).term);
  return Bool(term::conjunction(each));
}

std::vector<SafetyCase> safety_cases(const AnyProtocol& protocol,
                                     const Vocabulary& vocabulary) {
  std::vector<SafetyCase> cases{{"init", [&](Theory& theory, Logs /*logs*/) {
                                   return safe_at_first(theory, protocol,
                                                        vocabulary);
                                 }}};
  // The first case that fails is the one that is shown, and a fault is
  // likeliest to be in an operation that the variant has changed.
  std::vector<const spec::Operation*> rows;
  for (const bool changed : {true, false}) {
    for (const spec::Operation& row : protocol.table.operations) {
      if (vocabulary.conditions.changed.contains(row.op) == changed)
        rows.push_back(&row);
    }
  }
  for (const spec::Operation* row : rows) {
    if (row->op == spec::Op::lose) continue;
    cases.push_back(
        {std::string(row->word), [&, row](Theory& theory, Logs logs) {
           return safe_step(theory, protocol, vocabulary, *row, logs);
         }});
  }
  return cases;
}

std::vector<Job> safety_jobs(const std::vector<SafetyCase>& cases,
                             const Clauses& invariant) {
  std::vector<Job> jobs;
  jobs.reserve(cases.size());
  for (const SafetyCase& each : cases) {
    jobs.push_back({each.operation, [&](Theory& theory) {
                      const AroundStep around =
                          each.state(theory, Logs::as_slots);
                      theory.assume(holds_at(around.before, invariant));
                      theory.prove("safety", "invariant",
                                   holds_at(around.after, invariant));
                    }});
  }
  return jobs;
}

}  // namespace mondex::proofs
