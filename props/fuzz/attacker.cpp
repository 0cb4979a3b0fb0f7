// Steps drawn blindly are nearly all refused. So this terminal has tactics:
// each looks at the purses and at what it has overheard, and plays a few steps.
// Any step may be left out, and tactics stop half-way, so that payments
// overlap.
#include "props/fuzz/attacker.hpp"

#include <rapidcheck/Shrinkable.h>

#include "props/fuzz/run_builder.hpp"
#include "props/fuzz/setting.hpp"
#include "props/fuzz/shrink.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/recovery.hpp"

namespace mondex::props {
namespace {

using spec::Op;
using spec::Party;
using spec::Takes;

class Attacker : public RunBuilder {
 public:
  using RunBuilder::RunBuilder;

  world::Scenario attack(std::size_t steps) && {
    using T = Attacker;
    run_.lines.reserve(steps + 32);
    if (!rare_.counters.empty()) wind_counters();
    while (run_.lines.size() < steps) {
      if (table_.changed && dice_.one_in(2)) wander();
      if (!stolen_.empty() && dice_.one_in(2))
        (this->*dice_.one_of({&T::trade, &T::impersonate, &T::testify}))();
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
    for (const Name n :
         std::span(names_).first(std::min<std::size_t>(3, names_.size()))) {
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
      const auto effect =
          spec::perform(protocol_, world_, table_.step_for(honest, p));
      if (!effect.accepted() || table_.from_nothing) continue;
      (honest.party == Party::payer ? p.payer_seq : p.payee_seq) =
          spec::seq_of(honest.party, effect.purse.payment);
    }
  }

  /// The steps of an honest payment, or the first few of them.
  void pay() {
    Payment<> p = new_payment();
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
      subject_ = p;
      const Message<> sent = play(table_.step_for(honest[at], p));
      if (!spec::is_blank(sent)) p = sent.payment;
    }
  }

  /// The other tactics know only our protocol. This one follows a payment
  /// through any operations that are accepted.
  void wander() {
    subject_ = heard_.empty() || dice_.one_in(3) ? new_payment()
                                                 : dice_.recent(heard_).payment;
    for (auto left = 1 + dice_.up_to(5U); left > 0; --left) {
      spec::Step<> step = any_step_about(subject_);
      for (int tries = 12;
           tries > 0 && !spec::perform(protocol_, world_, step).accepted();
           --tries) {
        step = any_step_about(subject_);
      }
      const Message<> sent = play(step);
      if (!spec::is_blank(sent)) subject_ = sent.payment;
    }
  }

  spec::Step<> any_step_about(const Payment<>& p) {
    const spec::Operation& row = dice_.any_of(table_.operations);
    if (!spec::can_recover_by(row)) return any_step_about(p);
    const Party party = dice_.one_of({Party::payer, Party::payee});
    spec::Step<> step = spec::step_about(table_, p, {party, row.op},
                                         world_.purse(name_of(party, p)));
    if (dice_.one_in(10)) step.actor = any_name();
    if (row.takes == Takes::amount && dice_.one_in(2))
      step.number = static_cast<Seq>(any_word(spec::Type::number, step.actor));
    step.arguments = any_arguments(row, step.actor);
    return step;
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
        if (row.consumes == Kind::none) return wander();
        [[fallthrough]];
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

  // The thief's tactics.

  /// The payment with a stolen card in the place of one party.
  Payment<> with_thief_as(Party party, Payment<> p) {
    (party == Party::payer ? p.payer : p.payee) = dice_.any_of(stolen_);
    return p;
  }

  Party any_party() { return dice_.one_of({Party::payer, Party::payee}); }

  /// An honest card's side of a payment with a stolen one, or the first part of
  /// it. What the stolen card would send is forged.
  void trade() {
    const Party thief = any_party();
    Payment<> p = with_thief_as(thief, new_payment());
    for (const spec::HonestStep& honest : table_.honest_payment) {
      if (honest.party == thief) continue;
      subject_ = p;
      const Message<> sent = play(table_.step_for(honest, p));
      if (!spec::is_blank(sent)) p = sent.payment;
      if (dice_.one_in(3)) break;
    }
    if (dice_.one_in(2)) testify_about(p);
  }

  /// Gives a card any message about a payment that is like a recent one, but
  /// has a stolen party.
  void impersonate() {
    if (heard_.empty() || table_.kinds.empty()) return;
    const Payment<> real = dice_.recent(heard_).payment;
    const Party thief = any_party();
    Payment<> p = with_thief_as(thief, real);
    if (dice_.one_in(4)) p.value = any_word(spec::Type::value, real.payer);
    deliver(Message<>{.kind = dice_.any_of(table_.kinds).kind, .payment = p},
            dice_.one_in(8) ? any_name() : name_of(other(thief), real));
  }

  void testify() {
    if (heard_.empty()) return;
    const Payment<> p = dice_.recent(heard_).payment;
    testify_about(dice_.one_in(3) ? with_thief_as(any_party(), p) : p);
  }

  /// Tells the issuer of a payment, as its two parties and as any stolen card.
  void testify_about(const Payment<>& p) {
    subject_ = p;
    for (const spec::Operation& row : table_.operations) {
      if (row.by != spec::Performer::issuer || row.consumes == Kind::none)
        continue;
      for (const Name n : {p.payer, p.payee, dice_.any_of(stolen_)}) {
        const spec::Step<> step{.op = row.op, .actor = n, .payment = p};
        if (spec::check_step(table_, world_, step) == spec::Barrier::none)
          play(step);
      }
    }
  }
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
