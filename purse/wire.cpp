#include "purse/wire.hpp"

namespace mondex {
namespace {

/// Orders payments as their encodings would be ordered.
bool comes_before(const Payment<>& a, const Payment<>& b) {
  if (a.payer != b.payer) return a.payer < b.payer;
  if (a.payee != b.payee) return a.payee < b.payee;
  if (a.value != b.value) return a.value < b.value;
  if (a.payer_seq != b.payer_seq) return a.payer_seq < b.payer_seq;
  return a.payee_seq < b.payee_seq;
}

/// The least record that is above `last`, or above nothing if that is null.
const Payment<>* next_record(const Log<>& log, const Payment<>* last) {
  const Payment<>* least = nullptr;
  for (const Payment<>& p : records(log)) {
    if (last != nullptr && !comes_before(*last, p)) continue;
    if (least == nullptr || comes_before(p, *least)) least = &p;
  }
  return least;
}

}  // namespace

bool is_sealed(Bytes sealed, Purpose purpose, const Mac& mac) {
  if (sealed.size() < kSealSize) return false;
  const Tag expected = mac.tag(sealed.first(sealed.size() - sizeof(Tag)));
  return same_bytes(expected, sealed.last(sizeof(Tag))) &&
         sealed[1] == static_cast<std::uint8_t>(purpose);
}

void seal(const Message<>& message, const Mac& mac, Apdu& out) {
  begin_sealed(out, purpose_of(message.kind));
  if (message.kind == Kind::result) out.put(message.name);
  out.put(message.payment);
  end_sealed(out, mac);
}

Tag clear_code(const Log<>& log, const Mac& mac) {
  Buffer<2 + kLogSlots * kPaymentSize> sorted;
  begin_sealed(sorted, Purpose::code);
  for (const Payment<>* p = next_record(log, nullptr); p != nullptr;
       p = next_record(log, p)) {
    sorted.put(*p);
  }
  return mac.tag(sorted.bytes());
}

bool get_summary(Reader& in, std::uint64_t& scheme, Purse<>& purse) {
  scheme = in.u64();
  purse.name = in.u64();
  purse.balance = in.u64();
  purse.status = Status{in.u8()};
  purse.next_seq = in.u32();
  purse.payment = in.payment();
  purse.log.size = in.u8();
  purse.limits = {in.u64(), in.u32(), in.u8()};
  return purse.status <= Status::epa && purse.log.size <= kLogSlots &&
         purse.limits.log_capacity <= kLogSlots;
}

}  // namespace mondex
