#include "proofs/symbolic/agreement.hpp"

#include <fmt/format.h>

#include "proofs/prover.hpp"
#include "proofs/symbolic/any_world.hpp"
#include "proofs/symbolic/comparison.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/safety.hpp"
#include "world/parallel.hpp"
#include "world/text/labels.hpp"

namespace mondex::proofs {
namespace {

[[noreturn]] void refuse(const std::string& what, const std::string& given,
                         const std::string& native,
                         const std::string& symbolic) {
  throw world::BadInput(fmt::format(
      "{} does one thing on machine words and another in the prover, so it "
      "cannot be proved. Does an expression both change and read a variable, "
      "or is a function overloaded for one domain?{}\n"
      "  machine words: {}\n  the prover:    {}",
      what, given, native, symbolic));
}

/// That each symbol so far is within its type, and that nothing wraps.
Bool within_types(const Followed& paths) {
  return all(Bool(term::conjunction(Context::current().typing)), paths.no_wrap,
             paths.in_bounds);
}

std::set<Term> truths_in(const Followed& paths) {
  std::set<Term> all;
  for (const auto& each : paths.truths) all.insert(each.begin(), each.end());
  return all;
}

std::string effect_text(const world::Labels& labels,
                        const spec::Effect<>& effect) {
  return fmt::format(
      "{}; {}; sends {}",
      effect.accepted() ? "accepted" : world::refusal_word(effect),
      labels.text(effect.purse), labels.text(effect.sent));
}

void compare_rule(const Variant& variant,
                  const std::set<std::uint64_t>& literals,
                  const spec::Operation& row) {
  const auto any_purse = arbitrary<AnyPurse>("purse");
  spec::Step<Symbolic> any = any_step(row);
  any.actor = any_purse.name;
  std::vector<Term> known = Context::current().typing;
  known.push_back(spec::log_fits(any_purse).term);
  const auto follow = [&](const spec::Protocol<Symbolic>& protocol) {
    return follow_paths(
        [&] { return spec::effect_of(protocol, any_purse, any); }, known);
  };
  const Paths paths = follow(variant.symbolic);
  InBothDomains rule{paths,
                     all(within_types(paths), spec::log_fits(any_purse))};
  if (is_ours(row.op)) rule.usual = truths_in(follow(symbolic_rules()));

  Purse<> purse;
  spec::Step<> step{row.op};
  spec::Effect<> expected;
  spec::Effect<> actual;
  add_twins(rule.inputs, purse, any_purse);
  add_twins(rule.inputs, step, any);
  std::erase_if(rule.inputs,
                [&](const Twin& each) { return each.native == &step.actor; });
  add_twins(rule.expected, expected, paths.effect);
  add_twins(rule.actual, actual, paths.effect);
  rule.run_natively = [&] {
    step.actor = purse.name;
    actual = spec::effect_of(variant.native, purse, step);
  };
  if (!differs(rule, literals)) return;
  const world::Labels labels(variant.native.table);
  refuse(fmt::format("the rule for {}", row.word),
         fmt::format("\n  before:        {}\n  step:          {}",
                     labels.text(purse), labels.text(step)),
         effect_text(labels, actual), effect_text(labels, expected));
}

/// A view (spec/step.hpp) that is nothing but words: two purses, their archives
/// of one record each, and a message for each kind that the table has.
template <class D>
struct SmallWorld {
  using Domain = D;

  std::array<Purse<D>, 2> purses;
  std::array<Payment<D>, 2> archives;
  std::vector<Message<D>> ether;

  [[nodiscard]] spec::Bool<D> authentic(const spec::Name<D>& n) const {
    return any(n == purses[0].name, n == purses[1].name);
  }
  [[nodiscard]] Purse<D> purse(const spec::Name<D>& n) const {
    using spec::choose;
    return choose(n == purses[0].name, purses[0], purses[1]);
  }
  [[nodiscard]] spec::Bool<D> sent(const Message<D>& m) const {
    spec::Bool<D> found = false;
    for (const Message<D>& each : ether)
      found = any(found, spec::same(each, m));
    return found;
  }
  [[nodiscard]] spec::Bool<D> archived(const spec::Name<D>& n,
                                       const Payment<D>& p) const {
    return any(all(n == purses[0].name, p == archives[0]),
               all(n == purses[1].name, p == archives[1]));
  }
};

/// The same world in both domains, with a twin for each of its words.
struct TwinWorlds {
  SmallWorld<Native> native;
  SmallWorld<Symbolic> symbolic;
  std::vector<Twin> twins;
  Bool logs_fit = true;

