// Runs the concrete world with every other level checked beside it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "spec/machines/abstract.hpp"
#include "spec/properties/every_invariant.hpp"
#include "spec/protocol.hpp"
#include "spec/refinement/to_abstract_and_atomic.hpp"
#include "world/machine/world.hpp"

namespace mondex::world {

enum class Checks : std::uint8_t {
  all,
  /// Only the claims of safety: harm by the ledger
  /// (spec/properties/ledger.hpp), and a variant's own properties.
  safety,
  accounting,  ///< Only that the three totals keep their sum.
};

/// Our invariants and postconditions are not meant for a variant that has other
/// operations, or for a run with stolen cards. There "all" means safety.
constexpr Checks checks_for(const spec::Table& table, Checks asked,
                            bool has_thief = false) {
  const bool is_ours = !table.changed && !has_thief;
  return !is_ours && asked == Checks::all ? Checks::safety : asked;
}

/// The totals in decimal: they can pass 64 bits.
using TotalsText = spec::abstract::Totals<std::string>;

struct Outcome {
  spec::ModelPurse<> before;  ///< the actor
  spec::Effect<> effect;
  /// The properties that the step broke, named like obligations.
  std::vector<std::string> broken;
  int created = 0;  ///< 1 if the sum of the totals rose, -1 if it fell
  bool lost_value = false;
  bool credited = false;  ///< Some value that was in transit has arrived.
  /// If the step creates, drops or misdirects money: each payment that it has
  /// touched.
  std::vector<spec::StandingChange<>> harmed;

  // These are only for a run that checks safety.
  spec::Entry<> entry;
  /// If money is created: by how much the balances and repayments pass what was
  /// issued.
  std::string excess;
  /// The search for a way to close this payment was cut off.
  std::optional<Payment<>> undecided;
  std::optional<Payment<>> stranded;  ///< Nothing closes this payment any more.
  bool forged = false;  ///< The step has taken a message that a thief made.
};

/// The invariants that a world breaks, sorted. It visits every point.
std::vector<std::string> broken_invariants(const World& world);

/// The properties of a variant that its new purses break, named as at `init`.
std::vector<std::string> broken_at_first(const spec::Protocol<>& protocol,
                                         const World& world);

/// A step takes constant time: it checks only what the step can have changed.
class Lockstep {
 public:
  Lockstep(const spec::Protocol<>& protocol, World initial,
           Checks checks = Checks::all);
  ~Lockstep();
  Lockstep(const Lockstep& other);
  Lockstep& operator=(const Lockstep&) = delete;

  Outcome step(const spec::Step<>& step);

  [[nodiscard]] const World& world() const { return world_; }
  [[nodiscard]] Checks checks() const { return checks_; }
  [[nodiscard]] TotalsText totals() const;
  /// The sum of the three totals, which no step may change.
  [[nodiscard]] std::string sum() const;

 private:
  struct Sums;
  class Reporter;

  [[nodiscard]] bool is_forged(const spec::Step<>& step) const;
  void account(const spec::Step<>& step, Outcome& outcome, Reporter& report);
  void keep_ledger(const spec::Step<>& step, Outcome& outcome,
                   Reporter& report);
  void check_creation(spec::Wide paid_out, Outcome& outcome, Reporter& report);
  void check_recoveries(Native::Name actor, Outcome& outcome, Reporter& report);
  void check_step(const spec::Step<>& step, const Outcome& outcome,
                  Reporter& report) const;
  void check_state(Native::Name actor, const Outcome& outcome,
                   Reporter& report);
  void check_properties(Native::Name actor, Reporter& report);
  [[nodiscard]] spec::abstract::Totals<spec::Wide> share_in_ledger() const;
  void find_points(Native::Name actor, const spec::Effect<>& effect);

  spec::Protocol<> protocol_;
  World world_;
  Checks checks_;
  std::unique_ptr<Sums> sums_;
  std::vector<Payment<>> touched_;
  spec::Points<> points_;
  std::vector<Payment<>> recent_;    ///< The payments touched last come last.
  std::vector<Payment<>> stranded_;  ///< These are not searched for again.
  bool sound_so_far_ = true;
};

}  // namespace mondex::world
