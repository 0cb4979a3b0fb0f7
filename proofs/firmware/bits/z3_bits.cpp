#include "proofs/firmware/bits/z3_bits.hpp"

#include <fmt/format.h>
#include <z3.h>

#include <algorithm>
#include <fstream>
#include <map>

#include "proofs/smt/solver.hpp"
#include "world/errors.hpp"

namespace mondex::firmware {

using proofs::Term;

namespace {

Term high_word_of_product(Z3_context z3, Term a, Term b) {
  return Z3_mk_extract(
      z3, 63, 32,
      Z3_mk_bvmul(z3, Z3_mk_zero_ext(z3, 32, a), Z3_mk_zero_ext(z3, 32, b)));
}

Term quotient_or_zero(Z3_context z3, Term a, Term b) {
  Term zero = Z3_mk_unsigned_int(z3, 0, Z3_get_sort(z3, b));
  return Z3_mk_ite(z3, Z3_mk_eq(z3, b, zero), zero, Z3_mk_bvudiv(z3, a, b));
}

}  // namespace

// A core names only plain symbols, so each condition gets one as its switch.
Z3Bits::Answer Z3Bits::ask(std::span<const Bit> conditions) {
  namespace term = proofs::term;
  context_.enter();
  proofs::Solver solver(proofs::Logic::bit_vectors);
  solver.set_timeout(timeout_seconds_);
  std::vector<Term> switches;
  std::map<Term, Bit> meanings;
  for (const Bit each : conditions) {
    Term on = term::symbol(std::to_string(switches.size()), term::Sort::truth);
    solver.assume(proofs::Bool(term::implication(on, as_truth(each))));
    switches.push_back(on);
    meanings[on] = each;
  }
  ++queries_;
  const proofs::Answer result = solver.check_assuming(switches);
  if (result == proofs::Answer::unknown) {
    export_query(conditions, "unknown");
    throw world::Inconclusive(
        "Z3 timed out or gave up; try a longer --timeout");
  }
  Answer answer{result == proofs::Answer::sat};
  if (!answer.satisfiable) {
    for (const Term on : solver.core()) answer.core.push_back(meanings.at(on));
    std::ranges::sort(answer.core);
    export_query(answer.core, "unsat");
    return answer;
  }
  export_query(conditions, "sat");
  const proofs::Solution solution = solver.solution();
  for (const Bits symbol : Terms::current().symbols_in(conjunction(conditions)))
    answer.values.emplace_back(symbol, solution.word(as_vector(symbol)));
  return answer;
}

void Z3Bits::export_query(std::span<const Bit> conditions, const char* status) {
  if (export_to_.empty()) return;
  const std::string path =
      fmt::format("{}.{:04}.smt2", export_to_.string(), queries_);
  std::ofstream file(path);
  file << Z3_benchmark_to_smtlib_string(context_.z3(), "mondex", "QF_BV",
                                        status, "", 0, nullptr,
                                        as_truth(conjunction(conditions)))
       << std::flush;
  if (!file) throw world::BadInput("cannot write " + path);
}

// Z3 has truth values as well as vectors of one bit, and is faster with them.
Term Z3Bits::as_truth(Bit bit) {
  Z3_context z3 = context_.z3();
  if (bit.is_number()) return bit.is(1) ? Z3_mk_true(z3) : Z3_mk_false(z3);
  Term term = translate(bit);
  if (Z3_get_sort_kind(z3, Z3_get_sort(z3, term)) == Z3_BOOL_SORT) return term;
  return Z3_mk_eq(z3, term, as_vector(truth(true)));
}

Term Z3Bits::as_vector(Bits bits) {
  Z3_context z3 = context_.z3();
  if (bits.is_number())
    return Z3_mk_unsigned_int(z3, bits.payload, Z3_mk_bv_sort(z3, bits.width));
  Term term = translate(bits);
  if (Z3_get_sort_kind(z3, Z3_get_sort(z3, term)) != Z3_BOOL_SORT) return term;
  return Z3_mk_ite(z3, term, as_vector(truth(true)), as_vector(truth(false)));
}

Term Z3Bits::translate(Bits term) {
  Term& result = translated_[term.payload];
  if (result != nullptr) return result;
  Z3_context z3 = context_.z3();
  const Node node = Terms::current().node(term);
  const auto vectors = [&](auto make) {
    return make(z3, as_vector(node.a), as_vector(node.b));
  };
  const auto connective = [&](auto of_truths, auto of_vectors) {
    if (node.width != 1) return vectors(of_vectors);
    return of_truths(z3, 2,
                     std::array{as_truth(node.a), as_truth(node.b)}.data());
  };
  const auto symbol = [&] {
    std::string name = Terms::current().name(term);
    if (name.empty()) name = fmt::format("any.{}", term.payload);
    return Z3_mk_const(z3, Z3_mk_string_symbol(z3, name.c_str()),
                       Z3_mk_bv_sort(z3, node.width));
  };
  switch (node.op) {
    case Operator::symbol: return result = symbol();
    case Operator::extract:
      return result = Z3_mk_extract(z3, node.b.payload + node.width - 1,
                                    node.b.payload, as_vector(node.a));
    case Operator::concat: return result = vectors(Z3_mk_concat);
    case Operator::bit_not:
      return result = node.width == 1 ? Z3_mk_not(z3, as_truth(node.a))
                                      : Z3_mk_bvnot(z3, as_vector(node.a));
    case Operator::bit_and: return result = connective(Z3_mk_and, Z3_mk_bvand);
    case Operator::bit_or: return result = connective(Z3_mk_or, Z3_mk_bvor);
    case Operator::bit_xor: return result = vectors(Z3_mk_bvxor);
    case Operator::add: return result = vectors(Z3_mk_bvadd);
    case Operator::subtract: return result = vectors(Z3_mk_bvsub);
    case Operator::multiply: return result = vectors(Z3_mk_bvmul);
    case Operator::multiply_high: return result = vectors(high_word_of_product);
    case Operator::divide: return result = vectors(quotient_or_zero);
    case Operator::equal: return result = vectors(Z3_mk_eq);
    case Operator::less: return result = vectors(Z3_mk_bvult);
    case Operator::if_then_else: break;
  }
  return result = Z3_mk_ite(z3, as_truth(node.a), as_vector(node.b),
                            as_vector(node.c));
}

}  // namespace mondex::firmware
