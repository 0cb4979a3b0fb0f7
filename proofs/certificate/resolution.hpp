// Proves truths by resolution, as a SAT solver does, and keeps each step so
// that it can be written out for Coq. It looks into a truth only when a case
// needs it, and asks the oracle which atoms clash.
#pragma once

#include "proofs/certificate/oracle.hpp"

namespace mondex::certificate {

/// A literal, and the number of the clause that rules out its opposite.
struct Deduction {
  Literal literal;
  std::size_t clause;
};

/// Literals that cannot all be so.
struct Clause {
  enum class Origin : std::uint8_t { assumed, split, theory, learned };

  std::vector<Literal> literals;
  Origin origin{};
  std::string proof{};  ///< For one that is assumed: why its opposite holds.
  std::size_t row = 0;  ///< For a split: which of the lemmas if0 to if5 it is.
  /// For one that is learned: what follows from it, up to a contradiction.
  std::vector<Deduction> steps{};
  std::size_t contradicted = 0;
};

class Resolution {
 public:
  explicit Resolution(Terms& terms);

  void assume(Id truth, const std::string& proof);

  /// Tries each list of assumed truths in turn. Returns false if none is
  /// enough.
  bool prove(Id goal, const std::vector<std::vector<Id>>& lists);

  [[nodiscard]] const Clause& clause(std::size_t number) const {
    return clauses_[number];
  }
  /// The clause by which a truth has its value in every case.
  [[nodiscard]] Deduction settled(Id truth) const;
  [[nodiscard]] const Split& split_of(Id truth) const;

 private:
  struct State {
    std::optional<bool> value;
    std::size_t level = 0;
    std::optional<std::size_t> reason;
    std::vector<std::size_t> clauses;  ///< Those that it is in.
    bool examined = false;
    std::optional<Split> split;
    std::size_t first_clause = 0;  ///< Of those that come from its split.
    bool is_atom = false;
    std::size_t visit = 0;
  };

  State& state(Id truth);
  void search(Id goal, const std::vector<Literal>& facts);
  std::optional<Id> next_case(Id goal, const std::vector<Literal>& facts);
  std::optional<Id> undecided_in(Id truth, bool into_logs);
  void examine(Id truth, bool into_logs);
  void add(Clause clause);
  void apply(std::size_t number);
  void assign(Literal literal, std::optional<std::size_t> reason);
  void propagate();
  bool check_atoms();
  void learn(std::size_t contradicted);
  void go_back_to(std::size_t level);

  Terms& terms_;
  Oracle oracle_;
  std::deque<Clause> clauses_;
  std::deque<State> states_;
  std::vector<Literal> trail_;
  std::size_t propagated_ = 0;
  std::size_t level_ = 0;
  std::size_t visit_ = 0;
  std::optional<std::size_t> contradicted_;
};

}  // namespace mondex::certificate
