#include "proofs/search/conditions.hpp"

#include <map>
#include <optional>
#include <set>

#include "proofs/prover.hpp"
#include "proofs/smt/solver.hpp"
#include "proofs/symbolic/paths.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/safety.hpp"
#include "world/text/names.hpp"

namespace mondex::proofs {
namespace {

using spec::Party;
using term::Operator;

/// Which field each symbol of a rule's arguments is taken to be.
using Reading = std::map<Term, Expression>;

Field name_field(Party party) {
  return party == Party::payer ? Field::payer : Field::payee;
}

Field seq_field(Party party) {
  return party == Party::payer ? Field::payer_seq : Field::payee_seq;
}

std::optional<Expression> translated(Term t, const Reading& reading) {
  if (const auto found = reading.find(t); found != reading.end()) {
    return found->second;
  }
  const Operator what = term::operator_of(t);
  if (what == Operator::number)
    return Expression{what, static_cast<std::uint64_t>(term::value_of(t))};
  if (what == Operator::other || what == Operator::truth ||
      what == Operator::disjunction)
    return {};
  // Machine arithmetic is the exact result if that fits, and a proof shows that
  // it does. A property's purse is likewise the authentic one.
  if (what == Operator::if_then_else) {
    return translated(term::arguments(t)[1], reading);
  }
  Expression made{what};
  for (const Term argument : term::arguments(t)) {
    const std::optional<Expression> operand = translated(argument, reading);
    if (!operand) return {};
    made.operands.push_back(*operand);
  }
  return made;
}

void add_own_parts(Term condition, const std::set<Term>& usual,
                   std::vector<Term>& parts) {
  const std::vector<Term> operands = term::arguments(condition);
  const Operator what = term::operator_of(condition);
  const Term plain = what == Operator::negation ? operands[0] : condition;
  if (what == Operator::conjunction) {
    for (const Term each : operands) add_own_parts(each, usual, parts);
  } else if (is_comparison(term::operator_of(plain)) &&
             !usual.contains(plain)) {
    parts.push_back(condition);
  }
}

void find_comparisons(Term formula, std::set<Term>& visited,
                      std::vector<Term>& found) {
  if (!visited.insert(formula).second) return;
  const Operator what = term::operator_of(formula);
  if (is_comparison(what)) found.push_back(formula);
  if (!is_connective(what) && what != Operator::if_then_else) return;
  for (const Term each : term::arguments(formula))
    find_comparisons(each, visited, found);
}

void find_constants(Term formula, std::set<Term>& visited,
                    world::RareNumbers& found) {
  if (!visited.insert(formula).second) return;
  for (const Term each : term::arguments(formula))
    find_constants(each, visited, found);
  if (term::operator_of(formula) != Operator::number) return;
  if (term::value_of(formula) >= UINT64_MAX) return;
  const auto value = static_cast<std::uint64_t>(term::value_of(formula));
  // The ends of the words come from the checks for wrapping.
  if (value <= kLogSlots || value == UINT32_MAX) return;
  found.amounts.push_back(value);
  if (value < UINT32_MAX)
    found.counters.push_back(static_cast<Native::Seq>(value));
}

/// Adds the constants in the terms, each as an amount or as a counter.
void add_constants(std::span<const Term> terms,
                   std::set<world::RareNumbers>& rare) {
  std::set<Term> visited;
  world::RareNumbers found;
  for (const Term each : terms) find_constants(each, visited, found);
  if (found.amounts.empty()) return;
  rare.insert({found, {found.amounts}, {.names = found.amounts}});
}

/// Reads each symbol of a payment and a purse as the field that it is. Flags
/// and enumerations are left out, since each of their values is an atom
/// already.
Reading plain_reading(const spec::Table& table, const AnyPayment& p,
                      const AnyPurse& purse) {
  Reading fields;
  for (int number = 0; number < static_cast<int>(Field::own); ++number) {
    const auto i = static_cast<Field>(number);
    const Term symbol = read_field(i, p, purse).term;
    if (term::operator_of(symbol) != Operator::number)
      fields.try_emplace(symbol, Expression{.field = i});
  }
  for (const spec::FieldRow& own : table.own_fields()) {
    if (own.type <= spec::Type::name)
      fields[purse.word_in(own).term] = {.field = Field::own, .own = own};
  }
  return fields;
}

/// One operation, run on a purse and a step that are plain symbols.
class Branches {
 public:
  Branches(const spec::Protocol<Symbolic>& protocol, const spec::Operation& row,
           Deadline deadline)
      : table_(protocol.table), step_(any_step(row)) {
    make_own_arbitrary(table_, purse_, "purse");
    known_ = Context::current().typing;
    known_.push_back(spec::log_fits(purse_).term);
    const Paths paths =
        follow_paths([&] { return spec::effect_of(protocol, purse_, step_); },
                     known_, deadline);
    paths_ = paths.conditions;
    after_ = paths.effect.purse;
    effect_ = terms_of(paths.effect);
    std::set<Term> visited;
    for (const Bool path : paths_)
      find_comparisons(path.term, visited, comparisons_);
  }

