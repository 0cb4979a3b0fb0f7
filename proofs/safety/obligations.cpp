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
struct LosslessWorld : AnyWorldOf {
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

/// Clauses about two payments need a second arbitrary one.
spec::Points<Symbolic> any_points(const AnyProtocol& protocol,
                                  const Vocabulary& vocabulary,
                                  const Points& at) {
  spec::Points<Symbolic> points = at.all();
  if (!protocol.table.has(spec::Op::authorise)) points.clears.clear();
  if (!vocabulary.pairs) return points;
  points.pairs.push_back({at.p, arbitrary<AnyPayment>("q")});
  return points;
}

/// Adds the second payment of a pair as a point of its own, and pairs every
/// two.
void pair_up(spec::Points<Symbolic>& points) {
  if (points.pairs.empty()) return;
  points.payments.push_back(points.pairs.front().second);
  points.pair_all();
}

/// Adds a payment, with the records that these names may have of it.
void mention(spec::Points<Symbolic>& points, const AnyPayment& p,
             std::initializer_list<Name> names) {
  const auto is_it = [&](const AnyPayment& each) {
    return terms_of(each) == terms_of(p);
  };
  if (is_it({})) return;
  if (std::ranges::none_of(points.payments, is_it))
    points.payments.push_back(p);
  for (const Name& n : names) points.records.emplace_back(n, p);
}

/// The arbitrary points, and those that a step involves.
spec::Points<Symbolic> points_around(spec::Points<Symbolic> points,
                                     const LosslessWorld& before,
                                     const Vocabulary& vocabulary,
                                     const spec::Step<Symbolic>& step,
                                     const spec::Effect<Symbolic>& effect) {
  const spec::Operation& row = before.table[step.op];
  const AnyPayment p = points.payments.front();
  points.names.insert(points.names.end(), {step.actor, p.payer, p.payee});
  mention(points, p, {step.actor});
  for (const AnyPayment& given : spec::payments_given(row, step)) {
    mention(points, given, {step.actor});
    if (row.by == spec::Performer::issuer)
      mention(points, given, {given.payer, given.payee});
  }
  const bool is_new =
      !is_ours(row.op) || vocabulary.conditions.changed.contains(row.op);
  for (const Noun& held : vocabulary[spec::Type::payment]) {
    mention(points, before.purse(step.actor).payment_in(held.field),
            {step.actor});
    if (is_new || row.takes == spec::Takes::start)
      mention(points, effect.purse.payment_in(held.field), {});
  }
  if (is_new) mention(points, effect.sent.payment, {step.actor});
  if (row.takes == spec::Takes::clear) points.clears.push_back(step.clear);
  pair_up(points);
  return points;
}

/// The premise of a property that is an implication. Any other has none, unless
/// it is plainly true.
Bool premise_of(Term property) {
  if (property == term::truth(true)) return false;
  if (term::operator_of(property) != term::Operator::disjunction) return true;
  const std::vector<Term> sides = term::arguments(property);
  if (sides.size() != 2 ||
      term::operator_of(sides[0]) != term::Operator::negation)
    return true;
  return all(!Bool(sides[0]), premise_of(sides[1]));
}

/// Notes that each property's condition is expected to be met somewhere.
auto expecting(AroundStep& around) {
  return [&](const std::string& name, Bool truth) {
    Bool& met = around.expected["the condition of the property " + name +
                                " is never met"];
    met = any(met, premise_of(truth.term));
  };
}

AroundStep safe_at_first(Theory& theory, const AnyProtocol& protocol,
                         const Vocabulary& vocabulary) {
  const AnyNewWorld world{protocol.table};
  const Points at;
  const spec::Points<Symbolic> anywhere = any_points(protocol, vocabulary, at);
  AroundStep around{.after = atom_terms(protocol, vocabulary, world, anywhere)};
  theory.prove("safety", "log-fits", spec::log_fits(world.purse(at.n)));
  spec::for_each_property(protocol, world, anywhere,
                          theory.proving("property"));
  theory.assume(AnyNewWorld::can_be_issued(at.n));
  spec::Points<Symbolic> both = anywhere;
  pair_up(both);
  for (const AnyPayment& p : both.payments)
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
  const LosslessWorld before{AnyWorldOf(protocol.table), step.actor, logs};
  const AnyPurse actor = before.purse(step.actor);
  theory.assume(
      all(spec::can_act(before, row, step.actor), spec::log_fits(actor)));
  const Paths paths =
      follow_paths([&] { return spec::perform(protocol, before, step); },
                   theory.hypotheses());
  const spec::Effect<Symbolic>& effect = paths.effect;
  const spec::Entry<Symbolic> entry =
      spec::entry_for(protocol.table, before, actor, step, effect);
  const spec::LedgerAfter<AfterStep<LosslessWorld>, LosslessWorld> after(
      before, step.actor, effect, entry);
  const spec::Points<Symbolic> anywhere = any_points(protocol, vocabulary, at);
  const spec::Points<Symbolic> involved =
      points_around(anywhere, before, vocabulary, step, effect);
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
  check("sends-known-message",
        spec::is_known(protocol.table, row.by, effect.sent));
  if (protocol.table.with_thief) {
    check("sends-as-declared",
          spec::is_from_its_sender(protocol.table, step.actor, effect.sent));
  }
  if (protocol.checks(spec::kNoCreation))
    check(spec::kNoCreation, entry.is_allowed());
  // The other two claims are about open payments, so every debit must open one.
  // A recovery closes a payment once, so none may be owed twice.
  if (protocol.checks(spec::kAsAsked))
    check(spec::kAsAsked, all(!entry.strays, entry.as_asked));
  if (protocol.checks(spec::kRecoverable))
    check(spec::kRecoverable, all(!entry.strays, !entry.reopens));
  spec::for_each_property(protocol, after, anywhere,
                          theory.proving("property"));
  spec::for_each_step_property(protocol, before, step, effect,
                               theory.proving("property"));
  theory.tell = [=](const Solution& solution, Bool claim) {
    Counterexample shown(solution, protocol.table);
    shown.transition(step, effect, claim, at.n, at.p);
    return shown.lines();
  };
  AroundStep around{atom_terms(protocol, vocabulary, before, involved),
                    atom_terms(protocol, vocabulary, after, anywhere),
                    {{never_accepted(row), effect.accepted()}}};
  spec::for_each_step_property(protocol, before, step, effect,
                               expecting(around));
  return around;
}

/// Does one of the ways close the payment?
Bool is_recovered(const AnyProtocol& protocol, const Recoveries& recoveries,
                  const AnyPayment& p, bool to_itself) {
  const AnyWorldOf world(protocol.table);
  Bool recovered = false;
  for (const spec::Recovery& way : recoveries.ways) {
    const auto is_honest = [&](spec::HonestStep each) {
      return protocol.table.has(each.op) &&
             spec::can_recover_by(protocol.table[each.op]);
    };
    if (way.empty() || !std::ranges::all_of(way, is_honest)) continue;
    Bool followed = true;
    const auto run = [&](const AnyPurse& purse,
                         const spec::Step<Symbolic>& step) {
      const Paths paths =
          follow_paths([&] { return spec::effect_of(protocol, purse, step); },
                       std::array{spec::log_fits(purse).term});
      followed = all(followed, paths.covered);
      return paths.effect;
    };
    const Bool closes = spec::Recovering<Symbolic>(world, p, to_itself)
                            .closes_by(protocol.table, way, run);
    recovered = any(recovered, all(followed, closes));
  }
  for (const spec::Party party : recoveries.have_room(protocol.table)) {
    recovered =
        any(recovered, !spec::has_room_for(p, world.purse(name_of(party, p))));
  }
  return all(iff(p.payer == p.payee, to_itself), recovered);
}

/// What is claimed of any state, and not of a step.
AroundStep recovery(Theory& theory, const AnyProtocol& protocol,
                    const Vocabulary& vocabulary,
                    const Recoveries& recoveries) {
  const AnyWorldOf world(protocol.table);
  const Points at;
  const AnyPayment& p = at.p;
  spec::Points<Symbolic> involved = any_points(protocol, vocabulary, at);
  AroundStep around;
  spec::for_each_property(protocol, world, involved, expecting(around));
  for (const Name& n : {p.payer, p.payee}) {
    involved.names.push_back(n);
    mention(involved, p, {n});
    for (const Noun& held : vocabulary[spec::Type::payment]) {
      if (vocabulary.pairs)
        mention(involved, world.purse(n).payment_in(held.field), {});
    }
    theory.assume(
        implies(AnyWorld::authentic(n), spec::log_fits(world.purse(n))));
  }
  pair_up(involved);
  spec::for_each_property(protocol, world, involved, theory.assuming());
  if (protocol.checks(spec::kRecoverable)) {
    const Bool must = all(AnyWorld::open(p), AnyWorld::authentic(p.payer),
                          AnyWorld::authentic(p.payee));
    const Bool by_itself = recoveries.to_itself
                               ? is_recovered(protocol, recoveries, p, true)
                               : false;
    theory.prove("safety", spec::kRecoverable,
                 implies(must, any(is_recovered(protocol, recoveries, p, false),
                                   by_itself)));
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

std::set<spec::Party> Recoveries::have_room(const spec::Table& table) const {
  std::set<spec::Party> parties;
  for (const spec::Recovery& way : ways) {
    if (need_room && table[way.back().op].by != spec::Performer::issuer)
      parties.insert(way.back().party);
  }
  return parties;
}

std::string never_accepted(const spec::Operation& row) {
  return std::string(row.word) + " is never accepted";
}

Bool holds_at(const std::vector<AtomTerms>& points, const Clause& clause) {
  std::vector<Term> instances;
  for (const auto& [family, applies, truths] : points) {
    if (family != clause.family) continue;
    std::vector<Term> ways{(!applies).term};
    for (const std::size_t atom : clause.premises)
      ways.push_back((!truths.at(atom)).term);
    for (const std::size_t atom : clause.conclusions)
      ways.push_back(truths.at(atom).term);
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
  cases.push_back({"state", [&](Theory& theory, Logs /*logs*/) {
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
                          each.state(theory, Logs::as_sets);
                      theory.assume(holds_at(around.before, invariant));
                      theory.prove("safety", "invariant",
                                   holds_at(around.after, invariant));
                    }});
  }
  return jobs;
}

}  // namespace mondex::proofs
