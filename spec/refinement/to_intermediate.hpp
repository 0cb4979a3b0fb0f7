// A concrete step refines the intermediate machine: it is an optional abort,
// then one intermediate operation.
#pragma once

#include "spec/refinement/to_abstract_and_atomic.hpp"

namespace mondex::spec {

/// The intermediate operation that follows the optional abort. An operation
/// that is not named here must refine doing nothing, which the prover checks.
constexpr intermediate::Op intermediate_op(Op op) {
  if (op == Op::start_from) return intermediate::Op::start_from;
  if (op == Op::start_to) return intermediate::Op::start_to;
  if (op == Op::req) return intermediate::Op::req;
  if (op == Op::val) return intermediate::Op::val;
  return op == Op::ack ? intermediate::Op::ack : intermediate::Op::nothing;
}

/// Whatever follows an abort in one step moves no value.
constexpr abstract::Op abstract_op(const Operation& row) {
  return abstract_op(row.first == First::abort ? intermediate::Op::abort
                                               : intermediate_op(row.op));
}

/// Runs the intermediate machine beside an accepted concrete step, so that the
/// two results can be compared at any name and any payment.
template <class Before, class Then>
class IntermediateRun {
 public:
  using D = DomainOf<Before>;
  using Between = intermediate::After<AsIntermediate<Before>>;

  IntermediateRun(const Before& before, const Then& after, const Step<D>& step,
                  const Operation& row)
      : before_(before),
        actual_(after),
        first_{row.first == First::abort ? intermediate::Op::abort
                                         : intermediate::Op::nothing,
               step.actor},
        second_{intermediate_op(step.op), step.actor,
                row.takes == Takes::start ? after.purse(step.actor).payment
                                          : step.payment},
        between_(before_, first_),
        expected_(between_, second_) {}

  // Its views refer to one another.
  IntermediateRun(const IntermediateRun&) = delete;
  IntermediateRun& operator=(const IntermediateRun&) = delete;

  [[nodiscard]] Bool<D> enabled() const {
    return all(intermediate::enabled(before_, first_),
               intermediate::enabled(between_, second_));
  }

  [[nodiscard]] const intermediate::After<Between>& expected() const {
    return expected_;
  }

  [[nodiscard]] Bool<D> agrees_on(const Name<D>& n) const {
    return same(expected_.purse(n), actual_.purse(n));
  }

  [[nodiscard]] Bool<D> agrees_on(const Payment<D>& p) const {
    const Heard<D> expected = heard(expected_, p);
    const Heard<D> actual = heard(actual_, p);
    return all(iff(expected.req, actual.req), iff(expected.val, actual.val),
               iff(expected.ack, actual.ack),
               iff(expected_.from_logs(p), actual_.from_logs(p)),
               iff(expected_.to_logs(p), actual_.to_logs(p)));
  }

 private:
  AsIntermediate<Before> before_;
  AsIntermediate<Then> actual_;
  intermediate::Step<D> first_;
  intermediate::Step<D> second_;
  Between between_;
  intermediate::After<Between> expected_;
};

}  // namespace mondex::spec
