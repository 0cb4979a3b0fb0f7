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
    const bool above = last == nullptr || comes_before(*last, p);
    if (above && (least == nullptr || comes_before(p, *least))) least = &p;
  }
  return least;
}

}  // namespace

MONDEX_OUT_OF_LINE void begin_sealed(const Writer& out, Purpose purpose,
                                     std::uint8_t version) {
  out.u8(version);
  out.u8(static_cast<std::uint8_t>(purpose));
}

void end_sealed(const Writer& out, const Mac& mac) {
  out.bytes(mac.tag(out.written()));
}

Reader body_of(Bytes sealed) {
  Reader reader(sealed);
  reader.take(2);
  return reader;
}

bool is_sealed(Bytes sealed, Purpose purpose, const Mac& mac) {
  if (sealed.size() < kSealSize ||
      sealed[1] != static_cast<std::uint8_t>(purpose))
    return false;
  const Tag expected = mac.tag(sealed.first(sealed.size() - sizeof(Tag)));
  return same_bytes(expected, sealed.last(sizeof(Tag)));
}

void seal(const Message<>& message, const Mac& mac, Apdu& out) {
  const Writer fields(out);
  begin_sealed(fields, purpose_of(message.kind));
  if (message.kind == Kind::result) fields.u64(message.name);
  fields.payment(message.payment);
  end_sealed(fields, mac);
}

Tag clear_code(const Log<>& log, const Mac& mac) {
  Buffer<2 + kLogSlots * kPaymentSize> sorted;
  const Writer out(sorted);
  begin_sealed(out, Purpose::code);
  const Payment<>* record = nullptr;
  while ((record = next_record(log, record)) != nullptr) out.payment(*record);
  return mac.tag(sorted.bytes());
}

void put_summary(const Writer& out, std::uint64_t scheme,
                 const Purse<>& purse) {
  out.u64(scheme);
  out.u64(purse.name);
  out.u64(purse.balance);
  out.u8(static_cast<std::uint8_t>(purse.status));
  out.u32(purse.next_seq);
  out.payment(purse.payment);
  out.u8(static_cast<std::uint8_t>(purse.log.size));
  out.u64(purse.limits.max_balance);
  out.u32(purse.limits.max_seq);
  out.u8(static_cast<std::uint8_t>(purse.limits.log_capacity));
}

MONDEX_OUT_OF_LINE void put_enquiry(Apdu& out, std::uint64_t scheme,
                                    const Purse<>& purse, std::uint8_t mark) {
  const Writer fields(out);
  fields.u8(kWireVersion);
  put_summary(fields, scheme, purse);
  fields.u8(mark);
}

bool get_summary(Reader& in, std::uint64_t& scheme, Purse<>& purse) {
  scheme = in.u64();
  purse.name = in.u64();
  purse.balance = in.u64();
  purse.status = Status{in.u8()};
  purse.next_seq = in.u32();
  purse.payment = in.payment();
  purse.log.size = in.u8();
  purse.limits.max_balance = in.u64();
  purse.limits.max_seq = in.u32();
  purse.limits.log_capacity = in.u8();
  return purse.status <= Status::epa && purse.log.size <= kLogSlots &&
         purse.limits.log_capacity <= kLogSlots;
}

}  // namespace mondex
