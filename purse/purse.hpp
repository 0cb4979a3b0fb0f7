// What a purse holds, receives and sends. The operations are in rules.hpp.
#pragma once

#include <cstdint>
#include <span>

#include "purse/domain.hpp"
#include "purse/refusals.hpp"

namespace mondex {

/// `PayDetails` in PRG-126. The two numbers make each payment unique.
template <class D = Native>
struct Payment {
  typename D::Name payer{};
  typename D::Name payee{};
  typename D::Value value{};
  typename D::Seq payer_seq{};
  typename D::Seq payee_seq{};

  friend constexpr auto operator==(const Payment& a, const Payment& b) {
    return all(a.payer == b.payer, a.payee == b.payee, a.value == b.value,
               a.payer_seq == b.payer_seq, a.payee_seq == b.payee_seq);
  }
  friend constexpr auto operator!=(const Payment& a, const Payment& b) {
    return !(a == b);
  }
};

enum class Status : std::uint8_t {
  ea_from,  ///< idle
  ea_to,    ///< idle, and the last payment was received
  epr,      ///< the payer, expecting a req
  epv,      ///< the payee, expecting a val
  epa,      ///< the payer, expecting an ack
};

/// The exception log: payments that were aborted while value was at risk,
/// oldest first.
template <class D = Native>
struct Log {
  typename D::template Slots<Payment<D>> records{};
  typename D::Count size{};

  MONDEX_OUT_OF_LINE constexpr void append(const Payment<D>& payment) {
    records.set(size, payment);
    size += 1;
  }
};

constexpr std::span<const Payment<>> records(const Log<>& log) {
  return {log.records.items.data(),
          log.size < kLogSlots ? log.size : kLogSlots};
}

template <class D = Native>
struct Limits {
  typename D::Value max_balance{};
  typename D::Seq max_seq{};
  typename D::Count log_capacity{};  ///< 1 to kLogSlots
};

template <class D = Native>
struct Purse {
  typename D::Name name{};
  typename D::Value balance{};
  typename D::Seq next_seq{};
  typename D::template Enum<Status> status{};
  Payment<D> payment{};  ///< `pdAuth`; blank while the purse is idle
  Log<D> log{};
  Limits<D> limits{};
};

/// Needs a balance within the limits and a log capacity of 1 to kLogSlots.
template <class D = Native>
constexpr Purse<D> new_purse(typename D::Name name, typename D::Value balance,
                             const Limits<D>& limits) {
  return {.name = name,
          .balance = balance,
          .status = Status::ea_from,
          .limits = limits};
}

/// The body of startFrom and startTo. It is unprotected: anyone can make one.
template <class D = Native>
struct Start {
  typename D::Name other{};
  typename D::Value value{};
  typename D::Seq seq{};  ///< the other purse's sequence number
};

/// The kinds of protected message that a purse sends. Each number is the byte
/// that marks the kind on the wire.
enum class Kind : std::uint8_t {
  none = 0,
  req = 1,
  val = 2,
  ack = 3,
  result = 4,
};

/// A protected message that a purse sends.
template <class D = Native>
struct Message {
  typename D::template Enum<Kind> kind{};
  typename D::Name name{};  ///< in a result, whose record it is; otherwise 0
  Payment<D> payment{};
};

/// The issuer's statement of which records it has archived. It is the set
/// itself in the models, and a hash of the set on a card.
template <class D = Native>
class ClearCode {
 public:
  [[nodiscard]] virtual typename D::Bool matches(const Log<D>& log) const = 0;

 protected:
  ~ClearCode() = default;
};

/// A refusal changes nothing and sends nothing.
template <class D = Native>
struct [[nodiscard]] Reply {
  Refusal refusal = Refusal::none;
  Message<D> message{};
};

}  // namespace mondex
