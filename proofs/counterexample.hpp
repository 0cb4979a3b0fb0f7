// Tells Z3's counterexample to an obligation in the protocol's words.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "proofs/smt/solver.hpp"
#include "proofs/symbolic/any_world.hpp"
#include "world/text/labels.hpp"

namespace mondex::proofs {

/// The native record that a solution gives for a symbolic one.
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

/// The names and payments that play a part in a counterexample.
struct Involved {
  std::vector<Name> names;
  std::vector<AnyPayment> payments;
};

class Counterexample {
 public:
  using Names = std::vector<Name>;
  using Payments = std::vector<AnyPayment>;

  explicit Counterexample(const Solution& solution,
                          const spec::Table& table = {})
      : solution_(solution), labels_(table) {}

  [[nodiscard]] const std::vector<std::string>& lines() const { return lines_; }

  /// Adds a line under a heading, unless that heading has it already.
  void say(const std::string& heading, const std::string& line);
  void purse(const std::string& heading, const AnyPurse& purse, bool limits);
  void step(const spec::Step<Symbolic>& step,
            const spec::Effect<Symbolic>& effect);
  void totals(const std::string& heading,
              const spec::abstract::Totals<Int>& totals);

  /// The actor and these payments, the points n and p if the claim speaks of
  /// them, and the parties to each payment.
  Involved involved(const Name& actor, Payments payments, Bool claim,
                    const Name& n, const AnyPayment& p) const;
  /// A step of the concrete world, with what it concerns before and after.
  Involved transition(const spec::Step<Symbolic>& step,
                      const spec::Effect<Symbolic>& effect, Bool claim,
                      const Name& n, const AnyPayment& p);
  /// What the intermediate machine makes of the step, if that differs.
  void disagreement(const spec::Step<Symbolic>& step,
                    const spec::Effect<Symbolic>& effect,
                    const Involved& involved);

  std::string text(const Name& n);
  std::string text(const AnyPayment& p);

  /// A concrete world, as far as it concerns these names and payments.
  void state(const std::string& heading, const auto& world, const Names& names,
             const Payments& payments) {
    members_ = payments;
    for (const Name& n : names) {
      if (solution_.holds(spec::is_stolen(world, n)))
        say(heading, text(n) + ": a stolen card");
      else if (present(heading, n, world.authentic(n)))
        purse(heading, world.purse(n), false);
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
    std::vector<std::pair<Bool, std::string>> sent;
    for (const auto& [kind, word, sender] : labels_.table().kinds) {
      if (kind == Kind::result) continue;
      sent.emplace_back(world.sent(AnyMessage{.kind = kind, .payment = p}),
                        std::string(word) + " sent");
    }
    facts(heading, p, sent, spec::standing(world, p));
  }
  void facts(const std::string& heading, const AnyPayment& p,
             const std::vector<std::pair<Bool, std::string>>& sent,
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
  Payments members_;  ///< A set is shown as far as it concerns these.
  std::string heading_;
  std::vector<std::string> under_heading_;
  std::vector<std::string> lines_;
};

}  // namespace mondex::proofs
