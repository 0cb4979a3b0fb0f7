#include "proofs/search/unrolling.hpp"

#include "proofs/counterexample.hpp"
#include "proofs/obligations/obligations.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/ledger.hpp"
#include "spec/properties/safety.hpp"
#include "world/stop.hpp"

namespace mondex::proofs {
namespace {

/// A payment takes five steps, and a second one harms no later than its fourth.
constexpr std::size_t kMaxUnrolledSteps = 9;

/// The view (spec/step.hpp) of two purses after some symbolic steps.
struct UnrolledWorld {
  using Domain = Symbolic;

  std::array<Name, 2> names{arbitrary<Name>("first"),
                            arbitrary<Name>("second")};
  std::array<AnyPurse, 2> purses;
  std::optional<Name> thief;  ///< This card is stolen.
  AnyPurse account{};         ///< It is the issuer's, of the stolen card.
  std::vector<spec::Effect<Symbolic>> history;
  std::vector<spec::Entry<Symbolic>> ledger;

  /// The balances and repayments, less what was issued or is excused.
  Int excess;

  [[nodiscard]] Bool authentic(const Name& n) const {
    return any(n == names[0], n == names[1]);
  }
  [[nodiscard]] Bool stolen(const Name& n) const {
    return thief ? n == *thief : false;
  }
  [[nodiscard]] AnyPurse purse(const Name& n) const {
    return choose(n == names[0], purses[0],
                  choose(n == names[1], purses[1], account));
  }
  [[nodiscard]] Bool sent(const AnyMessage& m) const {
    return once(m, &spec::Effect<Symbolic>::sent);
  }
  [[nodiscard]] Bool sent(const AnyClear& c) const {
    return once(c, &spec::Effect<Symbolic>::authorised);
  }
  [[nodiscard]] Bool visible(const auto& m) const { return sent(m); }
  [[nodiscard]] Bool archived(const Name& n, const AnyPayment& p) const {
    return once(spec::result(n, p), &spec::Effect<Symbolic>::archived);
  }

  [[nodiscard]] Bool open(const AnyPayment& p) const {
    Bool is_open = false;
    for (const auto& entry : ledger) {
      is_open = choose(all(entry.payment == p, any(entry.opens, entry.closes)),
                       entry.opens, is_open);
    }
    return is_open;
  }
  [[nodiscard]] Bool asked(const AnyPayment& p) const {
    Bool is_asked = false;
    for (const auto& entry : ledger) {
      for (const auto& [made, request] : entry.requests)
        is_asked = any(is_asked, all(made, request == spec::request_for(p)));
    }
    return is_asked;
  }

  [[nodiscard]] Bool once(const auto& message, auto field) const {
    Bool found = false;
    for (const auto& effect : history)
      found = any(found, spec::same(message, effect.*field));
    return all(!spec::is_blank(message), found);
  }
};

/// One step of the run: it is whichever of these steps `which` picks.
struct AnyOperation {
  Int which;
  std::vector<spec::Step<Symbolic>> steps;
};

class Unrolling {
 public:
  explicit Unrolling(const AnyProtocol& protocol) : protocol_(protocol) {
    solver_.assume(all(world_.names[0] != world_.names[1], world_.names[0] != 0,
                       world_.names[1] != 0));
    for (std::size_t i = 0; i < 2; ++i) {
      const Name& n = world_.names.at(i);
      world_.purses.at(i) = protocol.table.issued(
          new_purse<Symbolic>(n, AnyNewWorld::balance_issued(n), limits_));
      solver_.assume(AnyNewWorld::can_be_issued(n));
      solver_.assume(spec::same(AnyNewWorld::limits_issued(n), limits_));
    }
    if (protocol.table.with_thief) steal(arbitrary<Name>("thief"));
    // The terminal may first take both counters anywhere.
    if (!protocol.table.has(spec::Op::increase)) return;
    for (const Name& n : world_.names)
      add_step({&protocol.table[spec::Op::increase], 1}, n);
  }

