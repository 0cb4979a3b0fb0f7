// Steps drawn blindly are nearly all refused. So this terminal has tactics:
// each looks at the purses and at what it has overheard, and plays a few steps.
// Any step may be left out, and tactics stop half-way, so that payments
// overlap.
#include "props/fuzz/attacker.hpp"

#include <rapidcheck/Shrinkable.h>

#include "props/fuzz/setting.hpp"
#include "props/fuzz/shrink.hpp"
#include "spec/machines/concrete.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::props {
namespace {

using spec::Op;
using spec::Party;
using spec::Takes;
using Name = Native::Name;
using Seq = Native::Seq;
using Value = Native::Value;

class Attacker {
 public:
  Attacker(const spec::Protocol<>& protocol, const rc::Random& random,
           std::uint32_t purses,
           const std::vector<world::RareNumbers>& rare_numbers)
      : protocol_(protocol),
        table_(protocol.table),
        dice_(random),
        rare_(rare_numbers.empty() || dice_.one_in(4)
                  ? world::RareNumbers{}
                  : dice_.any_of(rare_numbers)),
        run_(any_setting(dice_, purses, table_, rare_)),
        world_(world::initial_world(run_)) {}

  world::Scenario attack(std::size_t steps) && {
    using T = Attacker;
    run_.lines.reserve(steps + 32);
    if (!rare_.counters.empty()) wind_counters();
    while (run_.lines.size() < steps) {
      (this->*dice_.one_of({&T::pay, &T::pay, &T::pay, &T::pay, &T::carry_on,
                            &T::carry_on, &T::replay, &T::replay, &T::mimic,
                            &T::mimic, &T::invent, &T::invent, &T::interrupt,
                            &T::lose, &T::increase, &T::collect, &T::collect,
                            &T::forge, &T::flood}))();
    }
    run_.lines.resize(steps);
    return std::move(run_);
  }

 private:
  // Tactics.

  /// Takes the counters of the purses that meet most often to the rare numbers,
  /// or to just before them.
  void wind_counters() {
    for (Name n = 1; n <= std::min<Name>(3, run_.balances.size()); ++n) {
      const Seq rare = dice_.any_of(rare_.counters);
      const Seq before = std::min(rare, dice_.one_of<Seq>({0, 0, 0, 1, 2}));
      if (dice_.one_in(4)) continue;
      play({.op = Op::increase, .actor = n, .number = rare - before});
    }
  }

  /// A variant's start may give the payment another number than the purse's
  /// next one, and each party must be told the other's.
  void foresee_numbers(Payment<>& p) {
    for (const spec::HonestStep& honest : table_.honest_payment) {
      if (table_[honest.op].takes != Takes::start) continue;
      const spec::Step<> step = table_.step_for(honest, p);
      const auto effect = spec::perform(protocol_, world_, step);
      if (!effect.accepted()) continue;
      (honest.party == Party::payer ? p.payer_seq : p.payee_seq) =
          spec::seq_of(honest.party, effect.purse.payment);
    }
  }

  /// The steps of an honest payment, or the first few of them.
  void pay() {
    const Purse<>& payer = any_purse();
    const Purse<>& payee = any_purse();
    Payment<> p{payer.name, payee.name, any_value(payer, payee), payer.next_seq,
                payee.next_seq};
    if (dice_.one_in(3)) foresee_numbers(p);
    const auto honest = table_.honest_payment;
    const std::size_t all = honest.size();
    const std::size_t count = std::min(all, 2 + dice_.up_to(all - 1));
    // If the second step needs no message from the first, either can be first.
    const bool swapped = count >= 2 &&
                         table_[honest[1].op].takes == Takes::start &&
                         dice_.one_in(2);
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t at = swapped && i < 2 ? 1 - i : i;
      const Message<> sent = play(table_.step_for(honest[at], p));
      if (!spec::is_blank(sent)) p = sent.payment;
    }
  }

  /// Delivers the furthest message of a payment that is under way.
  void carry_on() {
    const Purse<>& purse = any_purse();
    const Payment<> p = purse.payment;
    if (spec::idle(purse) || dice_.one_in(3)) play({Op::resend, purse.name});
    if (spec::idle(purse)) return;
    const auto honest = table_.honest_payment;
    for (std::size_t i = honest.size(); i-- > 0;) {
      const spec::Step<> step = table_.step_for(honest[i], p);
      if (!world_.sent(table_.message_needed(step))) continue;
      play(step);
      return;
    }
  }

  void replay() {
    if (!clears_.empty() && dice_.one_in(3)) {
      const spec::Clear<> clear = dice_.recent(clears_);
      deliver(clear, dice_.one_in(4) ? any_name() : clear.name);
    } else if (!heard_.empty()) {
      const Message<> m = dice_.recent(heard_);
      const spec::MessageKind* kind = table_.find(m.kind);
      deliver(m, kind == nullptr || dice_.one_in(3)
                     ? any_name()
                     : name_of(other(kind->sender), m.payment));
    }
  }

  /// Plays one party's side of an old payment again, to that party or another,
  /// with a counter as like the old one as it can get.
  void mimic() {
    if (heard_.empty()) return;
    const Payment<> p = dice_.recent(heard_).payment;
    const Party party = dice_.one_in(3) ? Party::payer : Party::payee;
    const Name n = dice_.one_in(2) ? any_name() : name_of(party, p);
    const Seq next = world_.purse(n).next_seq;
    const Seq old = spec::seq_of(party, p);
    if (next < old && old - next < 100) {
      play({.op = Op::increase, .actor = n, .number = old - next});
    }
    for (const spec::HonestStep& honest : table_.honest_payment) {
      if (honest.party != party) continue;
      spec::Step<> step = table_.step_for(honest, p);
      step.actor = n;
      play(step);
    }
  }