  explicit TwinWorlds(std::size_t messages) {
    native.ether.resize(messages);
    symbolic.ether.resize(messages);
    add(native.purses, symbolic.purses, "purse");
    add(native.archives, symbolic.archives, "archive");
    add(native.ether, symbolic.ether, "message");
    for (const AnyPurse& each : symbolic.purses)
      logs_fit = all(logs_fit, spec::log_fits(each));
  }

  void add(auto& words, auto& symbols, const std::string& name) {
    for (std::size_t i = 0; i < words.size(); ++i) {
      make_arbitrary(symbols[i], name + std::to_string(i), {});
      add_twins(twins, words[i], symbols[i]);
    }
  }
};

/// The truths that the view computes when it is asked the usual things.
std::set<Term> truths_of_view(const spec::WorldView<Symbolic>& world,
                              const spec::Table& table, const AnyPayment& p) {
  return truths_in(follow_test([&] {
    for (const spec::MessageKind& row : table.kinds)
      (void)world.sent(row.kind, p);
    for (const Name& n : {p.payer, p.payee}) (void)world.purse(n);
    return world.standing(p).outstanding();
  }));
}

std::string text_of(const world::Labels& labels, const auto& one) {
  return labels.text(one);
}
std::string text_of(const world::Labels& labels,
                    const spec::TwoPayments<>& two) {
  return labels.text(two.first) + " and " + labels.text(two.second);
}

template <template <class> class Subject>
void compare_property(const spec::Statement<Native, Subject>& native,
                      const spec::Statement<Symbolic, Subject>& symbolic,
                      const spec::Table& table,
                      const std::set<std::uint64_t>& literals) {
  TwinWorlds worlds(table.kinds.size());
  std::array<Subject<Native>, 1> subject;
  std::array<Subject<Symbolic>, 1> any;
  worlds.add(subject, any, "subject");
  const spec::AsWorldView view(worlds.symbolic);
  const Subject<Symbolic> bounded = spec::with_bounded_log(any[0]);
  const Truth truth = follow_test([&] {
    const Bool result = symbolic.test(view, bounded);
    return noted(result.term);
  });
  InBothDomains property{
      truth, all(within_types(truth), worlds.logs_fit), {}, worlds.twins};
  if constexpr (std::same_as<Subject<Symbolic>, AnyPayment>)
    property.usual = truths_of_view(view, table, any[0]);
  property.usual.erase(truth.result.term);

  bool expected = false;
  bool actual = false;
  add_twins(property.expected, expected, truth.result);
  add_twins(property.actual, actual, truth.result);
  property.run_natively = [&] {
    actual = spec::holds(native, worlds.native, subject[0]);
  };
  if (!differs(property, literals)) return;
  refuse("the property " + native.name,
         "\n  of:            " + text_of(world::Labels(table), subject[0]),
         fmt::to_string(actual), fmt::to_string(expected));
}

/// One comparison, with what to call it.
using Task = std::pair<std::string, std::function<void()>>;

std::vector<Task> tasks_for(const Variant& variant,
                            const std::set<std::uint64_t>& literals) {
  std::vector<Task> tasks;
  const spec::Table& table = variant.native.table;
  for (const spec::Operation& row : table.operations) {
    if (row.by != spec::Performer::purse) continue;
    tasks.emplace_back(fmt::format("the rule for {}", row.word),
                       [&] { compare_rule(variant, literals, row); });
  }
  const auto add_properties = [&](auto native, auto symbolic) {
    for (std::size_t i = 0; i < native.size(); ++i) {
      tasks.emplace_back(
          "the property " + native[i].name, [=, &table, &literals] {
            compare_property(native[i], symbolic[i], table, literals);
          });
    }
  };
  add_properties(variant.native.properties.of_payments,
                 variant.symbolic.properties.of_payments);
  add_properties(variant.native.properties.of_purses,
                 variant.symbolic.properties.of_purses);
  add_properties(variant.native.properties.of_pairs,
                 variant.symbolic.properties.of_pairs);
  return tasks;
}

}  // namespace

void require_agreement(const Variant& variant, unsigned threads) {
  if (!variant.literals) return;
  const std::vector<Task> tasks = tasks_for(variant, *variant.literals);
  world::in_parallel(tasks.size(), threads, [&](std::size_t i) {
    const Context context;
    try {
      tasks[i].second();
    } catch (const world::Inconclusive& error) {
      throw world::Inconclusive(
          fmt::format("{} could not be compared in the two domains: {}",
                      tasks[i].first, error.what()));
    }
  });
}

}  // namespace mondex::proofs
