#include "purse/keys/layer.hpp"

#include "purse/commands.hpp"

namespace mondex::keys {
namespace {

Sw check_shape(const ShortApdu& command) {
  const Ins ins{command.ins};
  if (command.p1 != 0 ||
      (command.p2 != 0 && (ins == Ins::certificate || ins == Ins::meet)))
    return Sw::wrong_parameters;
  const std::size_t size = ins == Ins::meet    ? kCertificateSize
                           : ins == Ins::prove ? kChallengeSize
                                               : 0;
  return ins == Ins::take_list || command.data.size() == size
             ? Sw::ok
             : Sw::wrong_length;
}

}  // namespace

// A message for a party that the card has not met never gets this far.
Tag Layer::tag(Bytes message) const {
  const Name other = other_party(message, name_);
  const bool is_shared = other != name_ && other == peer_.name;
  return check_.cryptography.mac(
      is_shared ? peer_.key : check_.credentials.own_key, message);
}

LongApdu Layer::answer(Bytes bytes, const Inner& card) {
  LongApdu reply;
  ShortApdu command;
  Sw status = Sw::ok;
  if (!command.parse(bytes)) {
    status = Sw::wrong_length;
  } else if (command.cla == kCla && is_of_layer(command.ins)) {
    status = execute(command, card, reply);
    // A command of the layer's that has a reply only reads.
    if (command.le != 0 && command.le < reply.size)
      status = static_cast<Sw>(static_cast<int>(Sw::wrong_le) + reply.size);
  } else if (status = admit(command, card); status == Sw::ok) {
    reply.put(card(bytes).bytes());
    // The next terminal must then introduce the card, and so bring its list.
    if (command.cla == ShortApdu::kIsoCla && command.ins == ShortApdu::kSelect)
      peer_ = {name_};
    return reply;
  }
  if (status != Sw::ok) reply.size = 0;
  reply.put(static_cast<std::uint16_t>(status));
  return reply;
}

// Only a start is refused for the sake of the list. If a payment under way
// could not finish, the payer's money would be stranded.
Sw Layer::admit(const ShortApdu& command, const Inner& card) {
  const mondex::Ins ins{command.ins};
  Name other = other_party(command, name_);
  if (command.cla == kCla && ins == mondex::Ins::resend) {
    const Apdu answer = card(enquire_command().bytes());
    const Response response(answer.bytes());
    if (response.status != Sw::ok) return response.status;
    other = other_party(Enquiry(response.data).purse.payment, name_);
  }
  if (other == name_) return Sw::ok;
  if (other != peer_.name) return Sw::not_met;
  return is_start(ins) ? check_peer() : Sw::ok;
}

Sw Layer::check_peer() {
  const Sw loaded = lists_.load();
  if (loaded != Sw::ok) return loaded;
  const BlockList list = BlockList::in(lists_.list());
  if (list.has(peer_.name)) return Sw::peer_blocked;
  return peer_.expiry < list.date ? Sw::peer_expired : Sw::ok;
}

Sw Layer::execute(const ShortApdu& command, const Inner& card,
                  LongApdu& reply) {
  const Sw shape = check_shape(command);
  if (shape != Sw::ok) return shape;
  switch (Ins{command.ins}) {
    case Ins::meet: return meet(command.data);
    case Ins::prove: return prove(command, card, reply);
    case Ins::give_list: return give_list(command.p2, reply);
    case Ins::take_list: return lists_.take(command.p2, command.data);
    case Ins::certificate: break;
  }
  reply.put(check_.credentials.certificate);
  return Sw::ok;
}

Sw Layer::meet(Bytes certificate) {
  const Sw checked = check_(certificate, kCertificate);
  if (checked != Sw::ok) return checked;
  const auto [scheme, name, expiry, public_key] = Certificate::in(certificate);
  if (name == name_) return status_word(Refusal::own_name);
  Peer met{name, expiry};
  if (!check_.cryptography.agree(check_.credentials.secret_key, public_key,
                                 met.key))
    return Sw::bad_field;
  peer_ = met;
  return Sw::ok;
}

Sw Layer::prove(const ShortApdu& command, const Inner& card,
                LongApdu& reply) const {
  const Apdu answer = card(enquire_command(command.p2).bytes());
  const Response response(answer.bytes());
  if (response.status != Sw::ok) return response.status;
  reply.put(response.data);
  reply.put(proof_of(response.data, command.data, *this));
  return Sw::ok;
}

Sw Layer::give_list(std::size_t index, LongApdu& reply) {
  const Sw loaded = lists_.load();
  if (loaded != Sw::ok) return loaded;
  reply.put(part_of(lists_.list(), index));
  return reply.size == 0 ? Sw::wrong_parameters : Sw::ok;
}

}  // namespace mondex::keys
