// The conformance tests of the key layer's own commands and refusals.
#include <fmt/format.h>

#include <numeric>

#include "props/conformance/script.hpp"
#include "tools/conformance/keyed_suite.hpp"
#include "world/card/apdus.hpp"
#include "world/terminal/introduction.hpp"

namespace mondex::conformance {
namespace {

using card::Signed;
using props::kOther;
using spec::Op;
using LayerIns = keys::Ins;

constexpr Native::Name kCard = props::kTestCard.name;
constexpr Native::Name kThird = 3;

Signed with_byte_changed(Signed bytes, std::size_t at) {
  bytes.at(at) ^= 1U;
  return bytes;
}

/// A script for the usual test card, with the layer's commands.
class LayerScript {
 public:
  LayerScript(std::string name, const card::SchemeKeys& scheme)
      : scheme_(scheme),
        mac_(scheme.of(kCard)),
        script_(std::move(name), props::kTestCard, mac_) {}

  props::ConformanceTest run(void (LayerScript::*test)()) && {
    (this->*test)();
    script_.enquire();
    return std::move(script_).finish();
  }

  void certificates() {
    const Signed own = scheme_.certificate(kCard, kTestExpiry);
    expect("its certificate", world::layer_command(LayerIns::certificate),
           Sw::ok, own);
    give(list(1, {}));
    offer("its own certificate", own, status_word(Refusal::own_name));
    const Signed good = scheme_.certificate(kOther, kTestExpiry);
    for (std::size_t at = 0; at < good.size(); ++at) {
      offer(fmt::format("a certificate with byte {} changed", at),
            with_byte_changed(good, at), Sw::bad_mac);
    }
    offer("another version", signed_afresh(good, 0), Sw::bad_field);
    offer("another kind", signed_afresh(good, 1), Sw::bad_mac);
    offer("another scheme", signed_afresh(good, 9), Sw::bad_field);
    offer("a short certificate", Bytes(good).subspan(1), Sw::wrong_length);
    refuse_starts(Sw::not_met);
  }

  void strangers() {
    give(list(1, {}));
    refuse_starts(Sw::not_met);
    for (const Op start : {Op::start_from, Op::start_to}) {
      meet(kThird);
      refuse_starts(Sw::not_met);
      meet(kOther);
      script_.play(start_with(start));
      for (const Op op : messages_after(start)) deliver_after_strangers(op);
    }
  }

  void what_a_thief_forges() {
    give(list(1, {}));
    meet(kOther);
    script_.play(start_with(Op::start_to));
    const keys::Key of_thief = scheme_.key_between(kCard, kThird);
    for (const keys::Key& key :
         {of_thief, scheme_.own_key(kCard), scheme_.secret()})
      forge(about_payment(Op::val), key, Sw::bad_mac);
    meet(kThird);
    forge(about_payment(Op::val), of_thief, Sw::not_met);
    script_.play({Op::abort, kCard});
    for (const keys::Key& key :
         {of_thief, scheme_.own_key(kThird), scheme_.secret()}) {
      forge({.op = Op::increase, .number = 1}, key, Sw::bad_mac);
      forge({.op = Op::clear, .clear = {kCard, script_.purse().log}}, key,
            Sw::bad_mac);
    }
  }

  void blocked_and_expired() {
    meet(kOther);
    refuse_starts(Sw::no_list);
    give(list(1, {kThird, kOther}));
    refuse_starts(Sw::peer_blocked);
    script_.cut_power();
    meet(kOther);
    refuse_starts(Sw::peer_blocked);
    give(list(2, {kOther ^ 1U, kOther ^ (1ULL << 63U)}));
    meet(kOther, kTestDay - 1);
    refuse_starts(Sw::peer_expired);
    meet(kOther, kTestDay);
    script_.play(start_with(Op::start_from));
    give(scheme_.block_list(3, kTestDay + 1, {}));
    refuse_starts(Sw::peer_expired);
  }

  void blocked_in_mid_payment() {
    std::uint32_t number = 0;
    for (const Op start : {Op::start_from, Op::start_to}) {
      give(list(++number, {}));
      meet(kOther);
      script_.play(start_with(start));
      give(list(++number, {kOther}));
      for (const Op op : messages_after(start)) {
        script_.cut_power();
        meet(kOther);
        script_.play(about_payment(op));
      }
    }
  }

  void long_lists() {
    expect("no list yet", world::layer_command(LayerIns::give_list),
           Sw::no_list);
    std::vector<Native::Name> names(keys::kMaxBlocked);
    std::iota(names.begin(), names.end(), kOther + 1 - names.size());
    const Signed full = list(0x01000000, names);
    give(full);
    script_.cut_power();
    meet(kOther);
    refuse_starts(Sw::peer_blocked);
    read(full);
    names.pop_back();
    const Signed next = list(0x01000001, names);
    take("a first part", next, 0, Sw::ok);
    take("a part out of its turn", next, 2, Sw::wrong_parameters);
    script_.cut_power();
    take("a part after a power cut", next, 1, Sw::wrong_parameters);
    read(full);
  }

