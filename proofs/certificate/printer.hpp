// Writes the prover's terms in Coq. The prover has only integers, so this puts
// payments and logs together again, and finds the calls that made a term.
#pragma once

#include <map>
#include <optional>

#include "proofs/symbolic/any_world.hpp"

namespace mondex::certificate {

using proofs::Symbolic;
using proofs::Term;

/// A value of a Coq type, as the prover's terms.
struct Value {
  std::string type;
  std::vector<Term> terms;
};

Value value_of(proofs::Bool truth);
Value value_of(const proofs::AnyPayment& p);
Value value_of(const proofs::SymbolicSlots<proofs::AnyPayment>& slots);
Value value_of(const Log<Symbolic>& log);
Value value_of(const PaymentSet<Symbolic>& set);
Value value_of(const auto& number)
  requires requires { number.term; }
{
  return {"Z", {number.term}};
}

/// A value with its name in Coq.
struct Named {
  std::string name;
  Value value;
  /// For an enumeration, the names of its values.
  std::map<std::string, std::string> choices{};
};

/// Coq text, and how loosely its outermost sign binds.
struct Text {
  std::string text;
  int level = 0;

  /// The text, in brackets if it binds more loosely than this.
  [[nodiscard]] std::string within(int loosest) const {
    return level > loosest ? "(" + text + ")" : text;
  }
};

/// Breaks a line at its loosest signs until it fits, with this indent.
std::string wrapped(const std::string& line, std::size_t indent);

/// `(a : T) (b : U)`
std::string binders_for(const std::vector<Named>& parameters);

class Printer {
 public:
  /// Prints the value, and each field of it, by this name from now on.
  void name(const Named& named);
  /// Prints a call of `function` wherever a term has the form of `body`, which
  /// is made from the parameters.
  void recognise(const std::string& function,
                 const std::vector<Named>& parameters, const Value& body);
  /// Called with each symbol that has arguments and no name, so as to name it.
  std::function<void(Term)> on_new_symbol;
  /// Truths whose values are known at the place where the text will stand.
  std::map<Term, bool> known;

  Text print(const Value& value);
  std::string argument(const Value& value) { return print(value).within(0); }
  /// Leaves out each `if` around the term whose test is known.
  [[nodiscard]] Term resolved(Term term) const;
  [[nodiscard]] std::optional<bool> decided(Term truth) const;

 private:
  struct Call {
    std::string function;
    std::vector<Named> parameters;
    Value body;
  };
  using Bindings = std::map<Term, Term>;

  std::optional<Text> as_call(const Value& value);
  bool matches(Term form, Term term, Bindings& bindings) const;
  Text record(const Value& value);
  Text scalar(Term term);
  Text negated(Term truth);
  Text connective(Term term);
  Text infix(Term left, const std::string& sign, Term right);
  Text choice(Term test, const Value& then, const Value& otherwise);
  Text of(Term term) { return print({"", {term}}); }

  std::map<std::vector<Term>, Text> names_;
  std::map<Term, std::map<std::string, std::string>> choices_;
  std::vector<Call> calls_;
};

}  // namespace mondex::certificate