  [[nodiscard]] spec::Op op() const { return step_.op; }
  [[nodiscard]] bool does_the_same_as(const Branches& other) const {
    return op() == other.op() && effect_ == other.effect_;
  }

  void add_written(std::set<spec::Type>& written) const {
    const auto note = [&](spec::Type type, auto member) {
      if (terms_of(purse_.*member) != terms_of(after_.*member))
        written.insert(type);
    };
    note(spec::Type::choice, &AnyPurse::status);
    note(spec::Type::payment, &AnyPurse::payment);
    note(spec::Type::number, &AnyPurse::next_seq);
    note(spec::Type::set, &AnyPurse::log);
  }

  /// They are in the order in which the code meets them.
  [[nodiscard]] const std::vector<Term>& comparisons() const {
    return comparisons_;
  }

  /// For each path, all that it asks beyond the usual comparisons, as one
  /// condition. A guard of several parts is then one atom.
  [[nodiscard]] std::vector<Term> guards(const std::set<Term>& usual) const {
    std::vector<Term> found;
    for (const Bool path : paths_) {
      std::vector<Term> parts;
      add_own_parts(path.term, usual, parts);
      if (parts.size() > 1) found.push_back(term::conjunction(parts));
    }
    return found;
  }

  /// The ways in which a comparison may be about a payment and one party to it.
  [[nodiscard]] std::vector<Condition> read(Term comparison) const {
    std::vector<Condition> found;
    const auto honest =
        std::ranges::find(table_.honest_payment, op(), &spec::HonestStep::op);
    for (const Party party : {Party::payer, Party::payee}) {
      if (honest != table_.honest_payment.end() && honest->party != party)
        continue;
      // What a start asks of the counter stays true of the payment's number.
      for (const Field counter : {Field::next_seq, seq_field(party)}) {
        const auto made =
            translated(comparison, reading(party, counter, comparison));
        if (made && !made->operands.empty()) found.push_back({*made, party});
      }
    }
    return found;
  }

  /// Solves each path, and each of these comparisons at its boundary.
  void add_rare_numbers(const std::vector<Term>& own,
                        std::set<world::RareNumbers>& rare) const {
    constexpr std::size_t kMaxPathsSolved = 100;
    std::vector<Bool> queries = paths_;
    queries.resize(std::min(queries.size(), kMaxPathsSolved));
    for (const Term comparison : own) {
      const std::vector<Term> sides = term::arguments(comparison);
      queries.emplace_back(term::equal(sides[0], sides[1]));
    }
    if (table_.stands_alone) add_constants(own, rare);
    const std::set<Term> compared = term::parts_of(own);
    Solver solver(known_, 1);
    for (const Bool query : queries) {
      if (solver.check(query) != Answer::sat) continue;
      const world::RareNumbers numbers =
          numbers_in(solver.solution(), compared);
      if (numbers != world::RareNumbers{}) rare.insert(numbers);
    }
  }

 private:
  [[nodiscard]] Reading reading(Party party, Field counter,
                                Term comparison) const {
    Reading fields = plain_reading(table_, step_.payment, purse_);
    // A comparison of the message with the purse's own payment needs both.
    const bool has_message = std::ranges::any_of(fields, [&](const auto& each) {
      return is_of_payment(each.second.field) &&
             term::contains(comparison, each.first);
    });
    for (const Field i : {Field::payer, Field::payee, Field::value,
                          Field::payer_seq, Field::payee_seq}) {
      fields[read_field(i, purse_.payment, purse_).term] = {
          .field = i, .held = has_message};
    }
    fields[purse_.name.term] = {.field = name_field(party)};
    fields[purse_.next_seq.term] = {.field = counter};
    if (term::operator_of(step_.start.value.term) != Operator::number) {
      fields[step_.start.other.term] = {.field = name_field(other(party))};
      fields[step_.start.value.term] = {.field = Field::value};
      fields[step_.start.seq.term] = {.field = seq_field(other(party))};
    }
    return fields;
  }

  /// Small numbers are left out, since the fuzzer draws them anyway.
  [[nodiscard]] world::RareNumbers numbers_in(
      const Solution& solution, const std::set<Term>& compared) const {
    const auto values = [&]<class T>(std::initializer_list<Word<T>> symbols) {
      std::set<T> found;
      for (const Word<T> symbol : symbols) {
        const auto value = static_cast<T>(solution.word(symbol.term));
        if (compared.contains(symbol.term) && value > 3) found.insert(value);
      }
      return std::vector<T>(found.begin(), found.end());
    };
    const AnyPayment& p = step_.payment;
    const AnyPayment& held = purse_.payment;
    return {
      values.template operator()<Native::Value>(
          {p.value, held.value, step_.start.value, purse_.balance,
           purse_.limits.max_balance}),
      values.template operator()<Native::Seq>(
          {p.payer_seq, p.payee_seq, held.payer_seq, held.payee_seq,
           step_.start.seq, step_.number, purse_.next_seq,
           purse_.limits.max_seq}),
      values.template operator()<Native::Name>({purse_.name, step_.start.other,
                                                p.payer, p.payee, held.payer,
                                                held.payee})
    };
  }

