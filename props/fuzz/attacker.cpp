// Steps drawn blindly are nearly all refused. So this terminal has tactics:
// each looks at the purses and at what it has overheard, and plays a few steps.
// Any step may be left out, and tactics stop half-way, so that payments
// overlap.
#include "props/fuzz/attacker.hpp"

#include <rapidcheck/Random.h>
#include <rapidcheck/Shrinkable.h>
#include <rapidcheck/shrinkable/Create.h>

#include "props/fuzz/shrink.hpp"
#include "world/machine/concrete.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::props {
namespace {

using spec::Op;
using Name = Native::Name;
using Seq = Native::Seq;
using Value = Native::Value;

class Dice {
 public:
  explicit Dice(const rc::Random& random) : random_(random) {}

  /// From 0 to `max`.
  template <class T>
  T up_to(T max) {
    return static_cast<T>(
        __uint128_t{random_.next()} * (__uint128_t{max} + 1) >> 64U);
  }

  bool one_in(unsigned n) { return up_to(n - 1) == 0; }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[up_to(choices.size() - 1)];
  }

  /// From 0 to `max`, and mostly at or near one of the two.
  template <class T>
  T edgy(T max) {
    const T little = std::min(max, up_to<T>(3));
    return one_of<T>({little, little, max - little, max, up_to(max)});
  }

  /// Mostly one of the last few.
  template <class T>
  T recent(const std::vector<T>& list) {
    const std::size_t reach =
        one_in(3) ? list.size() : std::min<std::size_t>(list.size(), 4);
    return list[list.size() - 1 - up_to(reach - 1)];
  }

 private:
  rc::Random random_;
};

world::Scenario any_setting(Dice& dice, std::uint32_t purses) {
  if (purses == 0)
    purses = 2 + dice.up_to(dice.one_of({1U, 3U, kMaxFuzzPurses - 2}));
  world::Scenario run{
      {dice.one_of<Value>(
           {5, 1000, 1ULL << 32U, 1ULL << 63U, UINT64_MAX, UINT64_MAX}),
       dice.one_of<Seq>(
           {1 + dice.up_to(11U), 40, 1000, UINT32_MAX, UINT32_MAX}),
       dice.one_of({1U, 2U, 2U, 1 + dice.up_to(kLogSlots - 1), kLogSlots})},
      world::Labels::stock(purses)};
  run.labels.add(purses + 1, "mallory");
  for (Name n = 1; n <= purses; ++n) {
    const Value max = run.limits.max_balance;
    run.balances[n] =
        dice.one_in(2) ? dice.edgy(max) : std::min<Value>(max / 2, 20);
  }
  return run;
}

class Attacker {
 public:
  Attacker(const Rules<>& rules, const rc::Random& random, std::uint32_t purses)
      : rules_(rules),
        dice_(random),
        run_(any_setting(dice_, purses)),
        world_(world::initial_world(run_)) {}

  world::Scenario attack(std::size_t steps) && {
    using T = Attacker;
    run_.lines.reserve(steps + 32);
    while (run_.lines.size() < steps) {
      (this->*dice_.one_of({&T::pay, &T::pay, &T::pay, &T::pay, &T::carry_on,
                            &T::carry_on, &T::replay, &T::replay, &T::mimic,
                            &T::mimic, &T::invent, &T::interrupt, &T::lose,
                            &T::increase, &T::collect, &T::collect, &T::forge,
                            &T::flood}))();
    }
    run_.lines.resize(steps);
    return std::move(run_);
  }

 private:
  // Tactics.

  void pay() {
    const Purse<>& payer = any_purse();
    const Purse<>& payee = any_purse();
    const Payment<> p{payer.name, payee.name, any_value(payer, payee),
                      payer.next_seq, payee.next_seq};
    std::array<spec::Step<>, 5> steps{
        {{Op::start_from, p.payer, {p.payee, p.value, p.payee_seq}},
         {Op::start_to, p.payee, {p.payer, p.value, p.payer_seq}},
         world::delivery(spec::req(p), p.payer),
         world::delivery(spec::val(p), p.payee),
         world::delivery(spec::ack(p), p.payer)}};
    if (dice_.one_in(2)) std::swap(steps[0], steps[1]);
    for (const auto& step :
         std::span(steps).first(dice_.one_of({2U, 3U, 4U, 5U, 5U}))) {
      play(step);
    }
  }

