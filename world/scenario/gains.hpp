// Who is really better or worse off after a run. A payer that has paid what it
// meant to has lost nothing, nor has one that is still owed its payment.
#pragma once

#include <map>

#include "world/lockstep/lockstep.hpp"
#include "world/text/labels.hpp"

namespace mondex::world {

class Gains {
 public:
  /// The outcome must have the ledger's entry.
  void add(const spec::Table& table, const spec::Step<>& step,
           const Outcome& outcome);

  /// As in "In all, alice gains 3 and bob loses 1".
  [[nodiscard]] std::string in_words(const Labels& labels) const;

 private:
  /// Returns whether the payment was on its way, which it then no longer is.
  bool settle(const Payment<>& p, Native::Name at);

  std::map<Native::Name, spec::Wide> gains_;
  std::vector<Payment<>> on_the_way_;
};

}  // namespace mondex::world
