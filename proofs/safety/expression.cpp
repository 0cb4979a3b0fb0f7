#include "proofs/safety/expression.hpp"
#include "world/text/names.hpp"

#include <algorithm>
#include <map>

namespace mondex::proofs {
namespace {

using term::Operator;

/// A native value only chooses candidates, so one that overflows or divides by
/// zero may be any number.
spec::Wide native_arithmetic(Operator what, spec::Wide a, spec::Wide b) {
  spec::Wide result = 0;
  if (what == Operator::sum) __builtin_add_overflow(a, b, &result);
  if (what == Operator::difference) __builtin_sub_overflow(a, b, &result);
  if (what == Operator::product) __builtin_mul_overflow(a, b, &result);
  if (what == Operator::quotient && b > 0) result = a / b;
  if (what == Operator::remainder && b > 0) result = (a % b + b) % b;
  return result;
}

Int symbolic_arithmetic(Operator what, Int a, Int b) {
  if (what == Operator::sum) return a + b;
  if (what == Operator::difference) return a - b;
  if (what == Operator::product) return Int(term::product(a.term, b.term));
  if (what == Operator::quotient) return Int(term::quotient(a.term, b.term));
  return Int(term::remainder(a.term, b.term));
}

template <class D>
spec::Int<D> number_in(const Expression& e, const Payment<D>& p,
                       const spec::ModelPurse<D>& purse, auto arithmetic) {
  if (e.what == Operator::number) return e.number;
  if (e.what == Operator::other) {
    using spec::wide;
    if (e.field == Field::own) return wide(purse.word_in(e.own));
    return read_field(e.field, e.held ? purse.payment : p, purse);
  }
  return arithmetic(e.what, number_in(e.operands[0], p, purse, arithmetic),
                    number_in(e.operands[1], p, purse, arithmetic));
}

template <class D>
spec::Bool<D> comparison_in(const Expression& e, const Payment<D>& p,
                            const spec::ModelPurse<D>& purse, auto arithmetic) {
  if (e.what == Operator::negation)
    return !comparison_in(e.operands[0], p, purse, arithmetic);
  if (e.what == Operator::conjunction) {
    spec::Bool<D> holds = true;
    for (const Expression& each : e.operands)
      holds = all(holds, comparison_in(each, p, purse, arithmetic));
    return holds;
  }
  const spec::Int<D> a = number_in(e.operands[0], p, purse, arithmetic);
  const spec::Int<D> b = number_in(e.operands[1], p, purse, arithmetic);
  if (e.what == Operator::equal) return a == b;
  return e.what == Operator::less ? a < b : a <= b;
}

const char* field_words(Field field) {
  switch (field) {
    case Field::payer: return "payer";
    case Field::payee: return "payee";
    case Field::value: return "value";
    case Field::payer_seq: return "payer's number";
    case Field::payee_seq: return "payee's number";
    case Field::name: return "name";
    case Field::balance: return "balance";
    case Field::next_seq: return "next number";
    case Field::log_size: return "log size";
    case Field::max_balance: return "max-balance";
    case Field::max_seq: return "max-seq";
    case Field::log_capacity:
    case Field::own: break;
  }
  return "log-capacity";
}

}  // namespace

std::string noun_for(const spec::FieldRow& field) {
  if (field.is_ours() && field.type == spec::Type::number) return "next number";
  return (field.keeper == spec::Keeper::issuer ? "account's " : "") +
         std::string(field.word);
}

bool Expression::reads_the_purse() const {
  if (what == Operator::other) return held || !is_of_payment(field);
  return std::ranges::any_of(operands, &Expression::reads_the_purse);
}

bool Expression::reads_the_payment() const {
  if (what == Operator::other) return !held && is_of_payment(field);
  return std::ranges::any_of(operands, &Expression::reads_the_payment);
}

bool Expression::reads_only(Field wanted) const {
  if (what == Operator::other) return field == wanted;
  return std::ranges::all_of(operands, [&](const Expression& each) {
    return each.reads_only(wanted);
  });
}

std::string Expression::text(const std::string& payment,
                             const std::string& purse) const {
  static const std::map<Operator, const char*> kSigns{
      {Operator::equal, " = "},      {Operator::less, " < "},
      {Operator::at_most, " <= "},   {Operator::sum, " + "},
      {Operator::difference, " - "}, {Operator::product, " * "},
      {Operator::quotient, " / "},   {Operator::remainder, " % "}};
  if (what == Operator::number) return std::to_string(number);
  if (what == Operator::other) {
    if (field == Field::own) return purse + noun_for(own);
    if (held) return purse + "current payment's " + field_words(field);
    return (is_of_payment(field) ? payment : purse) + field_words(field);
  }
  if (what == Operator::negation)
    return "not " + operands[0].text(payment, purse);
  if (what == Operator::conjunction) {
    std::string words;
    for (const Expression& each : operands)
      words += (words.empty() ? "(" : " and ") + each.text(payment, purse);
    return words + ")";
  }
  const auto side = [&](const Expression& operand) {
    const bool nested = what >= Operator::sum && !operand.operands.empty();
    const std::string words = operand.text(payment, purse);
    return nested ? "(" + words + ")" : words;
  };
  return side(operands[0]) + kSigns.at(what) + side(operands[1]);
}

bool Expression::holds(const Payment<>& p,
                       const spec::ModelPurse<>& purse) const {
  return comparison_in(*this, p, purse, native_arithmetic);
}

Bool Expression::holds(const AnyPayment& p, const AnyPurse& purse) const {
  return comparison_in(*this, p, purse, symbolic_arithmetic);
}

std::string Condition::payment_words() const {
  return comparison.text("its ",
                         "its " + std::string(world::word(party)) + "'s ");
}

std::string Condition::purse_words(const std::string& held) const {
  return comparison.text("its " + held + "'s ", "its ");
}

}  // namespace mondex::proofs