  /// Adds any step, and asks whether it can be unsafe.
  Answer extend(double seconds) {
    const Bool safe = add_step(protocol_.table.operations,
                               arbitrary<Name>(step_name() + ".by"));
    for (; typed_ < context_.typing.size(); ++typed_) {
      solver_.assume(Bool(context_.typing[typed_]));
    }
    solver_.set_timeout(seconds);
    return solver_.check(!safe);
  }

  /// Asks whether the last step can be unlawful, with no harm so far.
  Answer seek_unlawful_step() {
    return solver_.check(!world_.ledger.back().is_allowed());
  }

  /// The run that the last query found.
  [[nodiscard]] world::Scenario scenario() const {
    const Solution solution = solver_.solution();
    world::Scenario run{evaluate(solution, limits_),
                        world::Labels(protocol_.table)};
    // Shrinking gives the purses their usual names, if those will do.
    const auto declare = [&](Native::Name n) {
      run.labels.add(n, std::to_string(n));
    };
    for (const Name& n : world_.names) {
      declare(solution.word(n.term));
      run.balances[solution.word(n.term)] =
          solution.word(AnyNewWorld::balance_issued(n).term);
    }
    if (world_.thief) {
      declare(solution.word(world_.thief->term));
      run.stolen.insert(solution.word(world_.thief->term));
    }
    for (const auto& [which, steps] : run_) {
      const spec::Step<Symbolic>& taken = steps.at(solution.word(which.term));
      run.lines.push_back({evaluate(solution, taken)});
      spec::Step<>& step = run.lines.back().step;
      step.op = taken.op;
      if (protocol_.table[step.op].takes == spec::Takes::start)
        declare(step.start.other);
      for (const spec::FieldRow& field : protocol_.table[step.op].arguments) {
        spec::for_each_word(field, [&](spec::Type type, std::size_t place) {
          if (type == spec::Type::name) declare(step.arguments[place]);
        });
      }
      if (protocol_.table[step.op].takes != spec::Takes::payment) continue;
      for (const Native::Name n : {step.payment.payer, step.payment.payee})
        declare(n);
    }
    return run;
  }

 private:
  void steal(const Name& n) {
    solver_.assume(all(!world_.authentic(n), n != 0));
    world_.thief = n;
    world_.account = protocol_.table.issued(new_purse<Symbolic>(n, 0, limits_));
  }

  [[nodiscard]] std::string step_name() const {
    return "step" + std::to_string(run_.size());
  }

  /// Returns whether the step is safe.
  Bool add_step(std::span<const spec::Operation> rows, const Name& actor) {
    AnyOperation any_of{arbitrary<Int>(step_name() + ".which")};
    spec::Effect<Symbolic> effect;
    spec::Entry<Symbolic> entry;
    const AnyPurse purse = world_.purse(actor);
    Bool keeps_properties = true;
    for (const spec::Operation& row : rows) {
      if (row.op == spec::Op::lose) continue;
      spec::Step<Symbolic> step = any_step(row, step_name());
      step.actor = actor;
      const Bool taken = any_of.which == any_of.steps.size();
      const Paths paths =
          follow_paths([&] { return spec::perform(protocol_, world_, step); },
                       std::array{spec::can_act(world_, row, actor).term,
                                  spec::log_fits(purse).term});
      solver_.assume(implies(taken, all(paths.covered, is_written(step, row))));
      effect = any_of.steps.empty() ? paths.effect
                                    : choose(taken, paths.effect, effect);
      take_if(
          taken,
          spec::entry_for(protocol_.table, world_, purse, step, paths.effect),
          entry);
      spec::for_each_step_property(
          protocol_, world_, step, paths.effect,
          [&](const char* /*name*/, Bool truth) {
            keeps_properties = all(keeps_properties, implies(taken, truth));
          });
      any_of.steps.push_back(step);
    }
    solver_.assume(all(any_of.which >= 0, any_of.which < any_of.steps.size(),
                       effect.barrier == spec::Barrier::none));
    run_.push_back(any_of);
    return all(keeps_properties, apply(actor, named(effect), entry));
  }

