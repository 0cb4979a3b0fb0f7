#include "proofs/counterexample.hpp"

#include <fmt/core.h>

#include "spec/refinement/to_intermediate.hpp"

namespace mondex::proofs {

void Story::say(const std::string& heading, const std::string& line) {
  if (heading != heading_) under_heading_.clear();
  heading_ = heading;
  if (std::ranges::count(under_heading_, line) != 0) return;
  lines_.push_back(
      fmt::format("{:8}{}", under_heading_.empty() ? heading : "", line));
  under_heading_.push_back(line);
}

// A small name is one that the solver was free to choose, so it gets a word.
// A large one matters to the failure and stays a number.
void Story::meet(std::uint64_t name) {
  if (name <= 9) cast_.add(name, world::stock_name(cast_.labels().size() + 1));
}

void Story::meet(const Payment<>& p) {
  if (p == Payment<>{}) return;
  meet(p.payer);
  meet(p.payee);
}

void Story::meet(const Log<>& log) {
  for (const Payment<>& p : records(log)) meet(p);
}

std::string Story::text(const Name& n) {
  meet(model_.word(n.term));
  return cast_.text(model_.word(n.term));
}

std::string Story::text(const AnyPayment& p) {
  text(p.payer);
  text(p.payee);
  return cast_.text(evaluate(model_, p));
}

bool Story::present(const std::string& heading, const Name& n, Bool authentic) {
  if (!model_.holds(authentic)) say(heading, text(n) + ": a stranger");
  return model_.holds(authentic);
}

void Story::purse(const std::string& heading, const AnyPurse& purse,
                  bool limits) {
  const std::string name = text(purse.name);
  const Purse<> value = evaluate(model_, purse);
  meet(value.payment);
  meet(value.log);
  say(heading, name + ": " + cast_.text(value));
  if (limits) say(heading, name + ": " + world::text(value.limits));
}

void Story::bare_purse(const std::string& heading, const Name& n,
                       const spec::BarePurse<Symbolic>& purse) {
  const std::string name = text(n);
  const auto status = static_cast<Status>(model_.word(purse.status.term));
  const bool idle = model_.holds(spec::idle(purse));
  say(heading,
      fmt::format("{}: balance {}, {}{}", name, model_.decimal(purse.balance),
                  world::word(status), idle ? "" : " " + text(purse.payment)));
}

void Story::facts(const std::string& heading, const AnyPayment& p,
                  const spec::Heard<Symbolic>& sent,
                  const spec::Standing<Symbolic>& in) {
  std::string list;
  const auto note = [&](Bool fact, const char* words) {
    if (model_.holds(fact))
      list += (list.empty() ? "" : ", ") + std::string(words);
  };
  note(sent.req, "req sent");
  note(sent.val, "val sent");
  note(sent.ack, "ack sent");
  note(in.from_logs, "logged by its payer");
  note(in.to_logs, "logged by its payee");
  note(in.in_transit(), "in transit");
  note(in.lost(), "lost");
  if (!list.empty()) say(heading, text(p) + ": " + list);
}

void Story::record(const std::string& heading, const Name& n,
                   const AnyPayment& p, Bool result, Bool archived) {
  if (model_.holds(result)) {
    say(heading, text(p) + ": result sent by " + text(n));
  }
  if (model_.holds(archived)) {
    say(heading, text(p) + ": archived for " + text(n));
  }
}

void Story::step(const spec::Step<Symbolic>& step,
                 const spec::Effect<Symbolic>& effect) {
  spec::Step<> value = evaluate(model_, step);
  value.op = step.op;
  const spec::Effect<> outcome = evaluate(model_, effect);
  meet(value.actor);
  if (spec::is_start(step.op)) meet(value.start.other);
  if (step.op == spec::Op::clear) meet(value.clear.name);
  meet(value.payment);
  meet(value.clear.code);
  meet(outcome.sent.payment);
  const std::string answer =
      outcome.accepted()
          ? "accepted"
          : fmt::format("refused ({})", world::refusal_word(outcome));
  say("step", fmt::format("{}: {}, sends {}", cast_.text(value), answer,
                          cast_.text(outcome.sent)));
}

void Story::totals(const std::string& heading,
                   const spec::abstract::Totals<Int>& totals) {
  say(heading, fmt::format("in purses {}, in transit {}, lost {}",
                           model_.decimal(totals.in_purses),
                           model_.decimal(totals.in_transit),
                           model_.decimal(totals.lost)));
}

std::vector<std::string> tell_step(const Model& model,
                                   const spec::Step<Symbolic>& step,
                                   const spec::Effect<Symbolic>& effect,
                                   const Name& n, const AnyPayment& p) {
  const AnyWorld before;
  const AnyPurse actor = AnyWorld::purse(step.actor);
  const Story::Names names{step.actor, n, p.payer, p.payee};
  Story::Payments payments{p};
  for (const AnyPayment& q :
       {actor.payment, effect.purse.payment, step.payment}) {
    if (model.holds(q != AnyPayment{})) payments.push_back(q);
  }
  Story story(model);
  if (model.holds(AnyWorld::authentic(step.actor))) {
    story.purse("before", actor, true);
  }
  story.state("before", before, names, payments);
  story.step(step, effect);
  const spec::After after(before, step.actor, effect);
  story.state("after", after, names, payments);
  const spec::IntermediateRun run(before, after, step);
  const Bool agrees = all(run.agrees_on(step.actor), run.agrees_on(p));
  if (model.holds(all(effect.accepted(), !agrees))) {
    story.say("but", "the intermediate machine gives");
    story.bare_state("but", run.expected(), {step.actor}, payments);
  }
  return story.lines();
}

}  // namespace mondex::proofs
