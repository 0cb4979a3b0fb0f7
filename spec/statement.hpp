// What a variant's file says about a world: its properties and its hints.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

#include "spec/properties/accounting.hpp"
#include "spec/table.hpp"

namespace mondex::spec {

/// Any concrete world, as a variant's file reads it. This is the view of
/// step.hpp behind virtual functions, so that the file compiles once for each
/// domain and not once for each engine.
template <class D>
class WorldView {
 public:
  using Domain = D;

  [[nodiscard]] virtual Bool<D> authentic(const Name<D>& n) const = 0;
  /// A stranger's purse is blank.
  [[nodiscard]] virtual Purse<D> purse(const Name<D>& n) const = 0;
  /// Has this message ever been sent?
  [[nodiscard]] virtual Bool<D> sent(const Message<D>& m) const = 0;
  [[nodiscard]] virtual Bool<D> archived(const Name<D>& n,
                                         const Payment<D>& p) const = 0;
  /// Is p in the log or the archive of the purse named n?
  [[nodiscard]] virtual Bool<D> logged(const Name<D>& n,
                                       const Payment<D>& p) const = 0;
  /// Whether p is debited, awaited, in transit or lost.
  [[nodiscard]] virtual Standing<D> standing(const Payment<D>& p) const = 0;

  /// The purse with its protocol's own fields, which `state_of` reads.
  [[nodiscard]] virtual ModelPurse<D> model_purse(const Name<D>& n) const {
    return purse(n);
  }

  [[nodiscard]] Bool<D> sent(Kind kind, const Payment<D>& p) const {
    return sent(Message<D>{.kind = kind, .payment = p});
  }

 protected:
  ~WorldView() = default;
};

template <class D = Native>
struct TwoPayments {
  Payment<D> first;
  Payment<D> second;
};

/// A step that has reached a purse or its account, and what came of it.
template <class D = Native>
struct Transition {
  const Table* table = nullptr;
  ModelPurse<D> before;
  Step<D> step;
  Effect<D> effect;
};

/// Safety includes that every log fits in its slots. Saying so here as well
/// lets the prover see that a statement's loop over a log ends.
template <template <class> class Subject, class D>
Subject<D> with_bounded_log(Subject<D> subject) {
  if constexpr (std::is_base_of_v<Purse<D>, Subject<D>>) {
    const typename D::Count slots = kLogSlots;
    for (auto* count : {&subject.log.size, &subject.limits.log_capacity}) {
      *count = choose(*count <= slots, *count, slots);
    }
  } else if constexpr (std::is_same_v<Subject<D>, Transition<D>>) {
    subject.before = with_bounded_log(subject.before);
    subject.effect.purse = with_bounded_log(subject.effect.purse);
  }
  return subject;
}

/// Any view as a WorldView. The view must outlive it.
template <class View, class D = DomainOf<View>>
class AsWorldView final : public WorldView<D> {
 public:
  explicit AsWorldView(const View& world) : world_(world) {}

  [[nodiscard]] Bool<D> authentic(const Name<D>& n) const override {
    return world_.authentic(n);
  }
  [[nodiscard]] Purse<D> purse(const Name<D>& n) const override {
    return model_purse(n);
  }
  [[nodiscard]] ModelPurse<D> model_purse(const Name<D>& n) const override {
    return with_bounded_log(choose(
        world_.authentic(n), ModelPurse<D>(world_.purse(n)), ModelPurse<D>{}));
  }
  [[nodiscard]] Bool<D> sent(const Message<D>& m) const override {
    return world_.sent(m);
  }
  [[nodiscard]] Bool<D> archived(const Name<D>& n,
                                 const Payment<D>& p) const override {
    return world_.archived(n, p);
  }
  [[nodiscard]] Bool<D> logged(const Name<D>& n,
                               const Payment<D>& p) const override {
    return spec::logged(world_, n, p);
  }
  [[nodiscard]] Standing<D> standing(const Payment<D>& p) const override {
    return spec::standing(AsIntermediate(world_), p);
  }

 private:
  const View& world_;
};

/// A statement about one Payment, TwoPayments, one Purse or one Transition.
template <class D, template <class> class Subject>
struct Statement {
  std::string name;
  std::function<Bool<D>(const WorldView<D>&, const Subject<D>&)> test;
};

template <class D>
struct Statements {
  std::span<const Statement<D, Payment>> of_payments;
  std::span<const Statement<D, Purse>> of_purses;
  std::span<const Statement<D, TwoPayments>> of_pairs{};
  std::span<const Statement<D, Transition>> of_steps{};

  [[nodiscard]] bool empty() const {
    return of_payments.empty() && of_purses.empty() && of_pairs.empty() &&
           of_steps.empty();
  }

  void for_each(auto&& visit) const {
    for (const auto& each : of_payments) visit(each);
    for (const auto& each : of_purses) visit(each);
    for (const auto& each : of_pairs) visit(each);
    for (const auto& each : of_steps) visit(each);
  }
};

/// Keeps the statements that a Statements refers to.
template <class D>
struct OwnedStatements {
  std::vector<Statement<D, Payment>> of_payments;
  std::vector<Statement<D, Purse>> of_purses;
  std::vector<Statement<D, TwoPayments>> of_pairs;
  std::vector<Statement<D, Transition>> of_steps;

  void add(Statement<D, Payment> made) {
    of_payments.push_back(std::move(made));
  }
  void add(Statement<D, Purse> made) { of_purses.push_back(std::move(made)); }
  void add(Statement<D, TwoPayments> made) {
    of_pairs.push_back(std::move(made));
  }

  void add(Statement<D, Transition> made) {
    of_steps.push_back(std::move(made));
  }

  [[nodiscard]] Statements<D> all() const {
    return {of_payments, of_purses, of_pairs, of_steps};
  }
};

/// A statement may branch, as a rule does. On native values that needs nothing
/// special, and the prover has a version of this that follows every path.
inline bool truth_of(Native /*domain*/, const auto& test) { return test(); }

template <class D, template <class> class Subject>
Bool<D> holds(const Statement<D, Subject>& statement, const auto& world,
              const std::type_identity_t<Subject<D>>& subject) {
  const AsWorldView view(world);
  const Subject<D> bounded = with_bounded_log(subject);
  return truth_of(D{}, [&] { return statement.test(view, bounded); });
}

}  // namespace mondex::spec
