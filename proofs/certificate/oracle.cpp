#include "proofs/certificate/oracle.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "spec/fields.hpp"
#include "world/errors.hpp"
#include "world/stop.hpp"

namespace mondex::certificate {
namespace {

namespace term = proofs::term;
using proofs::Answer;
using proofs::Term;

constexpr double kSecondsForAQuery = 60;
constexpr auto kParts = std::to_array<std::string_view>(
    {"payer", "payee", "value", "payer_seq", "payee_seq"});

const std::map<std::string, Term (*)(Term, Term)> kBinary{
    {"Z.eqb", term::equal},
    {"Z.leb", term::at_most},
    {"Z.ltb", term::less},
    {"Z.add", term::sum},
    {"Z.sub", term::difference},
    {"Z.mul", term::product},
    {"Z.div", term::quotient},
    {"Z.modulo", term::remainder},
    {"implb", term::implication},
    {"andb",
     [](Term a, Term b) { return term::conjunction(std::array{a, b}); }},
    {"orb",
     [](Term a, Term b) { return term::disjunction(std::array{a, b}); }}};

Term numeral(const std::string& digits) {
  term::Wide value = 0;
  for (const char digit : digits) value = 10 * value + (digit - '0');
  return term::wide_number(value);
}

}  // namespace

bool is_interpreted(const Node& node) {
  static const std::set<std::string> kOthers{
      "true", "false", "negb", "if", "same", "is_payment", "make_payment"};
  return node.is_number() || kBinary.contains(node.head) ||
         kOthers.contains(node.head) ||
         std::ranges::count(kParts, node.head) != 0;
}

Application as_application(Terms& terms, Id id) {
  Application made{};
  std::vector<Id> variables;
  const Id body = terms.with_scalars(id, [&](Id scalar) {
    const std::string& type = terms[scalar].type;
    made.arguments.push_back(scalar);
    return variables.emplace_back(terms.bound(
        fmt::format("a{}{}", type.front(), variables.size()), type));
  });
  made.function = variables.empty() ? id : terms.function(variables, body);
  return made;
}

Oracle::Oracle(Terms& terms) : terms_(terms), solver_({}, kSecondsForAQuery) {}

/// A payment is five integers.
const std::vector<Term>& Oracle::encoded(Id id, bool exact) {
  const auto known = encoded_.find({id, exact});
  if (known != encoded_.end()) return known->second;
  return encoded_[{id, exact}] = encode(id, exact);
}

std::vector<Term> Oracle::encode(Id id, bool exact) {
  const Node& node = terms_[id];
  if (const std::optional<Id> simpler = terms_.without_records(id))
    return encoded(*simpler, exact);
  if (stays_folded(node.head) && (exact || !terms_.is_about_logs(id)))
    return encoded(terms_.unfolded(id), exact);
  if (is_interpreted(node)) return interpret(node, exact);
  const auto [function, arguments] = as_application(terms_, id);
  std::vector<Term> given;
  for (const Id each : arguments)
    std::ranges::copy(encoded(each, exact), std::back_inserter(given));
  std::vector<Term> made(node.type == "Payment" ? kParts.size() : 1);
  for (std::size_t i = 0; i < made.size(); ++i) {
    made[i] = term::symbol(
        fmt::format("f{}.{}", function, i),
        node.type == "bool" ? term::Sort::truth : term::Sort::integer, given);
  }
  return made;
}

std::vector<Term> Oracle::interpret(const Node& node, bool exact) {
  const std::string& head = node.head;
  std::vector<Term> given;
  for (const Id each : node.parts)
    std::ranges::copy(encoded(each, exact), std::back_inserter(given));
  if (node.is_number()) return {numeral(head)};
  if (given.empty()) return {term::truth(head == "true")};
  if (head == "negb") return {term::negation(given[0])};
  if (head == "make_payment") return given;
  if (kBinary.contains(head)) return {kBinary.at(head)(given[0], given[1])};
  if (head != "if")
    return {given.begin()[std::ranges::find(kParts, head) - kParts.begin()]};
  std::vector<Term> chosen(given.size() / 2);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    chosen[i] = term::if_then_else(given[0], given[1 + i],
                                   given[1 + chosen.size() + i]);
  }
  return chosen;
}

Term Oracle::switch_for(Literal literal, bool exact) {
  const Term made = term::symbol(
      fmt::format("s{}.{}", literal.truth, literal.value), term::Sort::truth);
  solver_.assume(proofs::Bool(term::implication(
      made,
      term::signed_as(literal.value, encoded(literal.truth, exact).front()))));
  return made;
}

/// None of the literals that it gives can be left out. The first are the
/// likeliest to be kept.
std::optional<std::vector<Literal>> Oracle::core(
    const std::vector<Literal>& literals, bool exact) {
  solver_.push();
  std::map<Term, Literal> meanings;
  std::vector<Term> kept;
  for (const Literal each : literals) {
    const Term made = switch_for(each, exact);
    if (meanings.emplace(made, each).second) kept.push_back(made);
  }
  const auto clashes = [&](std::vector<Term> some) {
    const Answer answer = solver_.check_assuming(some);
    if (answer == Answer::unknown)
      throw world::Inconclusive(world::must_stop() ? world::stop_reason.load()
                                                   : "Z3 gave up");
    if (answer == Answer::sat) return false;
    const std::set<Term> enough = solver_.core();
    std::erase_if(some, [&](Term each) { return !enough.contains(each); });
    kept = some;
    return true;
  };
  std::optional<std::vector<Literal>> found;
  if (clashes(kept)) {
    for (const Term each : std::vector(kept.rbegin(), kept.rend())) {
      std::vector<Term> fewer = kept;
      if (std::erase(fewer, each) != 0) clashes(fewer);
    }
    found.emplace();
    for (const Term each : kept) found->push_back(meanings.at(each));
  } else if (!exact) {
    solution_.emplace(solver_.solution());
    guesses_.clear();
  }
  solver_.pop();
  return found;
}

std::optional<std::vector<Literal>> Oracle::needed(
    Id goal, const std::vector<Literal>& facts) {
  std::vector<Literal> all{{goal, false}};
  all.insert(all.end(), facts.begin(), facts.end());
  std::optional<std::vector<Literal>> found = core(all, false);
  if (!found) found = core(all, true);
  if (found) std::erase(*found, all.front());
  return found;
}

std::optional<std::vector<Literal>> Oracle::clash(
    const std::vector<Literal>& atoms) {
  const auto is_guessed = [&](Literal each) {
    return guess(each.truth) == each.value;
  };
  if (solution_ && std::ranges::all_of(atoms, is_guessed)) return std::nullopt;
  return core(atoms, false);
}

bool Oracle::guess(Id truth) {
  const auto [found, is_new] = guesses_.try_emplace(truth, false);
  if (is_new && solution_) {
    found->second =
        solution_->holds(proofs::Bool(encoded(truth, false).front()));
  }
  return found->second;
}

}  // namespace mondex::certificate
