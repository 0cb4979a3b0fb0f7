#include "tools/issuer/collection.hpp"

#include <fmt/format.h>

#include "spec/messages.hpp"
#include "world/errors.hpp"
#include "world/terminal/introduction.hpp"
#include "world/text/labels.hpp"

namespace mondex::issuer {
namespace {

constexpr const char* kOtherScheme = "the card belongs to another scheme";

std::vector<std::uint8_t> proved_enquiry(const Exchange& exchange,
                                         const card::SchemeKeys& keys,
                                         std::uint8_t mark) {
  const card::Key random = card::Key::random();
  const Bytes challenge = Bytes(random.secret()).first(keys::kChallengeSize);
  std::vector<std::uint8_t> reply =
      exchange(world::layer_command(keys::Ins::prove, challenge, mark).bytes());
  const Response response(reply);
  if (response.status == Sw::wrong_instruction)
    throw world::Refused(kOtherScheme);
  if (response.status != Sw::ok) return reply;
  Reader parts(response.data);
  const Bytes answer = parts.take(kEnquirySize);
  const Enquiry enquiry(answer);
  if (enquiry.understood && enquiry.scheme != keys.id())
    throw world::Refused(kOtherScheme);
  const Tag proof =
      keys::proof_of(answer, challenge, keys.of(enquiry.purse.name));
  if (!same_bytes(proof, response.data.subspan(answer.size())))
    throw world::Refused("the card cannot prove that it is one of this scheme");
  reply.erase(reply.begin() + kEnquirySize, reply.end() - 2);
  return reply;
}

}  // namespace

Exchange with_proofs(Exchange card, const card::SchemeKeys& keys) {
  if (!keys.are_per_card()) return card;
  return [exchange = std::move(card), &keys](Bytes command) {
    return command[0] == kCla && Ins{command[1]} == Ins::enquire
               ? proved_enquiry(exchange, keys, command[3])
               : exchange(command);
  };
}

Purse<> enquire(const Exchange& exchange, std::uint64_t scheme) {
  const Enquiry enquiry(ask(exchange, enquire_command().bytes()));
  if (!enquiry.understood)
    throw world::Refused("the card does not speak this version of the format");
  if (enquiry.scheme != scheme) throw world::Refused(kOtherScheme);
  return enquiry.purse;
}

Log<> read_log(const Exchange& exchange, const Purse<>& purse, const Mac& mac) {
  Log<> log;
  for (Native::Count index = 0; index < purse.log.size; ++index) {
    const std::vector<std::uint8_t> sealed =
        ask(exchange, read_command(index).bytes());
    const Message<> result = message_in(sealed);
    if (!is_sealed(sealed, Purpose::result, mac) ||
        result.kind != Kind::result || result.name != purse.name) {
      throw world::Refused("a record from the card is not authentic");
    }
    log.append(result.payment);
  }
  return log;
}

Log<> collect(const Exchange& exchange, const card::SchemeKeys& keys,
              bool abandon, const Archive& archive) {
  Purse<> purse = enquire(exchange, keys.id());
  if (!spec::idle(purse)) {
    if (!abandon) {
      throw world::Refused(fmt::format(
          "card {} is in {} with {}, and reading its log would abort that; "
          "finish it with `pay --resume`, or give --abandon",
          purse.name, world::word(purse.status),
          world::Labels().text(purse.payment)));
    }
    ask(exchange, abort_command().bytes());
    purse = enquire(exchange, keys.id());
  }
  const card::CardMac mac = keys.of(purse.name);
  const Log<> log = read_log(exchange, purse, mac);
  if (log.size == 0) return log;
  archive(purse.name, log);
  ask(exchange, clear_command(purse.name, log, mac).bytes());
  return log;
}

}  // namespace mondex::issuer
