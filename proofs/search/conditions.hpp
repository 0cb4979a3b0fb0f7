// Reads off the conditions on which a variant's code branches and ours does
// not. A variant may be safe only because of one, and unsafe only where one
// holds, so both the proof and the search for an attack need them.
#pragma once

#include <set>
#include <vector>

#include "proofs/safety/expression.hpp"
#include "spec/protocol.hpp"
#include "world/scenario/rare_numbers.hpp"

namespace mondex::proofs {

/// A condition, read as being about a payment and the purse of one party.
struct Condition {
  Expression comparison;
  spec::Party party{};

  /// As it is said of a payment, and as it is said of a purse.
  [[nodiscard]] std::string payment_words() const;
  [[nodiscard]] std::string purse_words() const;
};

struct OwnConditions {
  std::vector<Condition> of_payments;
  std::vector<Condition> of_purses;
  /// Numbers that take a rule down each of its branches.
  std::vector<world::RareNumbers> rare_numbers;
  /// The operations that do not do just what ours do.
  std::set<spec::Op> changed;
};

/// A rule with too many paths to follow adds nothing.
OwnConditions own_conditions(const spec::Protocol<Symbolic>& protocol);

}  // namespace mondex::proofs