  spec::Table table_;
  AnyPurse purse_ = arbitrary<AnyPurse>("purse");
  AnyPurse after_;
  spec::Step<Symbolic> step_;
  std::vector<Term> known_;
  std::vector<Bool> paths_;
  std::vector<Term> effect_;

  std::vector<Term> comparisons_;
};

/// Leaves out an operation whose paths cannot all be followed, and says why.
std::vector<Branches> branches_of(const spec::Protocol<Symbolic>& protocol,
                                  Deadline deadline, std::string& unfollowed) {
  std::vector<Branches> all;
  for (const spec::Operation& row : protocol.table.operations) {
    if (row.by != spec::Performer::purse && is_ours(row.op)) continue;
    try {
      all.emplace_back(protocol, row, deadline);
    } catch (const world::Inconclusive& error) {
      if (!unfollowed.empty()) continue;
      unfollowed =
          std::string(row.word) + " could not be followed: " + error.what();
    }
  }
  return all;
}

/// It keeps each condition once.
struct Found : OwnConditions {
  std::set<std::string> payment_words;
  std::set<std::string> purse_words;
  std::set<world::RareNumbers> rare;

  void add_of_payment(const Condition& each) {
    if (payment_words.insert(each.payment_words()).second)
      of_payments.push_back(each);
  }
  void add_of_purse(const Condition& each) {
    if (purse_words.insert(each.purse_words()).second)
      of_purses.push_back(each);
  }
};

/// Adds the comparisons and the constants in the properties.
void read_properties(const spec::Protocol<Symbolic>& protocol, Found& found) {
  const AnyWorldOf world(protocol.table);
  const auto n = arbitrary<Name>("n");
  const auto p = arbitrary<AnyPayment>("p");
  const auto read = [&](const char* /*name*/, Bool truth) {
    add_constants(std::array{truth.term}, found.rare);
    std::set<Term> visited;
    std::vector<Term> comparisons;
    find_comparisons(truth.term, visited, comparisons);
    for (const Term each : comparisons) {
      if (const auto made = translated(
              each, plain_reading(protocol.table, {}, world.purse(n))))
        found.add_of_purse({*made});
      for (const Party party : {Party::payer, Party::payee}) {
        if (const auto made =
                translated(each, plain_reading(protocol.table, p,
                                               world.purse(name_of(party, p)))))
          found.add_of_payment({*made, party});
      }
    }
  };
  try {
    spec::for_each_property<Symbolic>(
        protocol, world,
        {.names = {n},
         .payments = {p},
         .pairs = {{p, arbitrary<AnyPayment>("q")}}},
        read);
    for (const spec::Operation& row : protocol.table.operations) {
      spec::Step<Symbolic> step = any_step(row);
      step.actor = n;
      spec::for_each_step_property<Symbolic>(
          protocol, world, step, {.purse = world.purse(p.payer)}, read);
    }
  } catch (const world::Inconclusive&) {
    return;  // The proof meets the same fault, and reports it.
  }
}

}  // namespace

OwnConditions own_conditions(const spec::Protocol<Symbolic>& protocol,
                             Deadline deadline) {
  const Context context;
  Found found;
  // Our own comparisons are left out, since the standard atoms cover them.
  std::set<Term> ours;
  const std::vector<Branches> our_rules =
      branches_of(symbolic_rules(), deadline, found.unfollowed);
  for (const Branches& each : our_rules) {
    if (!protocol.table.from_nothing)
      ours.insert(each.comparisons().begin(), each.comparisons().end());
  }
  for (const Branches& each :
       branches_of(protocol, deadline, found.unfollowed)) {
    const auto alike = [&](const Branches& rule) {
      return each.does_the_same_as(rule);
    };
    if (std::ranges::none_of(our_rules, alike)) found.changed.insert(each.op());
    std::vector<Term> own = each.comparisons();
    std::erase_if(own,
                  [&](Term comparison) { return ours.contains(comparison); });
    each.add_written(found.written);
    if (!own.empty()) each.add_rare_numbers(own, found.rare);
    std::ranges::copy(each.guards(ours), std::back_inserter(own));
    for (const Term comparison : own) {
      for (const Condition& condition : each.read(comparison)) {
        found.add_of_payment(condition);
        found.add_of_purse(condition);
      }
    }
  }
  read_properties(protocol, found);
  found.rare_numbers.assign(found.rare.begin(), found.rare.end());
  return found;
}

}  // namespace mondex::proofs
