// Steps drawn blindly are nearly all refused. So this terminal has tactics:
// each looks at the purses and at what it has overheard, and plays a few steps.
// Any step may be left out, and tactics stop half-way, so that payments
// overlap.
#include "props/fuzz/attacker.hpp"

#include <rapidcheck/Shrinkable.h>

#include "props/fuzz/setting.hpp"
#include "props/fuzz/shrink.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/recovery.hpp"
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
        world_(world::initial_world(run_)) {
    for (const auto& [n, label] : run_.labels.by_name())
      (world_.authentic(n) ? names_.emplace_back() : stranger_) = n;
    // The first few meet most often, and the rare names are seldom the least.
    for (std::size_t i = 0; !rare_.names.empty() && i < names_.size(); ++i)
      std::swap(names_[i], names_[dice_.up_to(i)]);
  }

  world::Scenario attack(std::size_t steps) && {
    using T = Attacker;
    run_.lines.reserve(steps + 32);
    if (!rare_.counters.empty()) wind_counters();
    while (run_.lines.size() < steps) {
      if (table_.changed && dice_.one_in(2)) wander();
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

  // Choices.

  /// It favours the first few, so that even a crowd has purses that meet often.
  const spec::ModelPurse<>& any_purse() {
    const std::size_t count = run_.balances.size();
    return world_.purse(names_[dice_.up_to(
        (dice_.one_in(2) ? count : std::min<std::size_t>(count, 3)) - 1)]);
  }

  Name any_name() { return dice_.one_in(8) ? stranger_ : any_purse().name; }

  Value any_value(const Purse<>& payer, const Purse<>& payee) {
    if (!rare_.amounts.empty() && dice_.one_in(2))
      return about_one_of(dice_, rare_.amounts);
    const Value room = payee.limits.max_balance - payee.balance;
    const Value most = std::min(payer.balance, room);
    if (dice_.one_in(8)) return dice_.one_of({payer.balance + 1, room + 1});
    return dice_.edgy(most);
  }

  Payment<> new_payment() {
    const spec::ModelPurse<>& payer = any_purse();
    const spec::ModelPurse<>& payee = any_purse();
    return {payer.name, payee.name, any_value(payer, payee), counter_of(payer),
            counter_of(payee)};
  }

  /// A protocol may count in a field of its own.
  Seq counter_of(const spec::ModelPurse<>& purse) {
    if (!table_.stands_alone || dice_.one_in(3)) return purse.next_seq;
    return static_cast<Seq>(some_field(spec::Type::number, purse));
  }

  /// What the purse has in one of its fields of this type, or 0.
  std::uint64_t some_field(spec::Type type, const spec::ModelPurse<>& purse) {
    std::vector<std::uint64_t> words;
    for (const spec::FieldRow& field : table_.fields) {
      if (field.type == type) words.push_back(purse.word_in(field));
    }
    return words.empty() ? 0 : dice_.any_of(words);
  }

  /// A name, a value or a number for an argument of the purse n.
  std::uint64_t any_word(spec::Type type, Name n) {
    if (type == spec::Type::name) {
      return dice_.one_in(4)       ? any_name()
             : subject_.payer == n ? subject_.payee
                                   : subject_.payer;
    }
    if (dice_.one_in(3)) return some_field(type, world_.purse(n));
    if (type == spec::Type::value && dice_.one_in(2)) return subject_.value;
    if (type == spec::Type::value && !rare_.amounts.empty())
      return about_one_of(dice_, rare_.amounts);
    if (type == spec::Type::number && !rare_.counters.empty() &&
        dice_.one_in(2))
      return about_one_of(dice_, rare_.counters);
    return dice_.one_in(8) ? dice_.edgy(spec::most_of(type)) : dice_.up_to(3U);
  }

  /// They are mostly those that an honest terminal would give.
  spec::Words<Native> any_arguments(const spec::Operation& row, Name n) {
    using spec::Type;
    spec::Words<Native> words =
        spec::arguments_about(table_, row, subject_, world_.purse(n));
    for (const spec::FieldRow& field : row.arguments) {
      if (!field.is_word() ||
          (spec::source_of(table_, field) != nullptr && !dice_.one_in(4)))
        continue;
      words[field.place] = field.type == Type::flag ? dice_.up_to(1U)
                           : field.type == Type::choice
                               ? dice_.up_to(field.choices.size() - 1)
                               : any_word(field.type, n);
    }
    return words;
  }

  void deliver(const spec::Clear<>& clear, Name to) {
    if (const auto step = table_.delivery(clear, to)) play(*step);
  }

  void deliver(const Message<>& message, Name to) {
    const std::vector<spec::Step<>> steps = table_.deliveries(message, to);
    subject_ = message.payment;
    if (!steps.empty())
      play(steps.size() == 1 ? steps.front() : dice_.any_of(steps));
  }

  /// Returns what the actor sent.
  Message<> play(spec::Step<> step) {
    if (dice_.one_in(20) || !table_.has(step.op)) return {};
    if (step.arguments.empty())
      step.arguments = any_arguments(table_[step.op], step.actor);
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
  std::vector<Name> names_;
  Name stranger_ = 0;
  Payment<> subject_;  ///< The arguments of the next step are about it.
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
