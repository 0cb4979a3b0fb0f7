#include "proofs/certificate/proof_writer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace mondex::certificate {
namespace {

/// States a clash with a variable in place of each function of the model.
class Lemma {
 public:
  Lemma(Terms& terms, const std::vector<Literal>& clash) : terms_(terms) {
    for (const auto [truth, value] : clash)
      claim_ += fmt::format("{} {} -> ", value ? 'T' : 'F', general(truth));
  }

  std::vector<Id> functions;  ///< What the variables stand for.

  /// All of the lemma that follows its name.
  [[nodiscard]] std::string text() const {
    std::vector<std::string> pairs;
    for (std::size_t j = 0; j < uses_.size(); ++j) {
      for (std::size_t i = 0; i < j; ++i) {
        if (uses_[i].first != uses_[j].first) continue;
        pairs.push_back(
            fmt::format("relate {} {}", uses_[i].second, uses_[j].second));
      }
    }
    // One equality of results can lead to that of an earlier pair.
    const std::string relating =
        pairs.empty() ? ""
                      : fmt::format("try congruence; do 3 ({}; try finish); ",
                                    fmt::join(pairs, "; "));
    return fmt::format(
        "{} : {}False.\nProof. intros; as_propositions; {}finish. Qed.",
        variables_, claim_, relating);
  }

 private:
  std::string general(Id id) {
    if (general_.contains(id)) return general_[id];
    if (is_interpreted(terms_[id]))
      return general_[id] = applied(terms_[id].head, terms_[id].parts);
    const auto [function, arguments] = as_application(terms_, id);
    const auto number = static_cast<std::size_t>(
        std::ranges::find(functions, function) - functions.begin());
    if (number == functions.size()) {
      functions.push_back(function);
      variables_ += fmt::format(" (x{} : ", number);
      for (const Id each : arguments) variables_ += terms_[each].type + " -> ";
      variables_ += terms_[id].type + ")";
    }
    const std::string text = applied(fmt::format("x{}", number), arguments);
    uses_.emplace_back(number, text);
    return general_[id] = text;
  }

  std::string applied(std::string head, const std::vector<Id>& arguments) {
    for (const Id each : arguments) head += " " + general(each);
    return arguments.empty() ? head : "(" + head + ")";
  }

  Terms& terms_;
  std::string variables_;
  std::string claim_;
  std::map<Id, std::string> general_;
  std::vector<std::pair<std::size_t, std::string>> uses_;
};

}  // namespace

std::string ProofWriter::define(const std::string& name,
                                const std::function<std::string()>& body) {
  if (!defined_.insert(name).second) return name;
  const std::string text = body();
  definitions += fmt::format("Definition {} {}.\n", name, text);
  return name;
}

/// Each term is written once, so that a proof grows as the graph of terms does.
std::string ProofWriter::name(Id id) {
  const Node& node = terms_[id];
  if (node.parts.empty()) return node.head;
  if (!node.free.empty()) return "(" + written(id) + ")";
  return define(fmt::format("t{}", id), [&] { return ":= " + written(id); });
}

std::string ProofWriter::written(Id id) {
  const Node& node = terms_[id];
  std::vector<std::string> parts;
  parts.reserve(node.parts.size());
  for (const Id part : node.parts) parts.push_back(name(part));
  if (node.head == "if")
    return fmt::format("if {} then {} else {}", parts[0], parts[1], parts[2]);
  if (node.head == "fun") {
    for (std::size_t i = 0; i + 1 < parts.size(); ++i)
      parts[i] = fmt::format("({} : {})", parts[i], terms_[node.parts[i]].type);
    parts.insert(parts.end() - 1, "=>");
  }
  return fmt::format("{} {}", node.head, fmt::join(parts, " "));
}

std::string ProofWriter::statement(Literal literal) {
  return (literal.value ? "T " : "F ") + name(literal.truth);
}

std::string ProofWriter::settled(Id truth) {
  return define(fmt::format("s{}", truth), [&] {
    const Deduction step = resolution_.settled(truth);
    const Clause& reason = resolution_.clause(step.clause);
    std::set<Id> supposed;
    const std::string claim = statement(step.literal);
    return fmt::format(": {} := {}", claim,
                       reason.origin == Clause::Origin::assumed
                           ? reason.proof
                           : deduce(step, supposed));
  });
}

/// A proof of False, from a clause and its literals.
std::string ProofWriter::use(std::size_t number, const std::set<Id>& supposed) {
  std::string text = proof_of(number);
  for (const Literal each : resolution_.clause(number).literals) {
    text += supposed.contains(each.truth) ? fmt::format(" h{}", each.truth)
                                          : " " + settled(each.truth);
  }
  return text;
}

std::string ProofWriter::deduce(Deduction step, std::set<Id>& supposed) {
  const auto [truth, value] = step.literal;
  supposed.insert(truth);
  const std::string about = name(truth);
  return fmt::format("{} {} (fun h{} => {})", value ? "so" : "no", about, truth,
                     use(step.clause, supposed));
}

std::string ProofWriter::proof_of(std::size_t number) {
  const Clause& clause = resolution_.clause(number);
  if (clause.origin == Clause::Origin::split)
    return fmt::format("if{} {}", clause.row, split(clause.literals[0].truth));
  return define(fmt::format("c{}", number), [&] {
    return clause.origin == Clause::Origin::theory ? by_lemma(clause)
                                                   : learned(clause);
  });
}

std::string ProofWriter::split(Id truth) {
  return define(fmt::format("e{}", truth), [&] {
    const auto& [test, then, otherwise, function] = resolution_.split_of(truth);
    const std::array names{name(truth), name(test), name(then),
                           name(otherwise)};
    return fmt::format(
        ": If {} := {}", fmt::join(names, " "),
        function ? fmt::format("cases ({}) {}", written(*function), names[1])
                 : "@eq_refl bool " + names[0]);
  });
}

std::string ProofWriter::learned(const Clause& clause) {
  std::string text;
  std::set<Id> supposed;
  for (const Literal each : clause.literals) {
    supposed.insert(each.truth);
    text += fmt::format("(h{} : {}) ", each.truth, statement(each));
  }
  text += ":=";
  for (const Deduction& step : clause.steps) {
    text += fmt::format("\n let h{} := {} in", step.literal.truth,
                        deduce(step, supposed));
  }
  return text + "\n " + use(clause.contradicted, supposed);
}

std::string ProofWriter::by_lemma(const Clause& clause) {
  const Lemma lemma(terms_, clause.literals);
  const std::string text = lemma.text();
  std::string proof = fmt::format("clash_{:x}", std::hash<std::string>{}(text));
  lemmas.insert("Lemma " + proof + text);
  for (const Id function : lemma.functions) proof += " " + name(function);
  std::string claim;
  for (const Literal each : clause.literals) claim += statement(each) + " -> ";
  return fmt::format(": {}False := {}", claim, proof);
}

}  // namespace mondex::certificate
