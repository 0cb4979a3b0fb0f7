// What a thief does with the keys of a card that has been opened.
#pragma once

#include <random>

#include "tests/support/catch.hpp"
#include "tests/tools/issuer/holder.hpp"
#include "world/terminal/introduction.hpp"

namespace mondex::test {

/// Mints, rewinds, erases the log, or forges a record or a val about the
/// victim.
inline void forge_state(Holder& thief, const Purse<>& victim,
                        std::mt19937_64& random) {
  Purse<> forged =
      new_purse(thief.purse().name, random() % 150, thief.purse().limits);
  forged.next_seq = random() % 4 == 0 ? 0 : thief.purse().next_seq;
  const auto any_number =
      static_cast<Native::Seq>(random() % 2 == 0 ? random() : random() % 8);
  const std::array<Payment<>, 4> records{
      victim.payment, victim.log.records.items[0],
      Payment<>{forged.name, victim.name, 1 + random() % 30, any_number,
                any_number},
      Payment<>{victim.name, forged.name, 1 + random() % 30, any_number,
                any_number}};
  if (random() % 4 != 0)
    forged.log.append(records.at(random() % records.size()));
  if (victim.status == Status::epv && victim.payment.payer == forged.name) {
    forged.log = {};
    forged.status = Status::epa;
    forged.payment = victim.payment;
  }
  thief.overwrite(forged);
}

/// Sends the victim a clear, a permit, and the next message of its payment with
/// a third card, under each key that the thief has. None may change it.
inline void forge_commands(const Holder& thief, Holder& victim) {
  const Purse<> before = victim.purse();
  const Native::Name own = thief.purse().name;
  if (before.name == own ||
      keys::other_party(before.payment, before.name) == own)
    return;
  const keys::Credentials& stolen = thief.credentials();
  keys::Key shared{};
  REQUIRE(card::sodium().agree(
      stolen.secret_key,
      keys::Certificate::in(victim.credentials().certificate).public_key,
      shared));
  const auto send = [&](Bytes command) { return victim.transmit(command); };
  for (const bool has_met : {false, true}) {
    if (has_met) world::meet(send, stolen.certificate);
    for (const keys::Key& key : {stolen.own_key, shared}) {
      for (const Op op : {Op::req, Op::val, Op::ack, Op::clear, Op::increase}) {
        const Step step{.op = op,
                        .actor = before.name,
                        .payment = before.payment,
                        .number = 1,
                        .clear = {before.name, before.log}};
        send(world::command_for(step, before, card::Key(key)).bytes());
      }
    }
  }
  CHECK(spec::same(before, victim.purse()));
}

}  // namespace mondex::test
