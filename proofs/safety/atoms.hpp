// The simple facts from which an invariant is built. None of them is claimed to
// be true: each is a question that can be asked of a payment, a purse, a
// record, a clear or two payments, in either domain. Most follow from the types
// of the protocol's fields.
#pragma once

#include "proofs/safety/clauses.hpp"
#include "proofs/safety/vocabulary.hpp"
#include "proofs/symbolic/paths.hpp"
#include "spec/properties/every_invariant.hpp"
#include "spec/properties/recovery.hpp"
#include "world/text/names.hpp"

namespace mondex::proofs {

/// Each function calls `add(truth, words...)` for the atoms of one family,
/// always in the same order. A word may be a function that makes it, so that
/// nothing is written out unless it is wanted.
template <class View, class D = spec::DomainOf<View>>
class Atoms {
 public:
  Atoms(const spec::Protocol<D>& protocol, const Vocabulary& vocabulary,
        const View& world)
      : protocol_(protocol), words_(vocabulary), world_(world) {}

  /// Calls `visit(family, applies, ask)` for each point, where `ask(add)` goes
  /// through the atoms there.
  void for_each_point(const spec::Points<D>& at, auto&& visit) const {
    const Truth always = true;
    for (const Payment<D>& p : at.payments) {
      visit(Family::payment, always, [&](auto&& add) { of_payment(p, add); });
    }
    for (const spec::Name<D>& n : at.names) {
      visit(Family::purse, world_.authentic(n),
            [&](auto&& add) { of_purse(world_.purse(n), add); });
    }
    for (const auto& record : at.records) {
      visit(Family::record, always,
            [&](auto&& add) { of_record(record.first, record.second, add); });
    }
    for (const spec::Clear<D>& c : at.clears) {
      visit(Family::clear, always, [&](auto&& add) { of_clear(c, add); });
    }
    if (!words_.pairs) return;
    for (const spec::TwoPayments<D>& two : at.pairs) {
      visit(Family::pair, always, [&](auto&& add) { of_pair(two, add); });
    }
  }

 private:
  using Truth = spec::Bool<D>;
  using Card = spec::ModelPurse<D>;
  using Type = spec::Type;
  static constexpr std::array kParties = {spec::Party::payer,
                                          spec::Party::payee};

  void of_payment(const Payment<D>& p, auto&& add) const {
    traces_of(p, "its ", "it", add);
    for (const spec::Party party : kParties) against_party(party, p, add);
    if (protocol_.table.with_thief) of_theft(p, add);
    if (words_.has_our_log()) {
      const auto in = spec::standing(spec::AsIntermediate(world_), p);
      add(in.debited(), "it is debited");
      add(in.awaited(), "it is awaited");
      add(spec::repaid(world_, p), "it has been repaid");
      add(any(world_.open(p), spec::repaid(world_, p), p.value == 0),
          "it is accounted for");
    }
    add(any(world_.open(p), p.value == 0), "it is open or of no value");
    add(p.value == 0, "its value is 0");
    add(p.payer == p.payee, "its payer is its payee");
    add(world_.asked(p), "its payer was asked for it");
    for (const auto& hint : protocol_.hints.of_payments)
      add(spec::holds(hint, world_, p), hint.name);
    for (const Condition& each : words_.conditions.of_payments) {
      const auto& n = name_of(each.party, p);
      const Truth applies =
          any(!each.comparison.reads_the_purse(), world_.authentic(n));
      add(all(applies, each.comparison.holds(p, world_.purse(n))),
          [&] { return each.payment_words(); });
    }
  }

  void of_theft(const Payment<D>& p, auto&& add) const {
    for (const spec::Party party : kParties) {
      add(spec::is_stolen(world_, name_of(party, p)), "its ",
          world::word(party), " is stolen");
    }
  }

  /// Where a payment is to be found: in the ether, the ledger or its purses.
  void traces_of(const Payment<D>& p, const char* its, const char* it,
                 auto&& add) const {
    for (const auto& [kind, word, sender] : protocol_.table.kinds) {
      if (kind == Kind::result) continue;
      add(world_.sent(Message<D>{.kind = kind, .payment = p}), its, word,
          " was sent");
    }
    add(world_.open(p), it, " is open");
    for (const spec::Party party : kParties) {
      const auto& n = name_of(party, p);
      const Card& purse = world_.purse(n);
      const std::string_view who = world::word(party);
      const auto fact = [&](const Truth& truth, const auto&... words) {
        add(all(world_.authentic(n), truth), its, who, words...);
      };
      for (const Noun& set : words_[Type::set]) {
        if (set.field.is_ours())
          add(spec::logged(world_, n, p), its, who, " has logged it");
        else
          fact(purse.has(set.field, p), "'s ", set.word, " has it");
      }
      for (const Noun& held : words_[Type::payment]) {
        const Truth holds = purse.has(held.field, p);
        if (!held.field.is_ours() || protocol_.table.from_nothing)
          fact(holds, "'s ", held.word, " is it");
        for (const Mode& mode : words_.modes) {
          if (held.field.is_ours() && mode.field.is_ours())
            fact(all(holds, mode.holds(purse)), " holds it in ", mode.word);
          else
            fact(all(holds, mode.holds(purse)), "'s ", held.word,
                 " is it while ", mode.sentence);
        }
      }
    }
  }