  /// Any operation of the table, so that one for which there is no tactic is
  /// played too.
  void invent() {
    const spec::Operation& row = dice_.any_of(table_.operations);
    spec::Step<> step{row.op, any_name()};
    switch (row.takes) {
      case Takes::nothing: break;
      case Takes::start:
        step.start = {any_name(), dice_.edgy<Value>(UINT64_MAX),
                      dice_.edgy<Seq>(UINT32_MAX)};
        break;
      case Takes::amount:
      case Takes::index:
        step.number = rare_.counters.empty() || dice_.one_in(3)
                          ? dice_.up_to(kLogSlots) / 2
                          : about_one_of(dice_, rare_.counters);
        break;
      case Takes::payment:
      case Takes::clear: return replay();
      case Takes::records: return collect();
      case Takes::message: return lose();
    }
    play(step);
  }

  /// Each startTo logs the one before. This is seldom played, since a full log
  /// stops a purse for a long time.
  void flood() {
    if (!dice_.one_in(4)) return;
    const spec::Step<> start{Op::start_to, any_purse().name, {any_name()}};
    for (auto left = dice_.up_to(kLogSlots + 2); left > 0; --left) play(start);
  }

  void interrupt() {
    play({Op::abort, any_name()});
    if (!heard_.empty()) play({Op::abort, dice_.recent(heard_).payment.payee});
  }

  void lose() {
    if (!clears_.empty() && dice_.one_in(8)) {
      play({.op = Op::lose, .clear = dice_.recent(clears_)});
    } else if (!heard_.empty()) {
      play({.op = Op::lose, .lost = dice_.recent(heard_)});
    }
  }

  /// It goes near the limit only now and then, since a purse is soon dead
  /// there.
  void increase() {
    const Purse<>& purse = any_purse();
    if (!rare_.counters.empty() && dice_.one_in(4)) {
      play({.op = Op::increase,
            .actor = purse.name,
            .number = about_one_of(dice_, rare_.counters)});
    }
    const Seq room = purse.limits.max_seq - purse.next_seq;
    const Seq amount = dice_.one_in(6) ? room - dice_.up_to(std::min(room, 6U))
                                       : dice_.one_of({0U, 1U, 2U, room + 1});
    play({.op = Op::increase, .actor = purse.name, .number = amount});
  }

  /// The issuer's cycle, on all of a log or the first part of it.
  void collect() {
    const Name n = any_purse().name;
    spec::Clear<> clear{n};
    for (Native::Count i = 0; i < kLogSlots && !dice_.one_in(8); ++i) {
      const Message<> m = play({.op = Op::read, .actor = n, .number = i});
      if (m.kind != Kind::result) break;
      deliver(m, n);
      if (!spec::contains(clear.code, m.payment)) clear.code.append(m.payment);
    }
    if (spec::is_blank(clear)) return;
    play({.op = Op::authorise, .actor = n, .clear = clear});
    deliver(clear, n);
  }

  /// A message with one field changed, or records that the issuer has not seen.
  void forge() {
    if (heard_.empty()) return;
    Message<> m = dice_.recent(heard_);
    spec::Clear<> clear{any_name()};
    clear.code.append(m.payment);
    Payment<>& p = m.payment;
    ++(dice_.one_in(2) ? p.payer_seq : p.payee_seq);
    if (dice_.one_in(2)) clear.code.append(p);
    if (dice_.one_in(2)) return deliver(m, any_name());
    play({.op = Op::authorise, .actor = clear.name, .clear = clear});
  }

  // Choices.

  /// It favours the first few, so that even a crowd has purses that meet often.
  const Purse<>& any_purse() {
    const std::size_t count = run_.balances.size();
    return world_.purse(
        1 +
        dice_.up_to(
            (dice_.one_in(2) ? count : std::min<std::size_t>(count, 3)) - 1));
  }

  Name any_name() {
    return dice_.one_in(8) ? run_.labels.by_name().size() : any_purse().name;
  }

  Value any_value(const Purse<>& payer, const Purse<>& payee) {
    if (!rare_.amounts.empty() && dice_.one_in(2))
      return about_one_of(dice_, rare_.amounts);
    const Value room = payee.limits.max_balance - payee.balance;
    const Value most = std::min(payer.balance, room);
    if (dice_.one_in(8)) return dice_.one_of({payer.balance + 1, room + 1});
    return dice_.edgy(most);
  }

  void deliver(const auto& message, Name to) {
    if (const auto step = table_.delivery(message, to)) play(*step);
  }

  /// Returns what the actor sent.
  Message<> play(const spec::Step<>& step) {
    if (dice_.one_in(20) || !table_.has(step.op)) return {};
    run_.lines.push_back({step});
    const spec::Effect<> effect = spec::perform(protocol_, world_, step);
    world_.apply(step.actor, effect);
    if (!spec::is_blank(effect.sent)) heard_.push_back(effect.sent);
    if (!spec::is_blank(effect.authorised))
      clears_.push_back(effect.authorised);
    return effect.sent;
  }

  const spec::Protocol<>& protocol_;
  const spec::Table& table_;
  Dice dice_;
  world::RareNumbers rare_;
  world::Scenario run_;
  world::World world_;
  std::vector<Message<>> heard_;
  std::vector<spec::Clear<>> clears_;
};

}  // namespace

rc::Gen<world::Scenario> hostile_runs(
    const spec::Protocol<>& protocol, std::uint32_t purses, std::size_t steps,
    const std::vector<world::RareNumbers>& rare_numbers) {
  return [=](const rc::Random& random, int /*size*/) {
    return shrinkable(
        protocol,
        Attacker(protocol, random, purses, rare_numbers).attack(steps));
  };
}

}  // namespace mondex::props
