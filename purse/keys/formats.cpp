#include "purse/keys/formats.hpp"

namespace mondex::keys {
namespace {

bool is_between_cards(Purpose purpose) {
  return purpose == Purpose::req || purpose == Purpose::val ||
         purpose == Purpose::ack;
}

}  // namespace

Credentials Credentials::in(Bytes bytes) {
  Reader in(bytes);
  Credentials read;
  for (Key* key : {&read.own_key, &read.secret_key, &read.issuer_key}) {
    for (std::uint8_t& byte : *key) byte = in.u8();
  }
  for (std::uint8_t& byte : read.certificate) byte = in.u8();
  return read;
}

void Credentials::put(const Writer& out) const {
  out.bytes(own_key);
  out.bytes(secret_key);
  out.bytes(issuer_key);
  out.bytes(certificate);
}

Certificate Certificate::in(Bytes bytes) {
  Reader body = body_of(bytes);
  return {body.u64(), body.u64(), body.u32(), body.take(sizeof(Key))};
}

void Certificate::put(const Writer& out) const {
  begin_sealed(out, kCertificate);
  out.u64(scheme);
  out.u64(name);
  out.u32(expiry);
  out.bytes(public_key);
}

BlockList BlockList::in(Bytes bytes) {
  Reader body = body_of(bytes);
  BlockList list{body.u64(), body.u32(), body.u32()};
  list.count = static_cast<std::uint16_t>(get_number(body.take(2)));
  list.names = body.take(list.count * sizeof(Name));
  return list;
}

void BlockList::put(const Writer& out) const {
  begin_sealed(out, kBlockList);
  out.u64(scheme);
  out.u32(number);
  out.u32(date);
  out.number(2, count);
  out.bytes(names);
}

bool BlockList::has(Name name) const {
  Reader each(names);
  for (std::size_t i = 0; i < names.size() / sizeof(Name); ++i) {
    if (each.u64() == name) return true;
  }
  return false;
}

Bytes part_of(Bytes list, std::size_t index) {
  Reader parts(list);
  parts.take(index * kPartSize);
  return parts.take(kPartSize);
}

Tag proof_of(Bytes enquiry, Bytes challenge, const Mac& mac) {
  Buffer<2 + kChallengeSize + kEnquirySize> statement;
  begin_sealed(statement, kProof);
  statement.put(challenge);
  statement.put(enquiry);
  return mac.tag(statement.bytes());
}

Name other_party(const Payment<>& p, Name card) {
  if (p.payer == card) return p.payee;
  return p.payee == card ? p.payer : card;
}

Name other_party(Bytes message, Name card) {
  if (message.size() < 2 || !is_between_cards(Purpose{message[1]})) return card;
  return other_party(body_of(message).payment(), card);
}

Name other_party(const ShortApdu& command, Name card) {
  const Instruction shape = instruction_of(mondex::Ins{command.ins});
  if (command.cla != kCla || command.data.size() != shape.data_size)
    return card;
  if (is_start(shape.ins)) return start_in(command.data).other;
  if (!is_between_cards(shape.purpose)) return card;
  return other_party(body_of(command.data).payment(), card);
}

}  // namespace mondex::keys
