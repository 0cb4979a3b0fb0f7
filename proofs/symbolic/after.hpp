// The world after a symbolic step.
#pragma once

#include "proofs/symbolic/any_world.hpp"

namespace mondex::proofs {

/// This is `spec::After`, except that it asks of each log whether it has a
/// record and then picks the answer. Picking the log first, field by field,
/// means the same and takes Z3 far longer.
template <class View>
class AfterStep : public spec::After<View> {
 public:
  AfterStep(const View& before, const Name& actor,
            const spec::Effect<Symbolic>& effect)
      : spec::After<View>(before, actor, effect),
        before_(before),
        actor_(actor),
        log_(effect.purse.log) {}

  [[nodiscard]] Bool has_in_log(const Name& n, const AnyPayment& p) const {
    return choose(n == actor_, spec::contains(log_, p),
                  spec::in_log(before_, n, p));
  }

 private:
  const View& before_;
  Name actor_;
  const Log<Symbolic>& log_;
};

}  // namespace mondex::proofs