  /// Compares a payment with the like fields of one of its purses.
  void against_party(spec::Party party, const Payment<D>& p, auto&& add) const {
    const auto& n = name_of(party, p);
    const Card& purse = world_.purse(n);
    const std::string_view who = world::word(party);
    const auto fact = [&](const Truth& truth, const auto&... words) {
      add(all(world_.authentic(n), truth), "its ", who, words...);
    };
    using spec::to_word;
    const auto number = to_word(seq_of(party, p));
    fact(true, " is authentic");
    for (const auto& [field, word] : words_[Type::number]) {
      if (field.is_ours())
        fact(number < purse.word_in(field), " has passed its number");
      else
        fact(number < purse.word_in(field), "'s ", word,
             " has passed its number");
      if (field.is_ours() && !words_.rich) continue;
      fact(number <= purse.word_in(field), "'s ", word,
           " has reached its number");
      if (field.is_ours() || !words_.rich) continue;
      const auto others = to_word(seq_of(other(party), p));
      fact(others < purse.word_in(field), "'s ", word,
           " has passed the other's number");
      fact(others <= purse.word_in(field), "'s ", word,
           " has reached the other's number");
    }
    for (const Mode& mode : words_.modes) {
      if (!mode.field.is_ours())
        fact(mode.holds(purse), " is such that ", mode.sentence);
    }
    if (!words_.rich) return;
    for (const auto& [field, word] : words_[Type::name]) {
      fact(purse.word_in(field) == name_of(other(party), p), "'s ", word,
           " is the other party");
    }
    for (const auto& [field, word] : words_[Type::value]) {
      if (field.is_ours()) continue;
      fact(p.value == purse.word_in(field), "'s ", word, " is its value");
      fact(p.value <= purse.word_in(field), "'s ", word,
           " is at least its value");
    }
    for (const auto& [field, word] : words_[Type::payment]) {
      const auto held = to_word(seq_of(party, purse.payment_in(field)));
      fact(number < held, "'s ", word, " has a later number");
      fact(number == held, "'s ", word, " has its number");
    }
    if (!words_.has_our_log()) return;
    fact(spec::idle(purse), " is idle");
    fact(spec::in_log(world_, n, p), " has it in its log");
  }

  /// The purse must be authentic.
  void of_purse(const Card& purse, auto&& add) const {
    const Limits<D>& limits = purse.limits;
    for (const Mode& mode : words_.modes) add(mode.holds(purse), mode.sentence);
    for (const auto& [field, word] : words_.unused) {
      add(field.is_word()           ? purse.word_in(field) == 0
          : field.type == Type::set ? purse.log.size == 0
                                    : purse.payment == Payment<D>{},
          "its ", word, " is blank");
    }
    for (const Noun& held : words_[Type::payment]) of_held(purse, held, add);
    add(purse.balance <= limits.max_balance,
        "its balance is within max-balance");
    for (const auto& [field, word] : words_[Type::number]) {
      using spec::to_word;
      add(purse.word_in(field) <= to_word(limits.max_seq), "its ", word,
          " is within max-seq");
      if (words_.rich)
        add(purse.word_in(field) < to_word(limits.max_seq), "its ", word,
            " is below max-seq");
    }
    for (const Type type : {Type::value, Type::number, Type::name})
      compare_fields(purse, type, add);
    if (words_.has_our_log()) {
      add(purse.log.size < limits.log_capacity, "it has a free log slot");
      add(purse.log.size <= limits.log_capacity,
          "its log is within log-capacity");
    }
    for (const auto& hint : protocol_.hints.of_purses)
      add(spec::holds(hint, world_, purse), hint.name);
    for (const Condition& each : words_.conditions.of_purses) {
      if (each.comparison.reads_the_payment()) continue;
      add(each.comparison.holds({}, purse), [&] { return each.purse_words(); });
    }
    if (!words_.rich || !words_.has_our_log()) return;
    add(purse.log.size == 0, "its log is empty");
    add(purse.log.size < kLogSlots, "its log has fewer than 8 records");
    add(limits.log_capacity == 0, "its log-capacity is 0");
  }

