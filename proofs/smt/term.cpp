#include "proofs/smt/term.hpp"

#include <fmt/format.h>
#include <z3.h>

#include <array>
#include <set>
#include <stdexcept>

namespace mondex::proofs {
namespace {

thread_local Context* current_context = nullptr;

Z3_context z3() { return Context::current().z3(); }

[[noreturn]] void throw_error(Z3_context context, Z3_error_code code) {
  throw std::logic_error(std::string("Z3: ") + Z3_get_error_msg(context, code));
}

// Without reference counts Z3 frees all terms at once, with their context.
Z3_context new_context() {
  Z3_config config = Z3_mk_config();
  Z3_context context = Z3_mk_context(config);
  Z3_del_config(config);
  Z3_set_error_handler(context, throw_error);
  return context;
}

bool is_number(Term a) { return Z3_get_ast_kind(z3(), a) == Z3_NUMERAL_AST; }

Term connective(std::span<const Term> terms, bool unit, auto make) {
  const Term neutral = term::truth(unit);
  const Term absorbing = term::truth(!unit);
  std::vector<Term> kept;
  for (const Term each : terms) {
    if (each == absorbing) return absorbing;
    if (each != neutral) kept.push_back(each);
  }
  if (kept.empty()) return neutral;
  if (kept.size() == 1) return kept.front();
  return make(z3(), static_cast<unsigned>(kept.size()), kept.data());
}

Term binary(auto make, Term a, Term b) {
  return make(z3(), 2, std::array{a, b}.data());
}

}  // namespace

Context::Context() : z3_(new_context()) { current_context = this; }

Context::~Context() {
  Z3_del_context(z3_);
  if (current_context == this) current_context = nullptr;
}

void Context::enter() { current_context = this; }

Context& Context::current() {
  if (current_context == nullptr) {
    throw std::logic_error("a symbolic value was made outside a proof");
  }
  return *current_context;
}

namespace term {

Term symbol(const std::string& name, Sort sort,
            std::span<const Term> arguments) {
  Z3_sort integer = Z3_mk_int_sort(z3());
  const auto arity = static_cast<unsigned>(arguments.size());
  const std::vector<Z3_sort> domain(arity, integer);
  Z3_func_decl function = Z3_mk_func_decl(
      z3(), Z3_mk_string_symbol(z3(), name.c_str()), arity, domain.data(),
      sort == Sort::truth ? Z3_mk_bool_sort(z3()) : integer);
  return Z3_mk_app(z3(), function, arity, arguments.data());
}

Term fresh_truth() {
  return Z3_mk_fresh_const(z3(), "bit", Z3_mk_bool_sort(z3()));
}

Term truth(bool value) { return value ? Z3_mk_true(z3()) : Z3_mk_false(z3()); }

Term number(std::uint64_t value) {
  return Z3_mk_unsigned_int64(z3(), value, Z3_mk_int_sort(z3()));
}

Term wide_number(Wide value) {
  return Z3_mk_numeral(z3(), fmt::to_string(value).c_str(),
                       Z3_mk_int_sort(z3()));
}

Term negation(Term a) {
  if (a == truth(true)) return truth(false);
  if (a == truth(false)) return truth(true);
  return Z3_mk_not(z3(), a);
}

Term conjunction(std::span<const Term> terms) {
  return connective(terms, true, Z3_mk_and);
}

Term disjunction(std::span<const Term> terms) {
  return connective(terms, false, Z3_mk_or);
}

Term implication(Term a, Term b) {
  return disjunction(std::array{negation(a), b});
}

Term signed_as(bool positive, Term a) { return positive ? a : negation(a); }

Term substituted(Term whole, std::span<const Term> from,
                 std::span<const Term> to) {
  return Z3_substitute(z3(), whole, static_cast<unsigned>(from.size()),
                       from.data(), to.data());
}

Term if_then_else(Term test, Term then, Term otherwise) {
  if (test == truth(true) || then == otherwise) return then;
  if (test == truth(false)) return otherwise;
  return Z3_mk_ite(z3(), test, then, otherwise);
}

Term equal(Term a, Term b) {
  if (a == b) return truth(true);
  if (is_number(a) && is_number(b)) return truth(false);
  return Z3_mk_eq(z3(), a, b);
}

Term less(Term a, Term b) {
  return b == number(0) && is_number(a) ? truth(false) : Z3_mk_lt(z3(), a, b);
}

Term at_most(Term a, Term b) { return Z3_mk_le(z3(), a, b); }
Term sum(Term a, Term b) { return binary(Z3_mk_add, a, b); }
Term difference(Term a, Term b) { return binary(Z3_mk_sub, a, b); }

Term product(Term a, Term b) {
  Context::current().nonlinear = true;
  return binary(Z3_mk_mul, a, b);
}

Term quotient(Term a, Term b) {
  Context::current().nonlinear = true;
  return Z3_mk_div(z3(), a, b);
}

Term remainder(Term a, Term b) {
  Context::current().nonlinear = true;
  return Z3_mk_mod(z3(), a, b);
}

Operator operator_of(Term term) {
  if (is_number(term)) return Operator::number;
  switch (
      Z3_get_decl_kind(z3(), Z3_get_app_decl(z3(), Z3_to_app(z3(), term)))) {
    case Z3_OP_TRUE:
    case Z3_OP_FALSE: return Operator::truth;
    case Z3_OP_NOT: return Operator::negation;
    case Z3_OP_AND: return Operator::conjunction;
    case Z3_OP_OR: return Operator::disjunction;
    case Z3_OP_ITE: return Operator::if_then_else;
    case Z3_OP_EQ: return Operator::equal;
    case Z3_OP_LT: return Operator::less;
    case Z3_OP_LE: return Operator::at_most;
    case Z3_OP_ADD: return Operator::sum;
    case Z3_OP_SUB: return Operator::difference;
    case Z3_OP_MUL: return Operator::product;
    case Z3_OP_IDIV: return Operator::quotient;
    case Z3_OP_MOD: return Operator::remainder;
    default: return Operator::other;
  }
}

std::string name_of(Term term) {
  Z3_func_decl function = Z3_get_app_decl(z3(), Z3_to_app(z3(), term));
  return Z3_get_symbol_string(z3(), Z3_get_decl_name(z3(), function));
}

Sort sort_of(Term term) {
  return Z3_get_sort(z3(), term) == Z3_mk_bool_sort(z3()) ? Sort::truth
                                                          : Sort::integer;
}

// The code makes no negative number except by a difference.
Wide value_of(Term number) {
  Wide value = 0;
  for (const char digit : std::string_view(Z3_get_numeral_string(z3(), number)))
    value = 10 * value + (digit - '0');
  return value;
}

std::vector<Term> arguments(Term term) {
  Z3_app application = Z3_to_app(z3(), term);
  std::vector<Term> found(Z3_get_app_num_args(z3(), application));
  for (unsigned i = 0; i < found.size(); ++i) {
    found[i] = Z3_get_app_arg(z3(), application, i);
  }
  return found;
}

std::set<Term> parts_of(std::vector<Term> terms) {
  std::set<Term> seen(terms.begin(), terms.end());
  for (std::vector<Term> open = std::move(terms); !open.empty();) {
    const Term next = open.back();
    open.pop_back();
    for (const Term each : arguments(next)) {
      if (seen.insert(each).second) open.push_back(each);
    }
  }
  return seen;
}

bool contains(Term whole, Term part) {
  return parts_of({whole}).contains(part);
}

}  // namespace term
}  // namespace mondex::proofs
