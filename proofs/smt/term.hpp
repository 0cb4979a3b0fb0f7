// Z3 terms as small values, for code that need not include Z3.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

struct _Z3_ast;      // NOLINT(bugprone-reserved-identifier): Z3's own name
struct _Z3_context;  // NOLINT(bugprone-reserved-identifier)

namespace mondex::proofs {

/// Equal terms are the same pointer, and live as long as their Context.
using Term = _Z3_ast*;

/// Owns the terms that this thread makes while it exists.
class Context {
 public:
  Context();
  ~Context();
  Context(const Context&) = delete;
  Context& operator=(const Context&) = delete;

  static Context& current();
  /// Makes it this thread's context again. One thread may use it at a time.
  void enter();
  [[nodiscard]] _Z3_context* z3() const { return z3_; }

  /// That each symbol made so far is within its machine type.
  std::vector<Term> typing;
  /// What would make a counterexample easier to read.
  std::vector<Term> preferences;
  bool nonlinear = false;

 private:
  _Z3_context* z3_;
};

namespace term {

enum class Sort : std::uint8_t { truth, integer };

/// An uninterpreted function of integers; with no arguments, a constant.
Term symbol(const std::string& name, Sort sort,
            std::span<const Term> arguments = {});
/// A truth value that no other call gives.
Term fresh_truth();
Term truth(bool value);
Term number(std::uint64_t value);
__extension__ using Wide = __int128;
Term wide_number(Wide value);

// These fold constants, which keeps untaken branches out of the queries.
Term negation(Term a);
Term conjunction(std::span<const Term> terms);
Term disjunction(std::span<const Term> terms);
Term implication(Term a, Term b);
/// The term itself if `positive`, and otherwise its negation.
Term signed_as(bool positive, Term a);
Term if_then_else(Term test, Term then, Term otherwise);
Term equal(Term a, Term b);

Term less(Term a, Term b);
Term at_most(Term a, Term b);
Term sum(Term a, Term b);
Term difference(Term a, Term b);
Term product(Term a, Term b);
Term quotient(Term a, Term b);
Term remainder(Term a, Term b);

enum class Operator : std::uint8_t {
  other,
  number,
  truth,  ///< a constant
  negation,
  conjunction,
  disjunction,
  if_then_else,
  equal,
  less,
  at_most,
  sum,
  difference,
  product,
  quotient,
  remainder,
};

constexpr bool is_connective(Operator what) {
  return what >= Operator::negation && what <= Operator::disjunction;
}
constexpr bool is_comparison(Operator what) {
  return what >= Operator::equal && what <= Operator::at_most;
}

/// What makes the term out of its arguments.
Operator operator_of(Term term);
/// The name of that operator or symbol.
std::string name_of(Term term);
Sort sort_of(Term term);
Wide value_of(Term number);
/// The terms to which a term's function or operator is applied.
std::vector<Term> arguments(Term term);
/// Puts each of `to` in the place of the same one of `from`.
Term substituted(Term whole, std::span<const Term> from,
                 std::span<const Term> to);
/// Is `part` the whole term, or anywhere inside it?
bool contains(Term whole, Term part);
/// The terms themselves, and all that they contain.
std::set<Term> parts_of(std::vector<Term> terms);

}  // namespace term
}  // namespace mondex::proofs
