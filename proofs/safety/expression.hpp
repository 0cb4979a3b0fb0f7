// A condition from a variant's code, put in terms of a payment and a purse, so
// that it can be evaluated in any world and in either domain.
#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "proofs/symbolic/any_world.hpp"

namespace mondex::proofs {

/// The first five are a payment's, and the rest are a purse's.
enum class Field : std::uint8_t {
  payer,
  payee,
  value,
  payer_seq,
  payee_seq,
  name,
  balance,
  next_seq,
  log_size,
  max_balance,
  max_seq,
  log_capacity,
  own,  ///< one that the protocol has added
};

constexpr bool is_of_payment(Field field) { return field < Field::name; }

/// What an invariant calls a field.
std::string noun_for(const spec::FieldRow& field);

struct Expression {
  /// The expression is a field if this is `other`.
  term::Operator what = term::Operator::other;
  std::uint64_t number = 0;
  Field field{};
  /// The field is that of the payment that the purse holds.
  bool held = false;
  std::vector<Expression> operands;
  spec::FieldRow own{};

  [[nodiscard]] bool reads_the_purse() const;
  [[nodiscard]] bool reads_the_payment() const;
  [[nodiscard]] bool reads_only(Field wanted) const;
  /// `payment` and `purse` are what to call the two, as in "its payer's ".
  [[nodiscard]] std::string text(const std::string& payment,
                                 const std::string& purse) const;

  /// The expression must be a comparison, or several that are joined. Its
  /// arithmetic is exact.
  [[nodiscard]] bool holds(const Payment<>& p,
                           const spec::ModelPurse<>& purse) const;
  [[nodiscard]] Bool holds(const AnyPayment& p, const AnyPurse& purse) const;
};

/// A condition, read as being about a payment and the purse of one party.
struct Condition {
  Expression comparison;
  spec::Party party{};

  /// As it is said of a payment, and as it is said of a purse.
  [[nodiscard]] std::string payment_words() const;
  [[nodiscard]] std::string purse_words(
      const std::string& held = "payment") const;
};

struct Conditions {
  std::vector<Condition> of_payments;
  std::vector<Condition> of_purses;
  /// The operations that do not do just what ours do.
  std::set<spec::Op> changed;
  /// Those of our fields that some rule changes, each by its type.
  std::set<spec::Type> written;
};

template <class D>
spec::Int<D> read_field(Field field, const Payment<D>& p,
                        const Purse<D>& purse) {
  using spec::wide;
  switch (field) {
    case Field::payer: return wide(p.payer);
    case Field::payee: return wide(p.payee);
    case Field::value: return wide(p.value);
    case Field::payer_seq: return wide(p.payer_seq);
    case Field::payee_seq: return wide(p.payee_seq);
    case Field::name: return wide(purse.name);
    case Field::balance: return wide(purse.balance);
    case Field::next_seq: return wide(purse.next_seq);
    case Field::log_size: return wide(purse.log.size);
    case Field::max_balance: return wide(purse.limits.max_balance);
    case Field::max_seq: return wide(purse.limits.max_seq);
    case Field::log_capacity:
    case Field::own: break;
  }
  return wide(purse.limits.log_capacity);
}

}  // namespace mondex::proofs
