#include "proofs/symbolic/agreement.hpp"

#include <fmt/format.h>
#include <deque>

#include "proofs/prover.hpp"
#include "proofs/symbolic/any_world.hpp"
#include "proofs/symbolic/comparison.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/ledger.hpp"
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
  return fmt::format("{}; {}; sends {}",
                     effect.accepted()
                         ? "accepted"
                         : world::refusal_word(effect, labels.table()),
                     labels.text(effect.purse), labels.text(effect.sent));
}

/// A purse in both domains. Each of its sets has two members, which are inputs.
struct TwinPurse {
  spec::ModelPurse<> native;
  AnyPurse symbolic;
  std::deque<std::array<Payment<>, 2>> members;
  std::vector<AnyPayment> any_members;

  TwinPurse(const spec::Table& table, const std::string& name,
            std::vector<Twin>& twins)
      : symbolic(arbitrary<AnyPurse>(name)) {
    make_own_arbitrary(table, symbolic, name);
    add_twins(twins, native, symbolic);
    for_each_set(symbolic, [&](PaymentSet<Symbolic>& set) {
      set = {};
      for (Payment<>& member : members.emplace_back()) {
        set.add(any_members.emplace_back(arbitrary<AnyPayment>(
            fmt::format("{}.member{}", name, any_members.size()))));
        add_twins(twins, member, any_members.back());
      }
    });
  }
  TwinPurse(const TwinPurse&) = delete;
  TwinPurse& operator=(const TwinPurse&) = delete;

  /// The native purse, with the inputs as they now are.
  const spec::ModelPurse<>& now() {
    auto next = members.begin();
    for_each_set(native, [&](PaymentSet<>& set) {
      set = {};
      for (const Payment<>& member : *next++) set.add(member);
    });
    return native;
  }

  static void for_each_set(auto& purse, auto&& visit) {
    for (auto* own : {&purse.card, &purse.account})
      std::ranges::for_each(own->sets, visit);
  }
};

/// A set is compared by whether it has each payment that is at hand.
template <class D>
spec::Words<D> memberships(const spec::Effect<D>& effect,
                           const spec::ModelPurse<D>& before,
                           const spec::Table& table, const spec::Step<D>& step,
                           std::vector<Payment<D>> at_hand) {
  std::ranges::copy(spec::payments_met(table, before, step, effect),
                    back_inserter(at_hand));
  spec::Words<D> words;
  for (const spec::FieldRow& field : table.own_fields()) {
    if (field.type != spec::Type::set) continue;
    using spec::to_word;
    for (const Payment<D>& p : at_hand)
      words.push_back(to_word(effect.purse.has(field, p)));
  }
  return words;
}

void compare_rule(const Variant& variant,
                  const std::set<std::uint64_t>& literals,
                  const spec::Operation& row) {
  const spec::Table& table = variant.native.table;
  std::vector<Twin> inputs;
  TwinPurse purse(table, "purse", inputs);
  spec::Step<Symbolic> any = any_step(row);
  any.actor = purse.symbolic.name;
  std::vector<Term> known = Context::current().typing;
  known.push_back(spec::log_fits(purse.symbolic).term);
  const auto follow = [&](const spec::Protocol<Symbolic>& protocol) {
    return follow_paths(
        [&] { return spec::effect_of(protocol, purse.symbolic, any); }, known);
  };
  const Paths paths = follow(variant.symbolic);
  InBothDomains rule{paths,
                     all(within_types(paths), spec::log_fits(purse.symbolic)),
                     {},
                     inputs};
  if (is_ours(row.op)) rule.usual = truths_in(follow(symbolic_rules()));

  spec::Step<> step{row.op};
  add_twins(rule.inputs, step, any);
  std::erase_if(rule.inputs,
                [&](const Twin& each) { return each.native == &step.actor; });
  const auto any_sets =
      memberships(paths.effect, purse.symbolic, table, any, purse.any_members);
  std::pair<spec::Effect<>, spec::Words<Native>> expected;
  auto actual = expected;
  for (auto [twins, native] :
       {std::pair{&rule.expected, &expected}, {&rule.actual, &actual}}) {
    add_twins(*twins, native->first, paths.effect);
    add_twins(*twins, native->second, any_sets);
  }
  rule.run_natively = [&] {
    step.actor = purse.native.name;
    const spec::Effect<> effect =
        spec::effect_of(variant.native, purse.now(), step);
    std::vector<Payment<>> members;
    for (const auto& two : purse.members)
      members.insert(members.end(), two.begin(), two.end());
    const auto sets = memberships(effect, purse.native, table, step, members);
    // These are copied and not moved, since the twins point into them.
    actual.first = effect;
    actual.second = sets;
  };
  if (!differs(rule, literals)) return;
  const world::Labels labels(table);
  refuse(fmt::format("the rule for {}", row.word),
         fmt::format("\n  before:        {}\n  step:          {}",
                     labels.text(purse.native), labels.text(step)),
         effect_text(labels, actual.first),
         effect_text(labels, expected.first) +
             (actual.second == expected.second ? ""
                                               : "; a set has other members"));
}

/// A view (spec/step.hpp) that is nothing but words: two purses, their archives
/// of one record each, and a message for each kind that the table has.
template <class D>
struct SmallWorld {
  using Domain = D;

  std::array<spec::ModelPurse<D>, 2> purses;
  std::array<Payment<D>, 2> archives;
  std::vector<Message<D>> ether;

