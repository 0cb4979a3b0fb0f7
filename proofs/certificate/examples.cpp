#include "proofs/certificate/examples.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "spec/machines/concrete.hpp"
#include "spec/properties/ledger.hpp"
#include "world/errors.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::certificate {
namespace {

constexpr std::uint64_t kRunsToTry = 400;
constexpr std::uint64_t kRunsToFindAPayment = 20'000;

/// The same record on symbols, each of them a number.
template <template <class> class Record>
Record<Symbolic> as_numbers(const Record<Native>& native,
                            Record<Symbolic> made = {}) {
  proofs::zip(
      [](auto& to, const auto& from) {
        to.term = proofs::term::number(spec::to_word(from));
      },
      made, native);
  return made;
}

std::string listed(const std::vector<std::string>& items) {
  return fmt::format("[{}]", fmt::join(items, "; "));
}

/// One native run, with what each step answered.
struct Run {
  world::World first;
  world::World last;
  std::vector<spec::Step<>> steps{};
  std::vector<std::string> answers{};
  /// Each operation with each refusal and message that it gave.
  std::set<std::tuple<spec::Op, spec::Barrier, Refusal, Kind>> shows{};
  bool pays = false;
};

/// The native ether finds a clear whatever the order of its records. In the
/// model the terminal has to ask the issuer for the order that it gives.
bool is_reordered(const spec::Step<>& step, const world::World& world) {
  const auto sent = world.clears().find(step.clear);
  return step.op == spec::Op::clear && sent != world.clears().end() &&
         !spec::same(sent->first, step.clear);
}

Run followed(const spec::Protocol<>& protocol,
             const world::Scenario& scenario) {
  Run run{world::initial_world(scenario), world::initial_world(scenario)};
  for (const world::Line& line : scenario.lines) {
    const spec::Step<>& step = line.step;
    if (step.op == spec::Op::lose || !protocol.table.has(step.op) ||
        is_reordered(step, run.last))
      continue;
    const spec::Effect<> effect = spec::perform(protocol, run.last, step);
    run.steps.push_back(step);
    run.shows.emplace(step.op, effect.barrier, effect.refusal,
                      effect.sent.kind);
    if (effect.barrier != spec::Barrier::none) {
      run.answers.emplace_back("None");
      continue;
    }
    run.answers.push_back(
        fmt::format("Some ({}, {}, {})", spec::to_word(effect.refusal),
                    spec::to_word(effect.sent.kind), effect.purse.balance));
    run.last.enter(spec::entry_for(protocol.table, run.last,
                                   run.last.purse(step.actor), step, effect));
    run.last.apply(step.actor, effect);
  }
  for (const auto& [name, purse] : run.last.purses())
    run.pays |= purse.balance > run.first.purse(name).balance;
  return run;
}

class ExampleWriter {
 public:
  ExampleWriter(Symbols& symbols, const Run& run, std::uint64_t number)
      : symbols_(symbols), run_(run), name_(fmt::format("run{}", number)) {}

  std::string example() {
    std::vector<std::string> steps;
    steps.reserve(run_.steps.size());
    for (const spec::Step<>& step : run_.steps) {
      steps.push_back(
          fmt::format("({}, {})", step.actor,
                      operation_in(symbols_.table, as_numbers(step, {step.op}),
                                   symbols_.printer)
                          .text));
    }
    std::vector<std::string> claims{fmt::format("answers ({}) {} = {}", first(),
                                                name_, listed(run_.answers))};
    add_last_state(claims);
    return terms() +
           definition(name_ + " : list (Z * Operation)", listed(steps)) +
           fmt::format(
               "Example {}_agrees :\n{}.\n"
               "Proof. vm_compute. repeat split. Qed.\n\n",
               name_,
               wrapped(fmt::format("let w := run ({}) {} in {}", first(), name_,
                                   fmt::join(claims, " /\\ ")),
                       2));
  }

