#include "proofs/certificate/cases.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "proofs/certificate/proof_writer.hpp"
#include "world/errors.hpp"
#include "world/parallel.hpp"

namespace mondex::certificate {
namespace {

using Point = std::map<char, std::string>;

struct Assumption {
  std::string truth;
  std::string proof;
  std::string fact{};  ///< Which fact of the invariant it is, if any.
};

struct Case {
  std::string name;
  std::vector<Binder> variables;
  std::string hypotheses;
  std::vector<Assumption> assumptions{};
  std::vector<std::string> goals{};
};

const std::vector<Binder> kArbitrary{
    {"n", "Z"}, {"p", "Payment"}, {"q", "Payment"}, {"l", "Log"}};

/// Assumes each fact for all these values of its variables.
void assume_invariant(Case& it, const std::vector<Fact>& facts,
                      const std::map<char, std::vector<std::string>>& values) {
  for (const Fact& fact : facts) {
    std::vector<Point> points(1);
    for (const char variable : fact.variables) {
      std::vector<Point> longer;
      for (Point point : points) {
        for (const std::string& value :
             values.at(variable == 'q' ? 'p' : variable)) {
          point[variable] = value;
          longer.push_back(point);
        }
      }
      points = longer;
    }
    for (const Point& point : points) {
      it.assumptions.push_back(
          {fact.at("w", point), "by_" + fact.at("w always", point), fact.name});
    }
  }
}

/// The lemmas that take one fact out of the invariant.
std::string lemmas_for(const std::vector<Fact>& facts) {
  std::string text;
  for (const Fact& fact : facts) {
    const auto or_else = [&](char variable, const char* unused) {
      return fact.variables.find(variable) == std::string::npos
                 ? unused
                 : std::string{variable};
    };
    text += fmt::format(
        "Lemma by_{} : T ({}).\n"
        "Proof. specialize (H {} {} {} {}). do {} apply proj2 in H. "
        "exact (proj1 H). Qed.\n",
        fact.at("w (H : Invariant w)"), fact.at("w"), or_else('n', "0"),
        or_else('p', "blank"), or_else('q', "blank"), or_else('l', "empty_log"),
        &fact - facts.data());
  }
  return text + "\n";
}

std::vector<std::string> payments_held(const spec::Table& table,
                                       const std::string& card) {
  std::vector<std::string> held;
  for (const spec::FieldRow& field : table.fields) {
    if (field.type == spec::Type::payment)
      held.push_back(fmt::format("({} {})", field_name(field), card));
  }
  return held;
}

Case first_state(const std::vector<Fact>& facts) {
  Case it{"start",
          {{"is_authentic", "bool", 1}, {"terms", "Terms", 1}},
          "(issuing : forall n, T (can_be_issued (terms n)))"};
  it.variables.insert(it.variables.end(), kArbitrary.begin(), kArbitrary.end());
  for (const char* n :
       {"n", "(payer p)", "(payee p)", "(payer q)", "(payee q)"}) {
    it.assumptions.push_back({fmt::format("can_be_issued (terms {})", n),
                              fmt::format("issuing {}", n)});
  }
  for (const Fact& fact : facts)
    it.goals.push_back(fact.at("(start is_authentic terms)"));
  return it;
}

Case any_state(const spec::Table& table, const std::vector<Fact>& facts) {
  Case it{"state",
          {{"w", "World"}, {"n", "Z"}, {"p", "Payment"}, {"q", "Payment"}},
          "(always : Invariant w)",
          {},
          {"is_as_claimed w n p q", "is_recovered w p"}};
  std::vector<std::string> payments{"p", "q"};
  for (const char* card : {"(cards w (payer p))", "(cards w (payee p))"})
    std::ranges::copy(payments_held(table, card), std::back_inserter(payments));
  assume_invariant(
      it, facts,
      {{'n', {"n", "(payer p)", "(payee p)"}}, {'p', payments}, {'l', {}}});
  return it;
}

Case any_step(Symbols& symbols, const spec::Operation& row,
              const std::vector<Fact>& facts) {
  const spec::Step<Symbolic> step = symbols.step(row);
  const std::string given =
      "w me " + operation_in(symbols.table, step, symbols.printer).within(0);
  const std::string outcome =
      "(perform me (cards w me)" + given.substr(4) + ")";
  Case it{identifier("of", row.word),
          {{"w", "World"}, {"me", "Z"}},
          fmt::format("(always : Invariant w) (happens : T (can_happen {}))",
                      given),
          {{"can_happen " + given, "happens"}},
          {"is_lawful " + given, "step_properties " + given}};
  std::map<char, std::vector<std::string>> values{
      {'n', {"n", "me", "(payer p)", "(payee p)"}},
      {'p', {"p", "q"}},
      {'l', {"l"}}};
  it.variables.insert(it.variables.end(), kArbitrary.begin(), kArbitrary.end());
  for (const Part& each : parts_of(symbols.table, step)) {
    it.variables.push_back({each.name, each.value.type});
    if (each.value.type == "Log") values['l'].push_back(each.name);
    if (each.name == "name") values['n'].push_back(each.name);
    if (each.value.type != "Payment") continue;
    values['p'].push_back(each.name);
    for (const char* party : {"payer", "payee"})
      values['n'].push_back(fmt::format("({} {})", party, each.name));
  }
  for (const std::string& card :
       {std::string("(cards w me)"), "(after " + outcome + ")"}) {
    std::ranges::copy(payments_held(symbols.table, card),
                      std::back_inserter(values['p']));
  }
  values['p'].push_back("(carried " + outcome + ")");
  assume_invariant(it, facts, values);
  for (const Fact& fact : facts)
    it.goals.push_back(fact.at("(step " + given + ")"));
  return it;
}

struct Proved {
  std::string section;
  std::set<std::string> lemmas;
};

std::string section_for(const Case& it, const std::string& definitions,
                        const std::vector<std::string>& proofs) {
  std::string variables;
  for (const auto& [name, type, arity] : it.variables)
    variables +=
        fmt::format(" ({} : {}{})", name, arity == 0 ? "" : "Z -> ", type);
  std::string claim;
  std::string proof;
  for (std::size_t i = 0; i < proofs.size(); ++i) {
    claim += fmt::format("T ({}) /\\\n  ", it.goals[i]);
    proof += fmt::format("split; [exact {}|]. ", proofs[i]);
  }
  return fmt::format(
      "Module Case_{0}. Section Case.\nContext{1} {2}.\n{3}"
      "Lemma holds :\n  {4}True.\nProof using All.\n{5}exact I.\nQed.\n"
      "End Case. End Case_{0}.\n\n",
      it.name, variables, it.hypotheses, definitions, claim, proof);
}

/// A fact usually follows from itself before the step, so that is tried first.
Proved prove(const Case& it, const Source& source) {
  Terms terms(source);
  for (const Binder& each : it.variables) terms.declare(each);
  Resolution resolution(terms);
  std::vector<Id> all;
  for (const Assumption& each : it.assumptions) {
    all.push_back(terms.read(each.truth));
    resolution.assume(all.back(), each.proof);
  }
  ProofWriter writer(terms, resolution);
  std::vector<std::string> proofs;
  for (const std::string& goal : it.goals) {
    std::vector<Id> likely;
    for (std::size_t i = 0; i < all.size(); ++i) {
      const std::string& fact = it.assumptions[i].fact;
      if (fact.empty() || goal.starts_with(fact + " "))
        likely.push_back(all[i]);
    }
    const Id truth = terms.read(goal);
    if (!resolution.prove(truth, {likely, all}))
      throw world::Inconclusive("no proof for Coq was found of " + goal);
    proofs.push_back(writer.settled(truth));
  }
  return {section_for(it, writer.definitions, proofs), writer.lemmas};
}

std::string strategy_for(const Source& source) {
  std::array<std::vector<std::string>, 3> names;
  for (const auto& [name, definition] : source.definitions)
    names[stays_folded(name) ? 2 : 0].push_back(name);
  names[1] = {"andb", "orb", "negb", "implb"};
  for (const auto& [name, field] : source.fields) names[1].push_back(name);
  std::string text;
  for (std::size_t i = 0; i < names.size(); ++i) {
    text += wrapped(fmt::format("Strategy {} [{}].", i + 1,
                                fmt::join(names[i], " ")),
                    0) +
            "\n";
  }
  return text +
         "Strategy 4 [Z.eqb Z.leb Z.ltb Z.add Z.sub Z.mul Z.div Z.modulo].";
}

}  // namespace

void write_cases(Symbols& symbols, const std::vector<Fact>& facts,
                 const Source& source, unsigned threads, Sections& sections) {
  std::vector<Case> cases{any_state(symbols.table, facts), first_state(facts)};
  for (const spec::Operation& row : operations_of(symbols.table)) {
    cases.push_back(any_step(symbols, row, facts));
    std::string holes;
    for (std::size_t i = 6; i < cases.back().variables.size(); ++i)
      holes += " _";
    sections["operations"] +=
        fmt::format("  - exact (Case_{}.holds w me n p q l{} I H).\n",
                    cases.back().name, holes);
  }
  std::vector<Proved> proved(cases.size());
  world::in_parallel(cases.size(), threads, [&](std::size_t i) {
    proved[i] = prove(cases[i], source);
  });
  std::set<std::string> lemmas;
  sections["cases"] = lemmas_for(facts);
  for (Proved& each : proved) {
    sections["cases"] += each.section;
    lemmas.merge(each.lemmas);
  }
  sections["theory"] = fmt::to_string(fmt::join(lemmas, "\n"));
  sections["strategy"] = strategy_for(source);
}

}  // namespace mondex::certificate
