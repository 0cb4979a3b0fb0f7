// The protocol's vocabulary for messages, logs and purses.
#pragma once

#include <array>
#include <string_view>

#include "purse/sealed.hpp"
#include "spec/logic.hpp"

namespace mondex::spec {

enum class Party : std::uint8_t { payer, payee };

constexpr Party other(Party party) {
  return party == Party::payer ? Party::payee : Party::payer;
}

template <class D>
const Name<D>& name_of(Party party, const Payment<D>& p) {
  return party == Party::payer ? p.payer : p.payee;
}

/// The sequence number that this party gave the payment.
template <class D>
const typename D::Seq& seq_of(Party party, const Payment<D>& p) {
  return party == Party::payer ? p.payer_seq : p.payee_seq;
}

/// The start that asks this party to hold the payment.
inline Start<> start_for(Party party, const Payment<>& p) {
  return {name_of(other(party), p), p.value, seq_of(other(party), p)};
}

struct MessageKind {
  Kind kind{};
  std::string_view word;
  /// A result is not between the two parties, so its sender means nothing.
  Party sender{};
};

inline constexpr std::array kMessageKinds = std::to_array<MessageKind>({
    {Kind::req, "req", Party::payee},
    {Kind::val, "val", Party::payer},
    {Kind::ack, "ack", Party::payee},
    {Kind::result, "result"},
});

/// An operation of the issuer's repays a payment by sending this.
inline constexpr Kind kRepayment{8};

static_assert(
    [] {
      std::size_t on_the_wire = 0;
      for (std::uint8_t number = UINT8_MAX; number != 0; --number) {
        if (purpose_of(Kind{number}) == Purpose{number}) ++on_the_wire;
      }
      return on_the_wire == kMessageKinds.size();
    }(),
    "every Kind needs a row, and a Purpose of the same number");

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
  return any_record(
      log, OnlyReads{[&](const auto&, const Payment<D>& q) { return q == p; }});
}

/// Where p first is in the log, or else the log's size.
template <class D>
typename D::Count place_in(const Log<D>& log, const Payment<D>& p) {
  typename D::Count place = log.size;
  for (std::uint32_t i = kLogSlots; i-- > 0;) {
    const typename D::Count index = i;
    place =
        choose(all(index < log.size, log.records.items[i] == p), index, place);
  }
  return place;
}

template <class D>
Bool<D> same_set(const Log<D>& a, const Log<D>& b) {
  return all(every_record(a, [&](const auto& p) { return contains(b, p); }),
             every_record(b, [&](const auto& p) { return contains(a, p); }));
}

/// In the models a clear's code is the set of records itself.
template <class D>
class SetCode final : public ClearCode<D> {
 public:
  explicit SetCode(const Log<D>& records) : records_(records) {}

  [[nodiscard]] Bool<D> matches(const Log<D>& log) const override {
    return same_set(records_, log);
  }

 private:
  const Log<D>& records_;
};

/// Does `log` hold the records of `prefix` in the same places?
template <class D>
Bool<D> begins_with(const Log<D>& log, const Log<D>& prefix) {
  return !any_record(prefix, OnlyReads{[&](const auto& i, const auto& p) {
                       return log.records.get(i) != p;
                     }});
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

/// A variant may keep its last payment while it is idle.
inline bool holds_payment(const Purse<>& purse) {
  return !idle(purse) || purse.payment != Payment<>{};
}

auto waiting(const auto& purse) {
  return any(purse.status == Status::epv, purse.status == Status::epa);
}

auto waits_on(const auto& purse, Status status, const auto& payment) {
  return all(purse.status == status, purse.payment == payment);
}

}  // namespace mondex::spec
