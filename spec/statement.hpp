// What a variant's file says about a world: its properties and its hints.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "spec/properties/accounting.hpp"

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

  [[nodiscard]] Bool<D> sent(Kind kind, const Payment<D>& p) const {
    return sent(Message<D>{.kind = kind, .payment = p});
  }

 protected:
  ~WorldView() = default;
};

/// Safety includes that every log fits in its slots. Saying so here as well
/// lets the prover see that a statement's loop over a log ends.
template <class D>
Purse<D> with_bounded_log(Purse<D> purse) {
  const typename D::Count slots = kLogSlots;
  for (auto* count : {&purse.log.size, &purse.limits.log_capacity}) {
    *count = choose(*count <= slots, *count, slots);
  }
  return purse;
}

template <class Payments>
Payments with_bounded_log(Payments payments) {
  return payments;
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
    return with_bounded_log<D>(
        choose(world_.authentic(n), world_.purse(n), Purse<D>{}));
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

template <class D = Native>
struct TwoPayments {
  Payment<D> first;
  Payment<D> second;
};

/// A statement about one Payment, TwoPayments or one Purse.
template <class D, template <class> class Subject>
struct Statement {
  std::string name;
  std::function<Bool<D>(const WorldView<D>&, const Subject<D>&)> test;
};

template <class D>
struct Statements {
  std::span<const Statement<D, Payment>> of_payments;
  std::span<const Statement<D, Purse>> of_purses;
  std::span<const Statement<D, TwoPayments>> of_pairs;

  [[nodiscard]] bool empty() const {
    return of_payments.empty() && of_purses.empty() && of_pairs.empty();
  }

  void for_each(auto&& visit) const {
    for (const auto& each : of_payments) visit(each);
    for (const auto& each : of_purses) visit(each);
    for (const auto& each : of_pairs) visit(each);
  }
};

/// Keeps the statements that a Statements refers to.
template <class D>
struct OwnedStatements {
  std::vector<Statement<D, Payment>> of_payments;
  std::vector<Statement<D, Purse>> of_purses;
  std::vector<Statement<D, TwoPayments>> of_pairs;

  void add(Statement<D, Payment> made) {
    of_payments.push_back(std::move(made));
  }
  void add(Statement<D, Purse> made) { of_purses.push_back(std::move(made)); }
  void add(Statement<D, TwoPayments> made) {
    of_pairs.push_back(std::move(made));
  }

  [[nodiscard]] Statements<D> all() const {
    return {of_payments, of_purses, of_pairs};
  }
};

/// A statement may branch, as a rule does. On native values that needs nothing
/// special, and the prover has a version of this that follows every path.
inline bool truth_of(Native /*domain*/, const auto& test) { return test(); }

template <class D, template <class> class Subject>
Bool<D> holds(const Statement<D, Subject>& statement, const auto& world,
              const Subject<D>& subject) {
  const AsWorldView view(world);
  const Subject<D> bounded = with_bounded_log(subject);
  return truth_of(D{}, [&] { return statement.test(view, bounded); });
}

}  // namespace mondex::spec
