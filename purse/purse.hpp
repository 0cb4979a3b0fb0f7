// What a purse holds, receives and sends. The operations are in rules.hpp.
#pragma once

#include <cstdint>
#include <span>

#include "purse/domain.hpp"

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

  constexpr void append(const Payment<D>& payment) {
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

enum class Kind : std::uint8_t { none, req, val, ack, result };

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

enum class Refusal : std::uint8_t {
  none,
  own_name,            ///< a start names the purse itself
  seq_exhausted,       ///< the sequence number would pass max_seq
  log_full,            ///< no log slot would be free for this payment
  insufficient_funds,  ///< the value is above the balance
  balance_limit,       ///< the balance would pass max_balance
  unexpected,          ///< the purse's status does not expect this message
  wrong_payment,       ///< the message is about another payment
  no_such_record,      ///< a read is past the end of the log
  wrong_name,          ///< a clear is meant for another purse
  waiting,             ///< a clear arrived while value is at risk
  log_empty,           ///< there is nothing to clear
  wrong_code,          ///< a clear does not name exactly the log's records
  not_waiting,         ///< there is nothing to resend
};

/// A refusal changes nothing and sends nothing.
template <class D = Native>
struct [[nodiscard]] Reply {
  Refusal refusal = Refusal::none;
  Message<D> message{};
};

}  // namespace mondex
