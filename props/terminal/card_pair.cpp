#include "props/terminal/card_pair.hpp"

#include "world/card/apdus.hpp"
#include "world/card/memory_storage.hpp"

namespace mondex::props {
namespace {

using world::Party;

/// Nobody forges here, and nothing decays, so any tag will do.
struct BlankMac final : Mac {
  [[nodiscard]] Tag tag(Bytes /*message*/) const override { return {}; }
} const kMac;

const RealRules<> kRules;

std::size_t index(Party party) { return static_cast<std::size_t>(party); }

}  // namespace

CardPair::CardPair(bool same_scheme) {
  for (const Party party : {Party::payer, Party::payee}) {
    const bool pays = party == Party::payer;
    world::MemoryStorage storage;
    (void)Card(kRules, storage, kMac)
        .issue(pays || same_scheme ? 1 : 2, index(party) + 1,
               pays ? kBalance : 0, {kBalance, 100, kLogSlots});
    slots_[index(party)] = storage.slots[0];
  }
  interpose(kRules);
}

Apdu CardPair::transmit(Party to, Bytes command, const Rules<>& rules) {
  world::MemoryStorage storage;
  storage.slots.fill(slots_[index(to)]);
  const Apdu reply = Card(rules, storage, kMac).transmit(command);
  slots_[index(to)] = storage.slots[0];
  return reply;
}

Purse<> CardPair::purse(Party party) const {
  CardPair copy = *this;
  const Apdu reply = copy.transmit(party, enquire_command().bytes(), kRules);
  return Enquiry(Response(reply.bytes()).data).purse;
}

void CardPair::interpose(const Rules<>& rules) {
  transmit(Party::payee, start_to_command({3, 0, 0}).bytes(), rules);
  const spec::Step<> val{.op = spec::Op::val,
                         .payment = purse(Party::payee).payment};
  transmit(Party::payee, world::command_for(val, {}, kMac).bytes(), rules);
}

}  // namespace mondex::props