  /// Compares a purse with the payment in one of its fields.
  void of_held(const Card& purse, const Noun& held, auto&& add) const {
    using spec::to_word;
    using spec::wide;
    const Payment<D> p = purse.payment_in(held.field);
    for (const spec::Party party : kParties) {
      add(name_of(party, p) == purse.name, "it is its ", held.word, "'s ",
          world::word(party));
      for (const auto& [field, word] : words_[Type::number]) {
        add(to_word(seq_of(party, p)) < purse.word_in(field), "its ", word,
            " has passed its ", held.word, "'s ", world::word(party),
            "'s number");
      }
    }
    add(p.payer == p.payee, "its ", held.word, "'s payer is the payee");
    add(world_.asked(p), "its ", held.word, " was asked for");
    for (const auto& [field, word] : words_[Type::value]) {
      if (!field.is_ours() && !words_.rich) continue;
      add(p.value <= purse.word_in(field), "its ", word, " covers its ",
          held.word);
    }
    add(spec::has_room_for(p, purse), "it has room for its ", held.word);
    for (const Condition& each : words_.conditions.of_purses) {
      if (!each.comparison.reads_the_payment()) continue;
      add(each.comparison.holds(p, purse),
          [&] { return each.purse_words(held.word); });
    }
    if (held.field.is_ours() && !words_.rich) return;
    add(p == Payment<D>{}, "its ", held.word, " is blank");
    add(p.value == 0, "its ", held.word, "'s value is 0");
    add(wide(purse.balance) + wide(p.value) <=
            wide(typename D::Value(UINT64_MAX)),
        "its balance and its ", held.word, " fit in a word");
  }

  /// Compares each of a protocol's own fields with the others of its type.
  void compare_fields(const Card& purse, Type type, auto&& add) const {
    for (const Noun& a : words_[type]) {
      const auto mine = purse.word_in(a.field);
      for (const Noun& b : words_[type]) {
        if (&a != &b &&
            (words_.rich || (!a.field.is_ours() && !b.field.is_ours())))
          add(mine <= purse.word_in(b.field), "its ", a.word, " <= its ",
              b.word);
      }
      if (a.field.is_ours()) continue;
      add(mine == 0, "its ", a.word, " is 0");
      if (type == Type::value && words_.rich) {
        using spec::wide;
        add(wide(mine) + wide(purse.balance) <= wide(purse.limits.max_balance),
            "it has room for its ", a.word);
      }
      if (type != Type::name) continue;
      add(mine == purse.name, "it is its own ", a.word);
      for (const Noun& b : words_[Type::value]) {
        add(world_.asked({purse.name, mine, purse.word_in(b.field)}),
            "it was asked to pay its ", b.word, " to its ", a.word);
      }
    }
  }

  void of_record(const spec::Name<D>& n, const Payment<D>& p,
                 auto&& add) const {
    const Truth authentic = world_.authentic(n);
    add(authentic, "the name is authentic");
    if (protocol_.table.with_thief)
      add(spec::is_stolen(world_, n), "the name is stolen");
    for (const auto& [field, word] : words_[Type::set]) {
      add(all(authentic, field.is_ours() ? spec::in_log(world_, n, p)
                                         : world_.purse(n).has(field, p)),
          "the payment is in its ", word);
    }
    if (words_.has_our_log() && (words_.rich || protocol_.table.changed)) {
      add(all(authentic, is_twice_in(world_.purse(n).log, p)),
          "the payment is twice in its log");
    }
    if (!protocol_.table.from_nothing) {
      add(world_.archived(n, p), "the payment is in its archive");
      add(world_.sent(spec::result(n, p)),
          "its result for the payment was sent");
    }
    for (const spec::Party party : kParties)
      add(name_of(party, p) == n, "it is the payment's ", world::word(party));
  }

  static Truth is_twice_in(const Log<D>& log, const Payment<D>& p) {
    Truth once = false;
    Truth twice = false;
    for (std::uint32_t i = 0; i < kLogSlots; ++i) {
      const Truth here = all(log.size > i, log.records.items[i] == p);
      twice = any(twice, all(once, here));
      once = any(once, here);
    }
    return twice;
  }

  void of_clear(const spec::Clear<D>& c, auto&& add) const {
    add(world_.sent(c), "it was sent");
    add(spec::every_record(
            c.code,
            [&](const Payment<D>& p) { return world_.archived(c.name, p); }),
        "all its records are archived");
  }

  void of_pair(const spec::TwoPayments<D>& two, auto&& add) const {
    const auto& [a, b] = two;
    traces_of(a, "the first's ", "the first", add);
    traces_of(b, "the second's ", "the second", add);
    add(a == b, "they are one payment");
    for (const spec::Party party : kParties) {
      const Truth shared = name_of(party, a) == name_of(party, b);
      const std::string_view who = world::word(party);
      add(all(shared, seq_of(party, a) == seq_of(party, b)), "they have one ",
          who, " and one number of its");
      add(all(shared, seq_of(party, a) < seq_of(party, b)), "their one ", who,
          " numbered the first earlier");
      add(shared, "they have one ", who);
    }
    for (const auto& hint : protocol_.hints.of_pairs)
      add(spec::holds(hint, world_, two), hint.name);
  }

  const spec::Protocol<D>& protocol_;
  const Vocabulary& words_;
  const View& world_;
};

}  // namespace mondex::proofs
