// Where the value of a payment is. Both protocol levels share these sets, so
// they are stated over the intermediate view:
//
//   Domain, authentic(n), sent(m)    as in step.hpp, for req, val and ack
//   purse(n)                         a BarePurse
//   from_logs(p), to_logs(p)         has its payer, its payee logged p?
#pragma once

#include "spec/step.hpp"

namespace mondex::spec {

/// A purse without counter, log or limits.
template <class D = Native>
struct BarePurse {
  Int<D> balance{};
  typename D::template Enum<Status> status{};
  Payment<D> payment{};
};

template <class D>
Bool<D> same(const BarePurse<D>& a, const BarePurse<D>& b) {
  return all(a.balance == b.balance, a.status == b.status,
             a.payment == b.payment);
}

/// Is p in the log of the purse named n? A view may have a quicker way to say.
template <class View, class D = DomainOf<View>>
Bool<D> in_log(const View& world, const Name<D>& n, const Payment<D>& p) {
  if constexpr (requires { world.has_in_log(n, p); }) {
    return world.has_in_log(n, p);
  } else {
    return contains(world.purse(n).log, p);
  }
}

/// A purse has logged a payment that is in its log or in its archive.
template <class View, class D = DomainOf<View>>
Bool<D> logged(const View& world, const Name<D>& n, const Payment<D>& p) {
  return all(world.authentic(n),
             any(in_log(world, n, p), world.archived(n, p)));
}

/// The retrieve function: a concrete world seen at the intermediate level.
template <class View>
class AsIntermediate {
 public:
  using Domain = DomainOf<View>;
  using D = Domain;

  explicit AsIntermediate(const View& world) : world_(world) {}

  [[nodiscard]] Bool<D> authentic(const Name<D>& n) const {
    return world_.authentic(n);
  }
  [[nodiscard]] BarePurse<D> purse(const Name<D>& n) const {
    const auto& whole = world_.purse(n);
    return {wide(whole.balance), whole.status, whole.payment};
  }
  [[nodiscard]] Bool<D> sent(const Message<D>& m) const {
    return world_.sent(m);
  }
  [[nodiscard]] Bool<D> from_logs(const Payment<D>& p) const {
    return logged(world_, p.payer, p);
  }
  [[nodiscard]] Bool<D> to_logs(const Payment<D>& p) const {
    return logged(world_, p.payee, p);
  }

 private:
  const View& world_;
};

/// Which of the accounting sets one payment is in.
template <class D = Native>
struct Standing {
  Bool<D> from_logs{};
  Bool<D> from_in_epa{};
  Bool<D> to_logs{};
  Bool<D> to_in_epv{};

  [[nodiscard]] Bool<D> debited() const { return any(from_logs, from_in_epa); }
  /// Its payee asked for it and has not been credited.
  [[nodiscard]] Bool<D> awaited() const { return any(to_logs, to_in_epv); }
  [[nodiscard]] Bool<D> in_transit() const { return all(debited(), to_in_epv); }
  [[nodiscard]] Bool<D> lost() const { return all(debited(), to_logs); }
  /// Its value is in neither purse: it is in transit or lost.
  [[nodiscard]] Bool<D> outstanding() const {
    return any(in_transit(), lost());
  }
};

template <class View, class D = DomainOf<View>>
Standing<D> standing(const View& world, const Payment<D>& p) {
  const auto waits = [&](const Name<D>& n, Status status) {
    return all(world.authentic(n), waits_on(world.purse(n), status, p));
  };
  return {.from_logs = world.from_logs(p),
          .from_in_epa = waits(p.payer, Status::epa),
          .to_logs = world.to_logs(p),
          .to_in_epv = waits(p.payee, Status::epv)};
}

/// Which messages about one payment are in the ether.
template <class D = Native>
struct Heard {
  Bool<D> req{};
  Bool<D> val{};
  Bool<D> ack{};
};

template <class View, class D = DomainOf<View>>
Heard<D> heard(const View& world, const Payment<D>& p) {
  return {world.sent(req(p)), world.sent(val(p)), world.sent(ack(p))};
}

/// Value that was asked for or sent is never forgotten (invariants 10 and 11).
/// Both levels have these.
template <class D>
void tracking_invariants(const Heard<D>& sent, const Standing<D>& in,
                         auto&& check) {
  check("req-tracked", implies(all(sent.req, !sent.ack), in.awaited()));
  check("val-backed", implies(all(sent.val, in.to_in_epv), in.debited()));
}

}  // namespace mondex::spec