  [[nodiscard]] spec::Bool<D> authentic(const spec::Name<D>& n) const {
    return any(n == purses[0].name, n == purses[1].name);
  }
  [[nodiscard]] spec::ModelPurse<D> purse(const spec::Name<D>& n) const {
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

  std::deque<TwinPurse> purses;

  explicit TwinWorlds(const spec::Table& table) {
    native.ether.resize(table.kinds.size());
    symbolic.ether.resize(table.kinds.size());
    for (AnyPurse& each : symbolic.purses) each = add_purse(table).symbolic;
    add(native.archives, symbolic.archives, "archive");
    add(native.ether, symbolic.ether, "message");
  }

  TwinPurse& add_purse(const spec::Table& table) {
    TwinPurse& added = purses.emplace_back(
        table, fmt::format("purse{}", purses.size()), twins);
    logs_fit = all(logs_fit, spec::log_fits(added.symbolic));
    return added;
  }

  const SmallWorld<Native>& now() {
    native.purses = {purses[0].now(), purses[1].now()};
    return native;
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

std::string text_of(const world::Labels& labels,
                    const spec::Transition<>& taken) {
  return labels.text(taken.step) + ", from " + labels.text(taken.before);
}

/// What a property is about, in both domains.
template <template <class> class Subject>
struct TwinSubject {
  std::array<Subject<Native>, 1> native;
  std::array<Subject<Symbolic>, 1> symbolic;

  TwinSubject(TwinWorlds& worlds, const spec::Table& /*table*/,
              spec::Op /*op*/) {
    worlds.add(native, symbolic, "subject");
  }
  const Subject<Native>& now() { return native[0]; }
};

/// Any step of one operation, between any two purses.
template <>
struct TwinSubject<spec::Transition> {
  TwinPurse& before;
  TwinPurse& after;
  spec::Transition<> native;
  std::array<spec::Transition<Symbolic>, 1> symbolic;

  TwinSubject(TwinWorlds& worlds, const spec::Table& table, spec::Op op)
      : before(worlds.add_purse(table)),
        after(worlds.add_purse(table)),
        native{&table, {}, {op}} {
    const spec::Effect<Symbolic> effect{
        .refusal = arbitrary<Choice<Refusal>>("refusal"),
        .purse = after.symbolic,
        .sent = arbitrary<AnyMessage>("reply")};
    symbolic[0] = {&table, before.symbolic, any_step(table[op]), effect};
    add_twins(worlds.twins, native.step, symbolic[0].step);
    add_twins(worlds.twins, native.effect.refusal, effect.refusal);
    add_twins(worlds.twins, native.effect.sent, effect.sent);
  }
  const spec::Transition<>& now() {
    native.before = before.now();
    native.effect.purse = after.now();
    return native;
  }
};

template <template <class> class Subject>
void compare_property(const spec::Statement<Native, Subject>& native,
                      const spec::Statement<Symbolic, Subject>& symbolic,
                      const spec::Table& table,
                      const std::set<std::uint64_t>& literals, spec::Op op) {
  TwinWorlds worlds(table);
  TwinSubject<Subject> subject(worlds, table, op);
  const spec::AsWorldView view(worlds.symbolic);
  const Subject<Symbolic> bounded = spec::with_bounded_log(subject.symbolic[0]);
  const Truth truth = follow_test([&] {
    const Bool result = symbolic.test(view, bounded);
    return noted(result.term);
  });
  InBothDomains property{
      truth, all(within_types(truth), worlds.logs_fit), {}, worlds.twins};
  if constexpr (std::same_as<Subject<Symbolic>, AnyPayment>)
    property.usual = truths_of_view(view, table, subject.symbolic[0]);
  property.usual.erase(truth.result.term);

  bool expected = false;
  bool actual = false;
  add_twins(property.expected, expected, truth.result);
  add_twins(property.actual, actual, truth.result);
  property.run_natively = [&] {
    actual = spec::holds(native, worlds.now(), subject.now());
  };
  if (!differs(property, literals)) return;
  refuse("the property " + native.name,
         "\n  of:            " + text_of(world::Labels(table), subject.now()),
         fmt::to_string(actual), fmt::to_string(expected));
}

/// One comparison, with what to call it.
using Task = std::pair<std::string, std::function<void()>>;

std::vector<Task> tasks_for(const Variant& variant,
                            const std::set<std::uint64_t>& literals) {
  std::vector<Task> tasks;
  const spec::Table& table = variant.native.table;
  for (const spec::Operation& row : table.operations) {
    if (row.by != spec::Performer::purse && is_ours(row.op)) continue;
    tasks.emplace_back(fmt::format("the rule for {}", row.word),
                       [&] { compare_rule(variant, literals, row); });
  }
  const auto add_properties = [&](auto native, auto symbolic,
                                  spec::Op op = {}) {
    for (std::size_t i = 0; i < native.size(); ++i) {
      tasks.emplace_back(
          "the property " + native[i].name, [=, &table, &literals] {
            compare_property(native[i], symbolic[i], table, literals, op);
          });
    }
  };
  add_properties(variant.native.properties.of_payments,
                 variant.symbolic.properties.of_payments);
  add_properties(variant.native.properties.of_purses,
                 variant.symbolic.properties.of_purses);
  add_properties(variant.native.properties.of_pairs,
                 variant.symbolic.properties.of_pairs);
  for (const spec::Operation& row : table.operations) {
    if (row.op == spec::Op::lose) continue;
    add_properties(variant.native.properties.of_steps,
                   variant.symbolic.properties.of_steps, row.op);
  }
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
