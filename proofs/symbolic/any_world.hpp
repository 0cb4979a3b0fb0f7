// Arbitrary values, and arbitrary worlds with any number of purses.
#pragma once

#include <string>

#include "proofs/symbolic/fields.hpp"

namespace mondex::proofs {

using Name = Symbolic::Name;
using AnyPayment = Payment<Symbolic>;
using AnyPurse = spec::ModelPurse<Symbolic>;
using AnyMessage = Message<Symbolic>;
using AnyClear = spec::Clear<Symbolic>;

/// Asks that a counterexample be like this, if it can. No proof depends on it.
void prefer(Bool wanted);

/// Notes that an integer symbol lies between 0 and `max`.
void bound(Term symbol, std::uint64_t max);

template <class T>
void bound(const Word<T>& word) {
  bound(word.term, Word<T>::kMax);
}
/// An enumeration can hold any value of its underlying type. That a status is
/// one of the five is an invariant, and is proved.
template <class E>
void bound(const Choice<E>& choice) {
  bound(choice.term, std::numeric_limits<std::underlying_type_t<E>>::max());
}
inline void bound(const Int& /*unbounded*/) {}

/// Makes each field of a value an uninterpreted function of `arguments`, except
/// those that a protocol adds.
void make_arbitrary(auto& value, const std::string& name,
                    std::span<const Term> arguments) {
  if constexpr (requires { fields(value); }) {
    const auto list = fields(value);
    auto field_name = list.names.begin();
    const auto each = [&](auto&... field) {
      (make_arbitrary(field, name + "." + std::string(*field_name++),
                      arguments),
       ...);
    };
    std::apply(each, list.values);
  } else if constexpr (!List<decltype(value)>) {
    value.term = term::symbol(name, term::Sort::integer, arguments);
    bound(value);
  }
}

template <class T>
T arbitrary(const std::string& name, const auto&... arguments) {
  const std::vector<Term> terms = terms_of(arguments...);
  if constexpr (std::same_as<T, Bool>) {
    return Bool(term::symbol(name, term::Sort::truth, terms));
  } else {
    T value;
    make_arbitrary(value, name, terms);
    return value;
  }
}

/// The view of any concrete world: nothing is known of it but what is assumed.
struct AnyWorld {
  using Domain = Symbolic;

  static Bool authentic(const Name& n);
  static AnyPurse purse(const Name& n);
  static Bool sent(const AnyMessage& m);
  static Bool sent(const AnyClear& c);
  static Bool visible(const AnyMessage& m);
  static Bool visible(const AnyClear& c);
  static Bool archived(const Name& n, const AnyPayment& p);
  static Bool open(const AnyPayment& p);
  static Bool asked(const AnyPayment& p);
};

/// Makes the fields that the table adds to a purse functions of `arguments`.
void make_own_arbitrary(const spec::Table& table, AnyPurse& purse,
                        const std::string& name,
                        std::span<const Term> arguments = {});

/// With a thief, any of the names that are not authentic may be stolen. The
/// others are strangers, so every world with no stolen card is one of these.
Bool may_be_stolen(const spec::Table& table, const Name& n);

/// Any world of purses that have the fields of a table.
struct AnyWorldOf : AnyWorld {
  spec::Table table;

  explicit AnyWorldOf(const spec::Table& of) : table(of) {}
  [[nodiscard]] AnyPurse purse(const Name& n) const;
  [[nodiscard]] Bool stolen(const Name& n) const {
    return may_be_stolen(table, n);
  }
};

/// The same at the intermediate level.
struct AnyIntermediateWorld {
  using Domain = Symbolic;

  static Bool authentic(const Name& n);
  static spec::BarePurse<Symbolic> purse(const Name& n);
  static Bool sent(const AnyMessage& m);
  static Bool from_logs(const AnyPayment& p);
  static Bool to_logs(const AnyPayment& p);
};

/// Any set of new purses, with an empty ether and archive.
struct AnyNewWorld {
  using Domain = Symbolic;

  spec::Table table{};

  static Bool authentic(const Name& n);
  [[nodiscard]] Bool stolen(const Name& n) const {
    return may_be_stolen(table, n);
  }
  static Symbolic::Value balance_issued(const Name& n);
  static Limits<Symbolic> limits_issued(const Name& n);
  /// Are the terms ones with which a purse can be issued?
  static Bool can_be_issued(const Name& n);
  [[nodiscard]] AnyPurse purse(const Name& n) const;
  static Bool sent(const auto& /*message*/) { return false; }
  static Bool visible(const auto& /*message*/) { return false; }
  static Bool open(const AnyPayment& /*p*/) { return false; }
  static Bool asked(const AnyPayment& /*p*/) { return false; }
  static Bool archived(const Name& /*n*/, const AnyPayment& /*p*/) {
    return false;
  }
};

/// Any step of the given operation.
spec::Step<Symbolic> any_step(const spec::Operation& row,
                              const std::string& name = "step");

}  // namespace mondex::proofs
