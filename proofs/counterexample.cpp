#include "proofs/counterexample.hpp"

#include <fmt/format.h>

#include "spec/properties/ledger.hpp"
#include "spec/refinement/to_intermediate.hpp"

namespace mondex::proofs {

void Counterexample::say(const std::string& heading, const std::string& line) {
  if (heading != heading_) under_heading_.clear();
  heading_ = heading;
  if (std::ranges::count(under_heading_, line) != 0) return;
  lines_.push_back(
      fmt::format("{:8}{}", under_heading_.empty() ? heading : "", line));
  under_heading_.push_back(line);
}

// A small name is one that the solver was free to choose, so it gets a word.
// A large one matters to the failure and stays a number.
void Counterexample::meet(std::uint64_t name) {
  if (name <= 9)
    labels_.add(name, world::stock_name(labels_.by_name().size() + 1));
}

void Counterexample::meet(const Payment<>& p) {
  if (p == Payment<>{}) return;
  meet(p.payer);
  meet(p.payee);
}

void Counterexample::meet(const Log<>& log) {
  for (const Payment<>& p : records(log)) meet(p);
}

std::string Counterexample::text(const Name& n) {
  meet(solution_.word(n.term));
  return labels_.text(solution_.word(n.term));
}

std::string Counterexample::text(const AnyPayment& p) {
  text(p.payer);
  text(p.payee);
  return labels_.text(evaluate(solution_, p));
}

bool Counterexample::present(const std::string& heading, const Name& n,
                             Bool authentic) {
  if (!solution_.holds(authentic)) say(heading, text(n) + ": a stranger");
  return solution_.holds(authentic);
}

void Counterexample::purse(const std::string& heading, const AnyPurse& purse,
                           bool limits) {
  const std::string name = text(purse.name);
  spec::ModelPurse<> value = evaluate(solution_, purse);
  for (const spec::FieldRow& field : labels_.table().fields) {
    for (const AnyPayment& p : members_) {
      if (field.type == spec::Type::set && !field.is_ours() &&
          solution_.holds(purse.has(field, p)))
        value.own(field.keeper).sets[field.place].add(evaluate(solution_, p));
    }
    for (const Payment<>& p : spec::payments_in(value, field)) meet(p);
  }
  say(heading, name + ": " + labels_.text(value));
  if (limits) say(heading, name + ": " + world::text(value.limits));
}

void Counterexample::bare_purse(const std::string& heading, const Name& n,
                                const spec::BarePurse<Symbolic>& purse) {
  const std::string name = text(n);
  const auto status = static_cast<Status>(solution_.word(purse.status.term));
  const bool idle = solution_.holds(spec::idle(purse));
  say(heading,
      fmt::format("{}: balance {}, {}{}", name,
                  solution_.decimal(purse.balance), world::word(status),
                  idle ? "" : " " + text(purse.payment)));
}

void Counterexample::facts(
    const std::string& heading, const AnyPayment& p,
    const std::vector<std::pair<Bool, std::string>>& sent,
    const spec::Standing<Symbolic>& in) {
  std::string list;
  const auto note = [&](Bool fact, const char* words) {
    if (solution_.holds(fact))
      list += (list.empty() ? "" : ", ") + std::string(words);
  };
  for (const auto& [fact, words] : sent) note(fact, words.c_str());
  note(in.from_logs, "logged by its payer");
  note(in.to_logs, "logged by its payee");
  note(in.in_transit(), "in transit");
  note(in.lost(), "lost");
  if (!list.empty()) say(heading, text(p) + ": " + list);
}

void Counterexample::record(const std::string& heading, const Name& n,
                            const AnyPayment& p, Bool result, Bool archived) {
  if (solution_.holds(result)) {
    say(heading, text(p) + ": result sent by " + text(n));
  }
  if (solution_.holds(archived)) {
    say(heading, text(p) + ": archived for " + text(n));
  }
}

void Counterexample::step(const spec::Step<Symbolic>& step,
                          const spec::Effect<Symbolic>& effect) {
  spec::Step<> value = evaluate(solution_, step);
  value.op = step.op;
  const spec::Effect<> outcome = evaluate(solution_, effect);
  meet(value.actor);
  const spec::Takes takes = labels_.table()[step.op].takes;
  if (takes == spec::Takes::start) meet(value.start.other);
  if (takes == spec::Takes::clear) meet(value.clear.name);
  meet(value.payment);
  meet(value.clear.code);
  meet(outcome.sent.payment);
  const std::string answer =
      outcome.accepted()
          ? "accepted"
          : fmt::format("refused ({})",
                        world::refusal_word(outcome, labels_.table()));
  say("step", fmt::format("{}: {}, sends {}", labels_.text(value), answer,
                          labels_.text(outcome.sent)));
}

void Counterexample::totals(const std::string& heading,
                            const spec::abstract::Totals<Int>& totals) {
  say(heading, fmt::format("in purses {}, in transit {}, lost {}",
                           solution_.decimal(totals.in_purses),
                           solution_.decimal(totals.in_transit),
                           solution_.decimal(totals.lost)));
}

Involved Counterexample::involved(const Name& actor, Payments payments,
                                  Bool claim, const Name& n,
                                  const AnyPayment& p) const {
  std::erase_if(payments, [&](const AnyPayment& each) {
    return solution_.holds(each == AnyPayment{});
  });
  if (term::contains(claim.term, p.payer.term)) payments.push_back(p);
  Names names{actor};
  if (term::contains(claim.term, n.term)) names.push_back(n);
  for (const AnyPayment& each : payments) {
    names.insert(names.end(), {each.payer, each.payee});
  }
  return {names, payments};
}

Involved Counterexample::transition(const spec::Step<Symbolic>& step,
                                    const spec::Effect<Symbolic>& effect,
                                    Bool claim, const Name& n,
                                    const AnyPayment& p) {
  const AnyWorldOf before(labels_.table());
  const AnyPurse actor = before.purse(step.actor);
  Payments met{actor.payment, effect.purse.payment, step.payment};
  if (labels_.table().stands_alone)
    met = spec::payments_met(labels_.table(), actor, step, effect);
  Involved shown = involved(step.actor, met, claim, n, p);
  members_ = shown.payments;
  if (solution_.holds(AnyWorld::authentic(step.actor))) {
    purse("before", actor, true);
  }
  state("before", before, shown.names, shown.payments);
  this->step(step, effect);
  state("after", spec::After(before, step.actor, effect), shown.names,
        shown.payments);
  if (term::contains(claim.term, p.payer.term)) {
    say("false", "of " + text(p));
  } else if (term::contains(claim.term, n.term)) {
    say("false", "of " + text(n));
  }
  return shown;
}

void Counterexample::disagreement(const spec::Step<Symbolic>& step,
                                  const spec::Effect<Symbolic>& effect,
                                  const Involved& involved) {
  const AnyWorld before;
  const spec::After after(before, step.actor, effect);
  const spec::IntermediateRun run(before, after, step,
                                  labels_.table()[step.op]);
  Bool agrees = run.agrees_on(step.actor);
  for (const AnyPayment& p : involved.payments) {
    agrees = all(agrees, run.agrees_on(p));
  }
  if (solution_.holds(any(!effect.accepted(), agrees))) return;
  say("but", "the intermediate machine gives");
  bare_state("but", run.expected(), {step.actor}, involved.payments);
}

}  // namespace mondex::proofs
