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

/// A protocol that speaks of two payments needs a second arbitrary one.
spec::Points<Symbolic> any_points(const AnyProtocol& protocol,
                                  const Points& at) {
  spec::Points<Symbolic> points = at.all();
  if (!speaks_of_pairs(protocol)) return points;
  points.payments.push_back(arbitrary<AnyPayment>("q"));
  points.pairs.push_back({at.p, points.payments.back()});
  return points;
}

/// The arbitrary points, and those that a step involves.
spec::Points<Symbolic> points_around(
    const spec::Points<Symbolic>& arbitrary_points,
    const spec::Step<Symbolic>& step, const spec::Effect<Symbolic>& effect,
    const spec::Operation& row, const Points& at) {
  const AnyPayment held = AnyWorld::purse(step.actor).payment;
  spec::Points<Symbolic> points = arbitrary_points;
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
  points.pairs.clear();
  for (const AnyPayment& a : points.payments) {
    for (const AnyPayment& b : points.payments) points.pairs.push_back({a, b});
  }
  return points;
}

AroundStep safe_at_first(Theory& theory, const AnyProtocol& protocol,
                         const Vocabulary& vocabulary) {
  const AnyNewWorld world;
  const Points at;
  const spec::Points<Symbolic> anywhere = any_points(protocol, at);
  AroundStep around{.after = atom_terms(protocol, vocabulary, world, anywhere)};
  theory.prove("safety", "log-fits", spec::log_fits(AnyNewWorld::purse(at.n)));
  spec::for_each_property(protocol, world, anywhere,
                          theory.proving("property"));
  theory.assume(AnyNewWorld::can_be_issued(at.n));
  for (const AnyPayment& p : anywhere.payments)
    theory.assume(all(AnyNewWorld::can_be_issued(p.payer),
                      AnyNewWorld::can_be_issued(p.payee)));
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
  const spec::Entry<Symbolic> entry =
      spec::entry_for(before, row, actor, step, effect);
  const spec::LedgerAfter<AfterStep<LosslessWorld>, LosslessWorld> after(
      before, step.actor, effect, entry);
  const spec::Points<Symbolic> anywhere = any_points(protocol, at);
  const spec::Points<Symbolic> involved =
      points_around(anywhere, step, effect, row, at);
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
  if (protocol.checks(spec::kNoCreation))
    check(spec::kNoCreation, entry.lawful);
  if (protocol.checks(spec::kAsAsked)) check(spec::kAsAsked, entry.as_asked);
  spec::for_each_property(protocol, after, anywhere,
                          theory.proving("property"));
  theory.tell = [=](const Solution& solution, Bool claim) {
    Counterexample shown(solution, protocol.table);
    shown.transition(step, effect, claim, at.n, at.p);
    return shown.lines();
  };
  return {atom_terms(protocol, vocabulary, before, involved),
          atom_terms(protocol, vocabulary, after, anywhere),
          {{effect.accepted(), std::string(row.word) + " is never accepted"}}};
}

/// Does one of the ways close the payment?
Bool is_recovered(const AnyProtocol& protocol, const Recoveries& recoveries,
                  const AnyPayment& p) {
  Bool recovered = false;
  for (const spec::Recovery& way : recoveries.ways) {
    Bool followed = true;
    const auto run = [&](const AnyPurse& purse,
                         const spec::Step<Symbolic>& step) {
      const Paths paths =
          follow_paths([&] { return spec::effect_of(protocol, purse, step); },
                       std::array{spec::log_fits(purse).term});
      followed = all(followed, paths.covered);
      return paths.effect;
    };
    const Bool closes = spec::Recovering<Symbolic>(AnyWorld{}, p)
                            .closes_by(protocol.table, way, run);
    recovered = any(recovered, all(followed, closes));
    if (!recoveries.need_room || way.back().op == spec::Op::archive) continue;
    recovered = any(
        recovered,
        !spec::has_room_for(p, AnyWorld::purse(name_of(way.back().party, p))));
  }
  return all(p.payer != p.payee, recovered);
}

/// The premise of a property that is an implication, or else the truth.
Bool premise_of(Bool property) {
  if (term::operator_of(property.term) != term::Operator::disjunction)
    return true;
  return !Bool(term::arguments(property.term).front());
}

/// What is claimed of any state, and not of a step.
AroundStep recovery(Theory& theory, const AnyProtocol& protocol,
                    const Vocabulary& vocabulary,
                    const Recoveries& recoveries) {
  const AnyWorld world;
  const Points at;
  const AnyPayment& p = at.p;
  spec::Points<Symbolic> involved = any_points(protocol, at);
  AroundStep around;
  spec::for_each_property(
      protocol, world, involved, [&](const std::string& name, Bool truth) {
        const std::string words =
            "the condition of the property " + name + " is never met";
        if (around.expected.empty() || around.expected.back().second != words)
          around.expected.emplace_back(false, words);
        around.expected.back().first =
            any(around.expected.back().first, premise_of(truth));
      });
  for (const Name& n : {p.payer, p.payee}) {
    involved.names.push_back(n);
    involved.records.emplace_back(n, p);
    theory.assume(spec::log_fits(AnyWorld::purse(n)));
  }
  spec::for_each_property(protocol, world, involved, theory.assuming());
  if (protocol.checks(spec::kRecoverable)) {
    const Bool must = all(AnyWorld::open(p), AnyWorld::authentic(p.payer),
                          AnyWorld::authentic(p.payee));
    theory.prove("safety", spec::kRecoverable,
                 implies(must, is_recovered(protocol, recoveries, p)));
  }
  theory.tell = [=](const Solution& solution, Bool /*claim*/) {
    Counterexample shown(solution, protocol.table);
    const auto [names, payments] = shown.involved(p.payer, {p}, true, at.n, p);
    shown.state("state", world, names, payments);
    shown.say("open", shown.text(p));
    return shown.lines();
  };
  around.before = atom_terms(protocol, vocabulary, world, involved);
  return around;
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
                                     const Vocabulary& vocabulary,
                                     const Recoveries& recoveries) {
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
  cases.push_back({"recovery", [&](Theory& theory, Logs /*logs*/) {
                     return recovery(theory, protocol, vocabulary, recoveries);
                   }});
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
