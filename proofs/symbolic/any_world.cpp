#include "proofs/symbolic/any_world.hpp"

namespace mondex::proofs {
namespace {

void prefer_short(const Log<Symbolic>& log) {
  prefer(log.size <= 1);
  prefer(log.size <= 0);
}

AnyClear any_clear(const std::string& name) {
  const auto clear = arbitrary<AnyClear>(name);
  bound(clear.code.size.term, kLogSlots);
  prefer_short(clear.code);
  return clear;
}

/// Each word is within the type of the member that it was stored from.
void add_any_words(const spec::FieldRow& field, const std::string& name,
                   std::span<const Term> arguments,
                   spec::Words<Symbolic>& words) {
  spec::for_each_word(field, [&](spec::Type type, std::size_t place) {
    const std::string part =
        field.is_word()
            ? ""
            : "." + std::string(
                        spec::kPaymentFields.at(place - field.place).word);
    words.emplace_back(
        term::symbol(name + part, term::Sort::integer, arguments));
    bound(words.back().term, spec::most_of(type));
  });
}

}  // namespace

void prefer(Bool wanted) {
  Context::current().preferences.push_back(wanted.term);
}

void bound(Term symbol, std::uint64_t max) {
  const Int value(symbol);
  Context::current().typing.push_back(all(value >= 0, value <= max).term);
  prefer(value <= 9);
}

Bool AnyWorld::authentic(const Name& n) {
  return arbitrary<Bool>("authentic", n);
}

AnyPurse AnyWorld::purse(const Name& n) {
  auto purse = arbitrary<AnyPurse>("purse", n);
  purse.name = n;  // It is proved that no step changes a name.
  prefer_short(purse.log);
  return purse;
}

Bool AnyWorld::sent(const AnyMessage& m) { return arbitrary<Bool>("sent", m); }

Bool AnyWorld::sent(const AnyClear& c) {
  return arbitrary<Bool>("sent_clear", c);
}

Bool AnyWorld::visible(const AnyMessage& m) {
  return arbitrary<Bool>("visible", m);
}

Bool AnyWorld::visible(const AnyClear& c) {
  return arbitrary<Bool>("visible_clear", c);
}

Bool AnyWorld::archived(const Name& n, const AnyPayment& p) {
  const auto archived = arbitrary<Bool>("archived", n, p);
  prefer(!archived);
  return archived;
}

Bool AnyWorld::open(const AnyPayment& p) { return arbitrary<Bool>("open", p); }

Bool AnyWorld::asked(const AnyPayment& p) {
  return arbitrary<Bool>("asked", p.payer, p.payee, p.value);
}

void make_own_arbitrary(const spec::Table& table, AnyPurse& purse,
                        const std::string& name,
                        std::span<const Term> arguments) {
  for (const spec::FieldRow& field : table.fields) {
    if (field.is_ours()) continue;
    spec::Own<Symbolic>& own = purse.own(field.keeper);
    const std::string symbol = name + ".own." + std::string(field.word);
    add_any_words(field, symbol, arguments, own.words);
    if (field.type != spec::Type::set) continue;
    std::vector<Term> with_member =
        terms_of(PaymentSet<Symbolic>::placeholder());
    with_member.insert(with_member.begin(), arguments.begin(), arguments.end());
    own.sets.emplace_back().term =
        term::symbol(symbol, term::Sort::truth, with_member);
  }
}

Bool may_be_stolen(const spec::Table& table, const Name& n) {
  if (!table.with_thief) return false;
  return all(!AnyWorld::authentic(n), arbitrary<Bool>("stolen", n));
}

AnyPurse AnyWorldOf::purse(const Name& n) const {
  AnyPurse purse = AnyWorld::purse(n);
  make_own_arbitrary(table, purse, "purse", terms_of(n));
  return purse;
}

Bool AnyIntermediateWorld::authentic(const Name& n) {
  return AnyWorld::authentic(n);
}

spec::BarePurse<Symbolic> AnyIntermediateWorld::purse(const Name& n) {
  return arbitrary<spec::BarePurse<Symbolic>>("purse", n);
}

Bool AnyIntermediateWorld::sent(const AnyMessage& m) {
  return AnyWorld::sent(m);
}

Bool AnyIntermediateWorld::from_logs(const AnyPayment& p) {
  return arbitrary<Bool>("from_logs", p);
}

Bool AnyIntermediateWorld::to_logs(const AnyPayment& p) {
  return arbitrary<Bool>("to_logs", p);
}

Bool AnyNewWorld::authentic(const Name& n) { return AnyWorld::authentic(n); }

Symbolic::Value AnyNewWorld::balance_issued(const Name& n) {
  return arbitrary<Symbolic::Value>("issued.balance", n);
}

Limits<Symbolic> AnyNewWorld::limits_issued(const Name& n) {
  return arbitrary<Limits<Symbolic>>("issued.limits", n);
}

Bool AnyNewWorld::can_be_issued(const Name& n) {
  const Limits<Symbolic> limits = limits_issued(n);
  return all(balance_issued(n) <= limits.max_balance, limits.log_capacity >= 1,
             limits.log_capacity <= kLogSlots);
}

AnyPurse AnyNewWorld::purse(const Name& n) const {
  return table.issued(
      new_purse<Symbolic>(n, balance_issued(n), limits_issued(n)));
}

spec::Step<Symbolic> any_step(const spec::Operation& row,
                              const std::string& name) {
  using spec::Takes;
  spec::Step<Symbolic> step{row.op, arbitrary<Name>(name + ".actor")};
  switch (row.takes) {
    case Takes::nothing: break;
    case Takes::start:
      step.start = arbitrary<Start<Symbolic>>(name + ".start");
      break;
    case Takes::amount:
    case Takes::index:
      step.number = arbitrary<Symbolic::Seq>(name + ".number");
      break;
    case Takes::payment:
      step.payment = arbitrary<AnyPayment>(name + ".payment");
      break;
    case Takes::message:
      step.lost = arbitrary<AnyMessage>(name + ".lost");
      [[fallthrough]];
    case Takes::clear:
    case Takes::records: step.clear = any_clear(name + ".clear"); break;
  }
  for (const spec::FieldRow& field : row.arguments) {
    const std::string symbol =
        name + ".of." + std::string(row.word) + "." + std::string(field.word);
    add_any_words(field, symbol, {}, step.arguments);
    if (field.type != spec::Type::choice) continue;
    // A terminal can name only the choices that have words.
    bound(step.arguments.back().term, field.choices.size() - 1);
  }
  return step;
}

}  // namespace mondex::proofs
