#include "tools/issuer/collection.hpp"

#include <fmt/format.h>

#include "spec/messages.hpp"
#include "world/card/apdus.hpp"
#include "world/errors.hpp"
#include "world/text/labels.hpp"

namespace mondex::issuer {

std::vector<std::uint8_t> ask(const Exchange& exchange, const Apdu& command) {
  std::vector<std::uint8_t> reply = exchange(command.bytes());
  const Response response(reply);
  if (response.status == Sw::write_failed)
    throw std::runtime_error("the card answered " +
                             world::describe(response.status));
  if (response.status != Sw::ok)
    throw world::Refused("the card answered " +
                         world::describe(response.status));
  reply.resize(response.data.size());
  return reply;
}

Purse<> enquire(const Exchange& exchange, std::uint64_t scheme) {
  const Enquiry enquiry(ask(exchange, enquire_command()));
  if (!enquiry.understood)
    throw world::Refused("the card does not speak this version of the format");
  if (enquiry.scheme != scheme)
    throw world::Refused("the card belongs to another scheme");
  return enquiry.purse;
}

Log<> read_log(const Exchange& exchange, const Purse<>& purse, const Mac& mac) {
  Log<> log;
  for (Native::Count index = 0; index < purse.log.size; ++index) {
    const std::vector<std::uint8_t> sealed = ask(exchange, read_command(index));
    const Message<> result = message_in(sealed);
    if (!is_sealed(sealed, Purpose::result, mac) ||
        result.kind != Kind::result || result.name != purse.name) {
      throw world::Refused("a record from the card is not authentic");
    }
    log.append(result.payment);
  }
  return log;
}

Log<> collect(const Exchange& exchange, std::uint64_t scheme, const Mac& mac,
              bool abandon, const Archive& archive) {
  Purse<> purse = enquire(exchange, scheme);
  if (!spec::idle(purse)) {
    if (!abandon) {
      throw world::Refused(fmt::format(
          "card {} is in {} with {}, and reading its log would abort that; "
          "finish it with `pay --resume`, or give --abandon",
          purse.name, world::word(purse.status),
          world::Labels().text(purse.payment)));
    }
    ask(exchange, abort_command());
    purse = enquire(exchange, scheme);
  }
  const Log<> log = read_log(exchange, purse, mac);
  if (log.size == 0) return log;
  archive(purse.name, log);
  ask(exchange, clear_command(purse.name, log, mac));
  return log;
}

}  // namespace mondex::issuer
