// The bytes of docs/card-format.md, over any domain that has bytes. It shares
// no parser or writer with the card: `prove --firmware` compares the two.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "purse/store.hpp"
#include "spec/logic.hpp"

namespace mondex::spec::format {

template <class D>
using Octets = std::vector<typename D::Byte>;
template <class D>
using Field = std::span<const typename D::Byte>;
/// The scheme's MAC.
template <class D>
using MacOf = std::function<Octets<D>(const Octets<D>&)>;

/// Writes big-endian fields.
template <class D>
struct Writing {
  Octets<D> bytes;

  void operator()(const auto& word, std::size_t size) {
    while (size-- > 0) bytes.push_back(D::byte_of(word, size));
  }
  void byte(auto number) { (*this)(typename D::Count(number), 1); }
};

/// Reads big-endian fields.
template <class D>
struct Reading {
  Field<D> rest;

  void operator()(auto& word, std::size_t size) {
    word = {};
    for (const auto& each : rest.first(size)) D::shift_in(word, each);
    rest = rest.subspan(size);
  }
  typename D::Count byte() {
    typename D::Count word;
    (*this)(word, 1);
    return word;
  }
};

/// What a slot holds.
template <class D>
struct Stored {
  typename D::Value generation{};
  typename D::Value scheme{};
  Purse<D> purse{};
};

// Each of these takes a Writing or a Reading through a record's fields.

void payment_fields(auto&& field, auto& payment) {
  field(payment.payer, 8);
  field(payment.payee, 8);
  field(payment.value, 8);
  field(payment.payer_seq, 4);
  field(payment.payee_seq, 4);
}

void summary_fields(auto&& field, auto& stored) {
  auto& purse = stored.purse;
  field(stored.scheme, 8);
  field(purse.name, 8);
  field(purse.balance, 8);
  field(purse.status, 1);
  field(purse.next_seq, 4);
  payment_fields(field, purse.payment);
  field(purse.log.size, 1);
  field(purse.limits.max_balance, 8);
  field(purse.limits.max_seq, 4);
  field(purse.limits.log_capacity, 1);
}

void slot_fields(auto&& field, auto& stored) {
  field(stored.generation, 8);
  summary_fields(field, stored);
  for (auto& record : stored.purse.log.records.items)
    payment_fields(field, record);
}

/// All that goes under the MAC begins with a version and a kind.
template <class D>
Writing<D> begun(std::uint8_t version, const typename D::Count& kind) {
  Writing<D> out;
  out.byte(version);
  out(kind, 1);
  return out;
}

template <class D>
Octets<D> with_tag(Octets<D> bytes, const MacOf<D>& mac) {
  const Octets<D> tag = mac(bytes);
  bytes.insert(bytes.end(), tag.begin(), tag.end());
  return bytes;
}

template <class D>
Bool<D> has_right_tag(Field<D> sealed, const MacOf<D>& mac) {
  const Field<D> message = sealed.first(sealed.size() - sizeof(Tag));
  return D::same_bytes(sealed.last(sizeof(Tag)),
                       mac({message.begin(), message.end()}));
}

template <class D>
Octets<D> slot_of(const Stored<D>& stored, const MacOf<D>& mac) {
  Writing<D> out = begun<D>(kStorageVersion, Purpose::state);
  slot_fields(out, stored);
  return with_tag<D>(out.bytes, mac);
}

template <class D>
Stored<D> stored_in(Field<D> slot) {
  Stored<D> stored;
  slot_fields(Reading<D>{slot.subspan(2)}, stored);
  return stored;
}

template <class D>
typename D::Value generation_in(Field<D> slot) {
  typename D::Value generation;
  Reading<D>{slot.subspan(2)}(generation, 8);
  return generation;
}

template <class D>
Octets<D> bytes_of(const Message<D>& message, const MacOf<D>& mac) {
  Writing<D> out = begun<D>(kWireVersion, message.kind);
  if (message.kind == Kind::result) out(message.name, 8);
  payment_fields(out, message.payment);
  return with_tag<D>(out.bytes, mac);
}

/// Is the first before the second, in the order of their bytes?
template <class D>
Bool<D> comes_before(const Payment<D>& a, const Payment<D>& b) {
  const auto then = [](const auto& x, const auto& y, const Bool<D>& if_equal) {
    return any(x < y, all(x == y, if_equal));
  };
  Bool<D> before = a.payee_seq < b.payee_seq;
  before = then(a.payer_seq, b.payer_seq, before);
  before = then(a.value, b.value, before);
  before = then(a.payee, b.payee, before);
  return then(a.payer, b.payer, before);
}

/// The MAC of a log's records, each once, in ascending order.
template <class D>
Octets<D> code_of(const Log<D>& log, const MacOf<D>& mac) {
  std::vector<Payment<D>> ascending;
  for (std::uint32_t i = 0; i < kLogSlots && i < log.size; ++i) {
    const Payment<D>& record = log.records.items[i];
    auto place = ascending.begin();
    while (place != ascending.end() && comes_before(*place, record)) ++place;
    if (place == ascending.end() || *place != record)
      ascending.insert(place, record);
  }
  Writing<D> out = begun<D>(kWireVersion, Purpose::code);
  for (const Payment<D>& record : ascending) payment_fields(out, record);
  return mac(out.bytes);
}

}  // namespace mondex::spec::format
