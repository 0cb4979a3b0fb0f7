// Tells a solution of a failed obligation in the protocol's words.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "proofs/smt/solver.hpp"
#include "proofs/symbolic/any_world.hpp"
#include "world/text/labels.hpp"

namespace mondex::proofs {

/// The native record that a symbolic one is in a solution.
template <template <class> class Record>
Record<Native> evaluate(const Solution& solution,
                        const Record<Symbolic>& symbolic) {
  Record<Native> record;
  const auto read = [&]<class T>(T& scalar, const auto& symbol) {
    scalar = static_cast<T>(solution.word(symbol.term));
  };
  zip(read, record, symbolic);
  return record;
}

class Counterexample {
 public:
  using Names = std::vector<Name>;
  using Payments = std::vector<AnyPayment>;

  explicit Counterexample(const Solution& solution) : solution_(solution) {}

  [[nodiscard]] const std::vector<std::string>& lines() const { return lines_; }

  /// Adds a line under a heading, unless that heading has it already.
  void say(const std::string& heading, const std::string& line);
  void purse(const std::string& heading, const AnyPurse& purse, bool limits);
  void step(const spec::Step<Symbolic>& step,
            const spec::Effect<Symbolic>& effect);
  void totals(const std::string& heading,
              const spec::abstract::Totals<Int>& totals);

  std::string text(const Name& n);
  std::string text(const AnyPayment& p);

  /// A concrete world, as far as it concerns these names and payments.
  void state(const std::string& heading, const auto& world, const Names& names,
             const Payments& payments) {
    for (const Name& n : names) {
      if (present(heading, n, world.authentic(n))) {
        purse(heading, world.purse(n), false);
      }
    }
    for (const AnyPayment& p : payments) {
      facts(heading, spec::AsIntermediate(world), p);
      for (const Name& n : names) {
        record(heading, n, p, world.sent(spec::result(n, p)),
               world.archived(n, p));
      }
    }
  }

  /// The same for an intermediate world.
  void bare_state(const std::string& heading, const auto& world,
                  const Names& names, const Payments& payments) {
    for (const Name& n : names) {
      if (present(heading, n, world.authentic(n))) {
        bare_purse(heading, n, world.purse(n));
      }
    }
    for (const AnyPayment& p : payments) facts(heading, world, p);
  }

 private:
  void facts(const std::string& heading, const auto& world,
             const AnyPayment& p) {
    facts(heading, p, spec::heard(world, p), spec::standing(world, p));
  }
  void facts(const std::string& heading, const AnyPayment& p,
             const spec::Heard<Symbolic>& sent,
             const spec::Standing<Symbolic>& in);
  void record(const std::string& heading, const Name& n, const AnyPayment& p,
              Bool result, Bool archived);
  void bare_purse(const std::string& heading, const Name& n,
                  const spec::BarePurse<Symbolic>& purse);
  bool present(const std::string& heading, const Name& n, Bool authentic);

  void meet(std::uint64_t name);
  void meet(const Payment<>& p);
  void meet(const Log<>& log);

  const Solution& solution_;
  world::Labels labels_;
  std::string heading_;
  std::vector<std::string> under_heading_;
  std::vector<std::string> lines_;
};

/// A concrete step, seen from its actor and from the points n and p.
std::vector<std::string> tell_step(const Solution& solution,
                                   const spec::Step<Symbolic>& step,
                                   const spec::Effect<Symbolic>& effect,
                                   const Name& n, const AnyPayment& p);

}  // namespace mondex::proofs