  /// It shows that the theorem's assumptions can be met by a run that pays.
  [[nodiscard]] std::string payment() const {
    return fmt::format(
        "Example a_payment_completes :\n"
        "  (forall n, can_be_issued ({0}_terms n) = true) /\\\n"
        "  let w := run ({1}) {0} in\n"
        "  existsb (fun n => issued ({0}_terms n) <? balance (cards w n))\n"
        "    {2} = true.\n"
        "Proof.\n"
        "  split; [intro n; unfold {0}_terms|now vm_compute].\n"
        "  repeat (destruct (n =? _); [reflexivity|]). reflexivity.\n"
        "Qed.\n\n",
        name_, first(), names());
  }

 private:
  [[nodiscard]] std::string names() const {
    std::vector<std::string> all;
    for (const auto& each : run_.first.purses())
      all.push_back(std::to_string(each.first));
    return listed(all);
  }

  [[nodiscard]] std::string first() const {
    return fmt::format("start (among {}) {}_terms", names(), name_);
  }

  [[nodiscard]] std::string terms() const {
    std::string text;
    for (const auto& [name, purse] : run_.first.purses()) {
      text += fmt::format("if n =? {} then make_terms {} {} {} {} else ", name,
                          purse.balance, purse.limits.max_balance,
                          purse.limits.max_seq, purse.limits.log_capacity);
    }
    return definition(name_ + "_terms (n : Z) : Terms",
                      text + "make_terms 0 0 0 1");
  }

  /// A set is compared at each payment that the last state mentions.
  std::string members(const std::string& set, auto&& has) {
    std::vector<std::string> truths;
    truths.reserve(payments_.size());
    for (const Payment<>& p : payments_)
      truths.emplace_back(has(p) ? "true" : "false");
    return fmt::format("map ({}) met = {}", set, listed(truths));
  }

  void add_last_state(std::vector<std::string>& claims) {
    std::vector<std::string> met;
    met.reserve(payments_.size());
    for (const Payment<>& p : payments_)
      met.push_back(symbols_.text(as_numbers(p)));
    claims.push_back(fmt::format(
        "let met : list Payment := {} in {}", listed(met),
        members("open w", [&](auto p) { return run_.last.open(p); })));
    for (const auto& [name, purse] : run_.last.purses())
      add_card(purse, claims);
  }

  void add_card(const spec::ModelPurse<>& purse,
                std::vector<std::string>& claims) {
    const spec::Table& table = symbols_.table;
    const std::vector<Part> parts =
        parts_of(table, as_numbers(purse, symbols_.c));
    for (std::size_t i = 0; i < parts.size(); ++i) {
      const std::string field =
          fmt::format("{} (cards w {})", parts[i].name, purse.name);
      const auto has = [&](auto p) { return purse.has(table.fields[i], p); };
      claims.push_back(parts[i].value.type.ends_with("bool")
                           ? members(field, has)
                           : field + " = " +
                                 symbols_.printer.print(parts[i].value).text);
    }
  }

  Symbols& symbols_;
  const Run& run_;
  std::string name_;
  std::vector<Payment<>> payments_ = run_.last.payments();
};

}  // namespace

void write_examples(Symbols& symbols, const spec::Protocol<>& native,
                    const proofs::RandomRuns& runs, Sections& sections) {
  decltype(Run::shows) shown;
  std::string payment;
  for (std::uint64_t number = 0;
       number < (payment.empty() ? kRunsToFindAPayment : kRunsToTry);
       ++number) {
    const Run run = followed(native, runs(number));
    const bool is_first_payment = run.pays && payment.empty();
    if (!is_first_payment && std::ranges::includes(shown, run.shows)) continue;
    shown.insert(run.shows.begin(), run.shows.end());
    ExampleWriter writer(symbols, run, number);
    sections["examples"] += writer.example();
    if (is_first_payment) payment = writer.payment();
  }
  if (payment.empty())
    throw world::Inconclusive("no random run completes a payment");
  sections["examples"] += payment;
}

}  // namespace mondex::certificate
