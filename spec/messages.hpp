// The protocol's vocabulary for messages, logs and purses.
#pragma once

#include "purse/purse.hpp"
#include "spec/logic.hpp"

namespace mondex::spec {

template <class D>
Message<D> req(const Payment<D>& p) {
  return {.kind = Kind::req, .payment = p};
}

template <class D>
Message<D> val(const Payment<D>& p) {
  return {.kind = Kind::val, .payment = p};
}

template <class D>
Message<D> ack(const Payment<D>& p) {
  return {.kind = Kind::ack, .payment = p};
}

template <class D>
Message<D> result(const Name<D>& n, const Payment<D>& p) {
  return {.kind = Kind::result, .name = n, .payment = p};
}

/// The issuer's protected message. In the models its code is the set of
/// records itself; one with no records stands for no message.
template <class D = Native>
struct Clear {
  Name<D> name{};
  Log<D> code{};
};

template <class D>
Bool<D> is_blank(const Message<D>& m) {
  return m.kind == Kind::none;
}

template <class D>
Bool<D> is_blank(const Clear<D>& c) {
  return c.code.size == 0;
}

template <class D, class Test>
Bool<D> every_record(const Log<D>& log, Test test) {
  return !any_record(
      log, [&](const auto&, const Payment<D>& p) { return !test(p); });
}

template <class D>
Bool<D> contains(const Log<D>& log, const Payment<D>& p) {
  return !every_record(log, [&](const Payment<D>& q) { return q != p; });
}

template <class D>
Bool<D> same_set(const Log<D>& a, const Log<D>& b) {
  return all(every_record(a, [&](const auto& p) { return contains(b, p); }),
             every_record(b, [&](const auto& p) { return contains(a, p); }));
}

/// Does `log` hold the records of `prefix` in the same places?
template <class D>
Bool<D> begins_with(const Log<D>& log, const Log<D>& prefix) {
  return !any_record(prefix, [&](const auto& i, const auto& p) {
    return log.records.get(i) != p;
  });
}

template <class D>
Bool<D> same(const Log<D>& a, const Log<D>& b) {
  return all(a.size == b.size, begins_with(a, b));
}

template <class D>
Bool<D> same(const Message<D>& a, const Message<D>& b) {
  return all(a.kind == b.kind, a.name == b.name, a.payment == b.payment);
}

template <class D>
Bool<D> same(const Clear<D>& a, const Clear<D>& b) {
  return all(a.name == b.name, same(a.code, b.code));
}

template <class D>
Bool<D> same(const Limits<D>& a, const Limits<D>& b) {
  return all(a.max_balance == b.max_balance, a.max_seq == b.max_seq,
             a.log_capacity == b.log_capacity);
}

template <class D>
Bool<D> same(const Purse<D>& a, const Purse<D>& b) {
  return all(a.name == b.name, a.balance == b.balance, a.next_seq == b.next_seq,
             a.status == b.status, a.payment == b.payment, same(a.log, b.log),
             same(a.limits, b.limits));
}

auto idle(const auto& purse) {
  return any(purse.status == Status::ea_from, purse.status == Status::ea_to);
}

auto waiting(const auto& purse) {
  return any(purse.status == Status::epv, purse.status == Status::epa);
}

auto waits_on(const auto& purse, Status status, const auto& payment) {
  return all(purse.status == status, purse.payment == payment);
}

}  // namespace mondex::spec