  void carry_on() {
    const Purse<>& purse = any_purse();
    const Payment<> p = purse.payment;
    if (spec::idle(purse) || dice_.one_in(3)) play({Op::resend, purse.name});
    if (spec::idle(purse)) return;
    const Op op = purse.status == Status::epr   ? Op::req
                  : purse.status == Status::epv ? Op::val
                                                : Op::ack;
    play({.op = op, .actor = purse.name, .payment = p});
  }

  void replay() {
    if (!clears_.empty() && dice_.one_in(3)) {
      const spec::Clear<> clear = dice_.recent(clears_);
      play(world::delivery(clear, dice_.one_in(4) ? any_name() : clear.name));
    } else if (!heard_.empty()) {
      const Message<> m = dice_.recent(heard_);
      const Name party =
          m.kind == Kind::val ? m.payment.payee : m.payment.payer;
      play(world::delivery(m, dice_.one_in(3) ? any_name() : party));
    }
  }

  /// Starts a payment as like an old one as it can, then offers the old
  /// messages.
  void mimic() {
    if (heard_.empty()) return;
    const Payment<> p = dice_.recent(heard_).payment;
    if (dice_.one_in(3)) {
      const Name n = dice_.one_in(3) ? any_name() : p.payer;
      play({Op::start_from, n, {p.payee, p.value, p.payee_seq}});
      play(world::delivery(spec::req(p), n));
      play(world::delivery(spec::ack(p), n));
      return;
    }
    const Name n = dice_.one_in(2) ? any_name() : p.payee;
    const Seq next = world_.purse(n).next_seq;
    if (next < p.payee_seq && p.payee_seq - next < 100) {
      play({.op = Op::increase, .actor = n, .number = p.payee_seq - next});
    }
    play({Op::start_to, n, {p.payer, p.value, p.payer_seq}});
    play(world::delivery(spec::val(p), n));
  }

  void invent() {
    play({dice_.one_of({Op::start_from, Op::start_to}),
          any_name(),
          {any_name(), dice_.edgy<Value>(UINT64_MAX),
           dice_.edgy<Seq>(UINT32_MAX)}});
  }

  /// Each startTo logs the one before. Seldom, since it stops a purse for long.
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

  /// Only now and then to the limit, since the purse is soon dead there.
  void increase() {
    const Purse<>& purse = any_purse();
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
      play(world::delivery(m, n));
      if (!spec::contains(clear.code, m.payment)) clear.code.append(m.payment);
    }
    if (spec::is_blank(clear)) return;
    play({.op = Op::authorise, .actor = n, .clear = clear});
    play(world::delivery(clear, n));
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
    play(dice_.one_in(2)
             ? world::delivery(m, any_name())
             : spec::Step<>{
                   .op = Op::authorise, .actor = clear.name, .clear = clear});
  }

  // Choices.

  /// Mostly the first few, so that even a crowd has purses that meet often.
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
    const Value room = payee.limits.max_balance - payee.balance;
    const Value most = std::min(payer.balance, room);
    if (dice_.one_in(8)) return dice_.one_of({payer.balance + 1, room + 1});
    return dice_.edgy(most);
  }

  /// Returns what the actor sent.
  Message<> play(const spec::Step<>& step) {
    if (dice_.one_in(20)) return {};
    run_.lines.push_back({step});
    const spec::Effect<> effect = world::perform(rules_, world_, step);
    world_.apply(step.actor, effect);
    if (!spec::is_blank(effect.sent)) heard_.push_back(effect.sent);
    if (!spec::is_blank(effect.authorised))
      clears_.push_back(effect.authorised);
    return effect.sent;
  }

  const Rules<>& rules_;
  Dice dice_;
  world::Scenario run_;
  world::World world_;
  std::vector<Message<>> heard_;
  std::vector<spec::Clear<>> clears_;
};

}  // namespace

rc::Gen<world::Scenario> hostile_runs(const Rules<>& rules,
                                      std::uint32_t purses, std::size_t steps) {
  return [&rules, purses, steps](const rc::Random& random, int /*size*/) {
    return rc::shrinkable::shrinkRecur(
        Attacker(rules, random, purses).attack(steps),
        [&rules](const world::Scenario& run) {
          return simpler_runs(rules, run);
        });
  };
}

}  // namespace mondex::props