  void wrong_lists() {
    const Signed held = list(0x100, {kOther});
    give(held);
    take("the same list", held, 0, Sw::old_list);
    take("an older list", list(0xFF, {}), 0, Sw::old_list);
    const Signed next = list(0x80000000, {kThird});
    for (std::size_t at = 0; at < next.size(); ++at) {
      const bool is_count =
          at + 2 >= keys::kListHeaderSize && at < keys::kListHeaderSize;
      if (is_count) continue;
      take(fmt::format("a list with byte {} changed", at),
           with_byte_changed(next, at), 0, Sw::bad_mac);
    }
    take("another scheme's list", signed_afresh(next, 9), 0, Sw::bad_field);
    take("too long a list", signed_afresh(next, 18), 0, Sw::bad_field);
    take("a list that is cut short", Bytes(next).first(next.size() - 1), 0,
         Sw::wrong_length);
    meet(kOther);
    refuse_starts(Sw::peer_blocked);
    read(held);
  }

  void proofs() {
    give(list(1, {}));
    meet(kOther);
    prove(0);
    script_.play(start_with(Op::start_to));
    prove(1);
    script_.play(about_payment(Op::val));
    prove(0xFF);
    expect("no challenge", world::layer_command(LayerIns::prove),
           Sw::wrong_length);
  }

 private:
  void expect(const std::string& what, const keys::LongApdu& command, Sw status,
              Bytes data = {}) {
    script_.add(props::Probe::of("# " + what, command.bytes(), data, status));
  }

  [[nodiscard]] Signed list(std::uint32_t number,
                            const std::vector<Native::Name>& names) const {
    return scheme_.block_list(number, kTestDay, names);
  }

  /// The issuer's signature, on what has one byte changed.
  [[nodiscard]] Signed signed_afresh(const Signed& bytes,
                                     std::size_t at) const {
    return scheme_.sign(Bytes(with_byte_changed(bytes, at))
                            .first(bytes.size() - keys::kSignatureSize));
  }

  void offer(const std::string& what, Bytes certificate, Sw status) {
    expect("meet: " + what, world::layer_command(LayerIns::meet, certificate),
           status);
  }

  void meet(Native::Name other, keys::Date expiry = kTestExpiry) {
    offer(fmt::format("card {:X}, good until day {}", other, expiry),
          scheme_.certificate(other, expiry), Sw::ok);
  }

  void take(const std::string& what, Bytes list, std::size_t index, Sw status) {
    expect(what,
           world::layer_command(LayerIns::take_list, keys::part_of(list, index),
                                index),
           status);
  }

  void give(Bytes list) {
    for (std::size_t i = 0; i * keys::kPartSize < list.size(); ++i)
      take(fmt::format("part {} of a newer list", i), list, i, Sw::ok);
  }

  void read(Bytes list) {
    for (std::size_t i = 0; i * keys::kPartSize < list.size() + keys::kPartSize;
         ++i) {
      const Bytes part = keys::part_of(list, i);
      expect(fmt::format("part {} of its list", i),
             world::layer_command(LayerIns::give_list, {}, i),
             part.empty() ? Sw::wrong_parameters : Sw::ok, part);
    }
  }

  void prove(std::uint8_t mark) {
    std::array<std::uint8_t, keys::kChallengeSize> challenge{};
    std::iota(challenge.begin(), challenge.end(), mark);
    const Apdu answer =
        world::enquiry_for(props::kTestScheme, script_.purse(), mark);
    keys::LongApdu data;
    data.put(Response(answer.bytes()).data);
    data.put(keys::proof_of(data.bytes(), challenge, mac_));
    expect("prove its summary",
           world::layer_command(LayerIns::prove, challenge, mark), Sw::ok,
           data.bytes());
  }

  static spec::Step<> start_with(Op op) {
    return {op, kCard, {kOther, 1, props::kOtherSeq}};
  }

  static std::vector<Op> messages_after(Op start) {
    if (start == Op::start_to) return {Op::resend, Op::val};
    return {Op::req, Op::resend, Op::ack};
  }

  [[nodiscard]] spec::Step<> about_payment(Op op) const {
    return {.op = op, .actor = kCard, .payment = script_.purse().payment};
  }

  void refuse_starts(Sw status) {
    for (const Op op : {Op::start_from, Op::start_to})
      script_.expect_status("a start", script_.command_for(start_with(op)),
                            status);
    script_.enquire();
  }

  /// A card forgets its peer at a power cut, at a SELECT, and for another.
  void deliver_after_strangers(Op op) {
    const auto refuse = [&] {
      script_.expect_status(
          "the next step, before the card has met its other party",
          script_.command_for(about_payment(op)), Sw::not_met);
      meet(kOther);
    };
    script_.cut_power();
    refuse();
    script_.select();
    refuse();
    meet(kThird);
    refuse();
    script_.play(about_payment(op));
  }

  void forge(const spec::Step<>& step, const keys::Key& key, Sw status) {
    script_.expect_status(
        "a message under the wrong key",
        world::command_for(step, script_.purse(), card::Key(key)), status);
  }

  const card::SchemeKeys& scheme_;
  card::CardMac mac_;
  props::Script script_;
};

}  // namespace

std::vector<props::ConformanceTest> layer_tests(
    const card::SchemeKeys& scheme) {
  using S = LayerScript;
  std::vector<props::ConformanceTest> tests;
  for (const auto& [name, test] :
       {std::pair{"certificates", &S::certificates},
        {"cards that it has not met", &S::strangers},
        {"what a thief can forge", &S::what_a_thief_forges},
        {"blocked and expired cards", &S::blocked_and_expired},
        {"a card that is blocked in mid-payment", &S::blocked_in_mid_payment},
        {"long block lists", &S::long_lists},
        {"wrong block lists", &S::wrong_lists},
        {"proofs of its summary", &S::proofs}}) {
    tests.push_back(LayerScript(name, scheme).run(test));
  }
  return tests;
}

}  // namespace mondex::conformance
