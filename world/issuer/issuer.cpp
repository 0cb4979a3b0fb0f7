#include "world/issuer/issuer.hpp"

#include <fmt/format.h>

#include "spec/properties/accounting.hpp"
#include "world/card/apdus.hpp"
#include "world/errors.hpp"
#include "world/machine/world.hpp"
#include "world/text/labels.hpp"

namespace mondex::world {
namespace {

/// The data of a response that must be a success.
std::vector<std::uint8_t> ask(const Exchange& exchange, const Apdu& command) {
  std::vector<std::uint8_t> reply = exchange(command.bytes());
  const Response response(reply);
  if (response.status != Sw::ok)
    throw Refused("the card answered " + describe(response.status));
  reply.resize(response.data.size());
  return reply;
}

Purse<> enquire(const Exchange& exchange, std::uint64_t scheme) {
  const Enquiry enquiry(ask(exchange, enquire_command()));
  if (!enquiry.understood)
    throw Refused("the card does not speak this version of the format");
  if (enquiry.scheme != scheme)
    throw Refused("the card belongs to another scheme");
  return enquiry.purse;
}

}  // namespace

Collection collect(const Exchange& exchange, std::uint64_t scheme,
                   const Mac& mac, bool abandon, const Archive& archive) {
  Purse<> purse = enquire(exchange, scheme);
  if (!spec::idle(purse)) {
    if (!abandon) {
      throw Refused(fmt::format(
          "card {} is in {} with {}, and reading its log would abort that; "
          "finish it with `pay --resume`, or give --abandon",
          purse.name, word(purse.status), Labels().text(purse.payment)));
    }
    ask(exchange, abort_command());
    purse = enquire(exchange, scheme);
  }
  Collection collection{purse.name};
  for (Native::Count index = 0; index < purse.log.size; ++index) {
    const std::vector<std::uint8_t> sealed = ask(exchange, read_command(index));
    const Message<> result = message_in(sealed);
    if (!is_sealed(sealed, Purpose::result, mac) ||
        result.kind != Kind::result || result.name != purse.name) {
      throw Refused("a record from the card is not authentic");
    }
    collection.records.append(result.payment);
  }
  if (collection.records.size == 0) return collection;
  archive(purse.name, collection.records);
  ask(exchange, clear_command(purse.name, collection.records, mac));
  return collection;
}

// What is lost is for the specification to say, of a world with this archive.
Reconciliation reconcile(const std::vector<Message<>>& archive) {
  World world;
  for (const Message<>& record : archive) {
    const Purse<> purse{record.name};
    world.put(purse);
    world.apply(record.name, {.purse = purse, .archived = record});
  }
  Reconciliation result;
  for (const Message<>& record : archive) {
    const Payment<>& p = record.payment;
    if (!spec::standing(spec::AsIntermediate(world), p).lost()) {
      result.unmatched.push_back(record);
    } else if (record.name == p.payer) {
      result.lost.push_back(p);
      if (p.value != 0) result.owed[p.payer] += p.value;
    }
  }
  return result;
}

}  // namespace mondex::world
