#include <rapidcheck.h>

#include <set>
#include "tests/support/catch.hpp"

#include "props/fuzz/attacker.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/postconditions.hpp"
#include "tests/support/cards.hpp"
#include "world/scenario/replay.hpp"
#include "world/text/hex.hpp"

namespace mondex::test {
namespace {

using card::from_hex;
using world::hex;

const Purse<> kNew = new_purse(kAlice, 10, kLimits);

static_assert(!std::is_copy_constructible_v<Card>);

bool is_protected(Op op) {
  return op == Op::req || op == Op::val || op == Op::ack || op == Op::clear ||
         op == Op::increase;
}

/// The command, changed so that it is no longer one that a card may act on.
std::vector<std::uint8_t> mangled(const Apdu& command, Op op) {
  std::vector<std::uint8_t> bytes(command.bytes().begin(),
                                  command.bytes().end());
  const auto below = [](std::size_t end) {
    return *rc::gen::resize(100, rc::gen::inRange<std::size_t>(0, end));
  };
  const auto bit = static_cast<std::uint8_t>(1U << below(8));
  switch (below(is_protected(op) ? 5 : 4)) {
    case 0: bytes.resize(below(bytes.size() - 1)); break;
    case 1: bytes.insert(bytes.end(), 300, bit); break;
    case 2: bytes[0] ^= bit; break;
    case 3: bytes[2 + below(2)] ^= bit; break;
    default: bytes[4 + below(bytes[4] + 1U)] ^= bit;
  }
  // A bare header is a whole command for the two that take no data.
  if (bytes.size() == 4 && bytes[0] == kCla) bytes[2] = 1;
  return bytes;
}

TEST_CASE("cards answer random runs, valid and mangled, as the model does") {
  const auto runs = props::hostile_runs(kRules, 3, 150);
  std::set<Refusal> seen;
  CHECK(rc::check([&] {
    const world::Scenario run =
        runs(*rc::gen::resize(100, rc::gen::arbitrary<std::uint64_t>()))
            .value();
    world::World model = initial_world(run);
    std::map<std::uint64_t, TestCard> cards;
    for (const auto& [n, purse] : model.purses()) cards.try_emplace(n, purse);
    for (const world::Line& line : run.lines) {
      const Step& step = line.step;
      const auto effect = spec::perform(kRules, model, step);
      model.apply(step.actor, effect);
      if (effect.barrier != spec::Barrier::none ||
          !has_postconditions(spec::Table{}[step.op]))
        continue;
      TestCard& card = cards.at(step.actor);
      const Apdu command = card.command(step);
      RC_ASSERT(card.send(mangled(command, step.op)) != Sw::ok);
      RC_ASSERT(hex(card.card.transmit(command.bytes()).bytes()) ==
                hex(world::response_for(effect, kKey).bytes()));
      if (*rc::gen::element(false, true))
        RC_ASSERT(card.card.power_up() == Sw::ok);
      RC_ASSERT(spec::same(card.purse(), effect.purse));
      seen.insert(effect.refusal);
    }
  }));
  CHECK(seen.size() == 1 + world::every<Refusal>().size());
}

TEST_CASE("no changed bit, kind or key gets a protected message accepted") {
  TestCard card(kNew);
  for (const Step& step : every_operation()) {
    const Apdu genuine = card.command(step);
    const auto stored = card.storage.slots;
    CAPTURE(hex(genuine.bytes()));
    for (std::size_t bit = 0;
         is_protected(step.op) && bit < std::size_t{8} * genuine.data[4];
         ++bit) {
      Apdu changed = genuine;
      changed.data[5 + bit / 8] ^= static_cast<std::uint8_t>(1U << bit % 8);
      REQUIRE(card.send(changed.bytes()) == Sw::bad_mac);
    }
    if (is_protected(step.op)) {
      const Apdu foreign =
          world::command_for(step, card.purse(), card::Key({9}));
      REQUIRE(card.send(foreign.bytes()) == Sw::bad_mac);
    }
    for (const Op other : {Op::req, Op::val, Op::ack}) {
      if (other == step.op || step.payment == Payment<>{}) continue;
      Apdu disguised = card.command(give(kAlice, other, step.payment));
      disguised.data[1] = genuine.data[1];
      REQUIRE(card.send(disguised.bytes()) == Sw::bad_mac);
      disguised.data[6] = genuine.data[6];
      REQUIRE(card.send(disguised.bytes()) == Sw::bad_mac);
    }
    REQUIRE(card.storage.slots == stored);
    REQUIRE(card.send(genuine.bytes()) == Sw::ok);
  }
}

TEST_CASE("an authentic message of another version is refused") {
  TestCard card(kNew);
  REQUIRE(card.send(start_from(kPayment)) == Sw::ok);
  Apdu req;
  begin_sealed(req, Purpose::req, kWireVersion + 1);
  req.put(kPayment);
  end_sealed(req, kKey);
  Apdu command = card.command(give(kAlice, Op::req, kPayment));
  std::ranges::copy(req.bytes(), &command.data[5]);
  CHECK(card.send(command.bytes()) == Sw::bad_field);
}

TEST_CASE("a permit to increase works once, on the card that it names") {
  TestCard card(kNew);
  const Apdu permit = increase_command(kAlice, 0, 2, kKey);
  CHECK(card.send(increase_command(kBob, 0, 2, kKey).bytes()) ==
        status_word(Refusal::wrong_name));
  CHECK(card.send(permit.bytes()) == Sw::ok);
  CHECK(card.send(permit.bytes()) == Sw::stale_permit);
  CHECK(card.purse().next_seq == 2);
}

TEST_CASE("a variant that changes only a record has it stored") {
  struct Rewrites final : Rules<> {
    Reply<> abort(Purse<>& purse) const override {
      purse.log.records.set(0, kPayment);
      return {};
    }
  };
  const Rewrites rules;
  TestCard card(kNew, rules);
  REQUIRE(card.send(abort_command().bytes()) == Sw::ok);
  REQUIRE(card.card.power_up() == Sw::ok);
  CHECK(card.purse().log.records.get(0) == kPayment);

  const auto stored = card.storage.slots;
  REQUIRE(card.send(abort_command().bytes()) == Sw::ok);
  CHECK(card.storage.slots == stored);
}

TEST_CASE("each refusal has a status word of its own") {
  for (const Refusal refusal : world::every<Refusal>()) {
    CHECK(world::refusal_in(status_word(refusal)) == refusal);
  }
}

TEST_CASE("what ISO 7816-4 asks of a card, none of which disturbs it") {
  const auto [command, status] = GENERATE(table<const char*, const char*>({
      {"00A4040C 08 F04D4F4E44455801", "9000"},
      {"00A40400 08 F04D4F4E44455801 00", "9000"},
      {"00A40404 08 F04D4F4E44455801", "6A86"},
      {"00A40400 07 A0000000031010", "6A82"},
      {"00A4000C 02 3F00", "6A82"},
      {"00CA010000", "6D00"},
      {"A02A0000", "6E00"},
      {"80FE0000", "6D00"},
      {"802A0100", "6A86"},
      {"802A0000 01 00", "6700"},
      {"802A0000 00 0000", "6700"},
      {"802A00", "6700"},
      {"80300000 04 00000000 01", "6C3A"},
  }));
  TestCard card(kNew);
  REQUIRE(card.send(start_to({kBob, kAlice, 1, 0, 0})) == Sw::ok);
  const auto stored = card.storage.slots;
  CHECK(hex(card.card.transmit(from_hex(command)).bytes()) == status);
  CHECK(card.storage.slots == stored);
}

TEST_CASE("a card is issued once, and only within its limits") {
  TestCard card(kNew);
  CHECK(card.card.issue(kScheme, kAlice, 99, kLimits) == Sw::already_issued);
  CHECK(card.card.issue(kScheme, kAlice, 101, kLimits) == Sw::bad_field);
  CHECK(card.card.issue(kScheme, kAlice, 1, {1, 1, 9}) == Sw::bad_field);
  CHECK(card.purse().balance == 10);
}

}  // namespace
}  // namespace mondex::test
