// Asks Z3, and reads its solutions.
#pragma once

#include <atomic>
#include <cstdint>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "proofs/symbolic/domain.hpp"

struct _Z3_model;   // NOLINT(bugprone-reserved-identifier): Z3's own name
struct _Z3_solver;  // NOLINT(bugprone-reserved-identifier)

namespace mondex::proofs {

enum class Answer : std::uint8_t { unsat, sat, unknown };

/// What a solver is asked about. Z3 is set up differently for each.
enum class Logic : std::uint8_t { integers, truths, bit_vectors };

class Solution {
 public:
  explicit Solution(_Z3_model* solution);
  ~Solution();
  Solution(const Solution& other) : Solution(other.solution_) {}
  Solution& operator=(const Solution&) = delete;

  [[nodiscard]] bool holds(Bool formula) const;
  /// The value of a term that is typed as a machine word or an enumeration.
  [[nodiscard]] std::uint64_t word(Term term) const;
  [[nodiscard]] std::string decimal(Int number) const;

 private:
  [[nodiscard]] Term evaluate(Term term) const;

  _Z3_model* solution_;
};

class Solver {
 public:
  explicit Solver(Logic logic);
  /// Makes one for integers.
  Solver(std::span<const Term> hypotheses, double timeout_seconds);
  ~Solver();
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;

  void assume(Bool hypothesis);
  /// What is assumed after a `push` is forgotten at its `pop`.
  void push();
  void pop();

  void set_timeout(double seconds);
  /// A query gives up after meeting this many dead ends.
  void set_patience(unsigned conflicts);

  /// Can these symbols, or negated ones, be true together with the hypotheses?
  /// It gives up soon after a request to stop (world/stop.hpp).
  Answer check_assuming(std::span<const Term> literals);

  /// Can the formula be true together with the hypotheses? `switches` are plain
  /// symbols that are taken to be true for this query alone.
  Answer check(Bool formula, std::vector<Term> switches = {});
  /// After `sat`, values that satisfy the last query.
  [[nodiscard]] Solution solution() const;
  /// After `unsat`, some of its switches that are enough for that answer.
  [[nodiscard]] std::set<Term> core() const;

  /// Is the calling thread in `check`? Other threads may read the flag.
  static const std::atomic<bool>& busy();

  /// Makes a satisfiable formula a hypothesis and finds a solution that grants
  /// as many of the context's preferences as come cheaply.
  std::optional<Solution> small_solution(Bool formula);

 private:
  template <class T>
  void set(const char* parameter, T value);

  _Z3_solver* solver_;
  Term asked_ = nullptr;  ///< It stands for the formula of the last query.
};

/// Such as "4.8.12".
std::string z3_version();

/// The query as a standalone SMT-LIB script.
std::string smt_lib(const std::string& title, std::span<const Term> hypotheses,
                    Bool formula, Answer status);

}  // namespace mondex::proofs