  static void take_if(Bool taken, const spec::Entry<Symbolic>& from,
                      spec::Entry<Symbolic>& to) {
    using E = spec::Entry<Symbolic>;
    to.payment = choose(taken, from.payment, to.payment);
    for (const auto truth : {&E::opens, &E::closes, &E::repays, &E::misdirects,
                             &E::burns, &E::as_asked, &E::lawful, &E::excused})
      to.*truth = choose(taken, from.*truth, to.*truth);
    for (const auto& [made, request] : from.requests)
      to.requests.push_back({all(taken, made), request});
  }

  /// The shrinker takes a name of 0 for none.
  static Bool is_written(const spec::Step<Symbolic>& step,
                         const spec::Operation& row) {
    return any(row.takes != spec::Takes::start, step.start.other != 0);
  }

  /// Gives each field a symbol of its own, so that later terms stay small.
  spec::Effect<Symbolic> named(const spec::Effect<Symbolic>& effect) {
    spec::Effect<Symbolic> symbols = effect;
    std::size_t field = 0;
    zip(
        [&]<class T>(T& each) {
          if (Is<T, PaymentSet> || term::arguments(each.term).empty()) return;
          const auto symbol =
              arbitrary<Int>(step_name() + ".effect" + std::to_string(field++));
          solver_.assume(symbol == Int(each.term));
          each.term = symbol.term;
        },
        symbols);
    return symbols;
  }

  /// Returns whether the step does no harm that a holder could see.
  Bool apply(const Name& actor, const spec::Effect<Symbolic>& effect,
             const spec::Entry<Symbolic>& entry) {
    world_.excess = choose(
        entry.excused, world_.excess,
        world_.excess + wide(effect.purse.balance) -
            wide(world_.purse(actor).balance) +
            spec::amount_if<Symbolic>(entry.repays, entry.payment.value));
    if (world_.thief) {
      world_.account =
          choose(world_.stolen(actor), effect.purse, world_.account);
    }
    for (std::size_t i = 0; i < 2; ++i) {
      const Bool acts = actor == world_.names.at(i);
      world_.purses.at(i) = choose(acts, effect.purse, world_.purses.at(i));
    }
    world_.history.push_back(effect);
    world_.ledger.push_back(entry);
    Bool safe = any(!protocol_.checks(spec::kAsAsked), entry.as_asked);
    if (protocol_.checks(spec::kNoCreation))
      safe = all(safe, world_.excess <= 0, !entry.misdirects, !entry.burns);
    spec::Points<Symbolic> at = Points().bare();
    at.pairs.push_back({at.payments.front(), arbitrary<AnyPayment>("q")});
    spec::for_each_property(
        protocol_, world_, at,
        [&](const char* /*name*/, Bool truth) { safe = all(safe, truth); });
    return safe;
  }

  Context context_;
  const AnyProtocol& protocol_;
  Limits<Symbolic> limits_ = arbitrary<Limits<Symbolic>>("limits");
  Solver solver_{{}, 1};
  std::size_t typed_ = 0;
  UnrolledWorld world_;
  std::vector<AnyOperation> run_;
};

}  // namespace

std::optional<world::Scenario> unroll(const AnyProtocol& protocol,
                                      Deadline deadline, const Replay& replay) {
  try {
    Unrolling run(protocol);
    for (std::size_t steps = 1; steps <= kMaxUnrolledSteps; ++steps) {
      const std::chrono::duration<double> left =
          deadline - std::chrono::steady_clock::now();
      const Answer answer = left.count() > 0 && !world::must_stop()
                                ? run.extend(left.count())
                                : Answer::unknown;
      if (answer == Answer::sat) return replay(run.scenario());
      if (answer == Answer::unknown) break;
      // Stranded money has no formula, but an unlawful step may leave some.
      if (!protocol.checks(spec::kRecoverable) ||
          run.seek_unlawful_step() != Answer::sat)
        continue;
      if (const auto attack = replay(run.scenario())) return attack;
    }
  } catch (const world::Inconclusive&) {
    return std::nullopt;  // The proof meets the same fault, and reports it.
  }
  return std::nullopt;
}

}  // namespace mondex::proofs
