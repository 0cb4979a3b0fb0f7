#include "proofs/certificate/printer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "world/errors.hpp"

namespace mondex::certificate {
namespace {

namespace term = proofs::term;
using term::Operator;

constexpr std::size_t kWidth = 80;
constexpr std::size_t kLongestText = 1'000'000;

// These are Coq's levels.
constexpr int kApplied = 10;
constexpr int kProduct = 40;
constexpr int kSum = 50;
constexpr int kComparison = 70;
constexpr int kImplication = 75;
constexpr int kLoosest = 200;

struct Shape {
  std::string make;
  std::string blank;
  std::vector<std::pair<std::string, std::string>> fields;  ///< With types.
};

// clang-format off
const std::map<std::string, Shape> kShapes{
    {"Payment", {"make_payment", "blank",
      {{"payer", "Z"}, {"payee", "Z"}, {"value", "Z"},
       {"payer_seq", "Z"}, {"payee_seq", "Z"}}}},
    {"Slots", {"make_slots", "no_slots",
      {{"slot0", "Payment"}, {"slot1", "Payment"}, {"slot2", "Payment"},
       {"slot3", "Payment"}, {"slot4", "Payment"}, {"slot5", "Payment"},
       {"slot6", "Payment"}, {"slot7", "Payment"}}}},
    {"Log", {"make_log", "empty_log", {{"size", "Z"}, {"records", "Slots"}}}}};
// clang-format on

constexpr const char* kSet = "Payment -> bool";

std::size_t width_of(const std::string& type) {
  if (!kShapes.contains(type)) return 1;
  std::size_t width = 0;
  for (const auto& field : kShapes.at(type).fields)
    width += width_of(field.second);
  return width;
}

std::vector<Named> fields_of(const Value& record) {
  std::vector<Named> fields;
  auto at = record.terms.begin();
  for (const auto& [name, type] : kShapes.at(record.type).fields) {
    const auto end = at + static_cast<std::ptrdiff_t>(width_of(type));
    fields.push_back({name, {type, {std::exchange(at, end), end}}});
  }
  return fields;
}

bool is_a(Operator what, Term term) { return term::operator_of(term) == what; }

std::string digits_of(Term number) {
  const term::Wide value = term::value_of(number);
  if (value == UINT64_MAX) return "max64";
  return value == UINT32_MAX ? "max32" : fmt::to_string(value);
}

/// The last place within the width at which the line binds most loosely.
std::size_t best_break(const std::string& line, std::size_t width) {
  constexpr auto kSigns = std::to_array<std::string_view>(
      {" else ", " then ", " ==> ", " |> ", " || ", " && ", " ("});
  std::size_t best = std::string::npos;
  std::pair<int, std::ptrdiff_t> best_cost{INT32_MAX, 0};
  int depth = 0;
  for (std::size_t i = 0; i < line.size(); ++i) {
    depth += line[i] == '(' ? 1 : line[i] == ')' ? -1 : 0;
    if (line[i] != ' ' || i < width / 4) continue;
    if (i > width && best != std::string::npos) break;
    const auto* sign = std::ranges::find_if(kSigns, [&](std::string_view each) {
      return line.compare(i, each.size(), each) == 0;
    });
    const std::pair cost{depth + (sign >= kSigns.end() - 1 ? 2 : 0),
                         sign - kSigns.begin()};
    if (cost <= best_cost) std::tie(best, best_cost) = std::pair(i, cost);
  }
  return best;
}

}  // namespace

Value value_of(proofs::Bool truth) { return {"bool", {truth.term}}; }
Value value_of(const proofs::AnyPayment& p) { return {"Payment", terms_of(p)}; }
Value value_of(const proofs::SymbolicSlots<proofs::AnyPayment>& slots) {
  return {"Slots", std::apply([](const auto&... p) { return terms_of(p...); },
                              slots.items)};
}
Value value_of(const Log<Symbolic>& log) { return {"Log", terms_of(log)}; }
Value value_of(const PaymentSet<Symbolic>& set) { return {kSet, {set.term}}; }

std::string wrapped(const std::string& line, std::size_t indent) {
  std::string text(indent, ' ');
  const std::size_t width = kWidth - std::min(indent + 2, kWidth / 2);
  std::size_t from = 0;
  while (line.size() - from > width) {
    const std::size_t at = best_break(line.substr(from, 4 * kWidth), width);
    if (at == std::string::npos) break;
    text += line.substr(from, at) + "\n" + std::string(indent + 2, ' ');
    from += at + 1;
  }
  return text + line.substr(from);
}

std::string binders_for(const std::vector<Named>& parameters) {
  std::string text;
  for (const Named& each : parameters)
    text += fmt::format(" ({} : {})", each.name, each.value.type);
  return text;
}

void Printer::name(const Named& named) {
  const auto& [text, value, choices] = named;
  if (value.type == kSet) {
    recognise(text, {{"x", value_of(PaymentSet<Symbolic>::placeholder())}},
              value);
    return;
  }
  const Text made{text, text.find(' ') == std::string::npos ? 0 : kApplied};
  names_[value.terms] = made;
  if (!choices.empty()) choices_[value.terms.front()] = choices;
  if (!kShapes.contains(value.type)) return;
  for (const Named& field : fields_of(value))
    name({field.name + " " + made.within(0), field.value});
}

void Printer::recognise(const std::string& function,
                        const std::vector<Named>& parameters,
                        const Value& body) {
  calls_.push_back({function, parameters, body});
}

std::optional<bool> Printer::decided(Term truth) const {
  if (known.contains(truth)) return known.at(truth);
  if (is_a(Operator::truth, truth)) return truth == term::truth(true);
  const Operator what = term::operator_of(truth);
  const std::vector<Term> parts = term::arguments(truth);
  if (what == Operator::negation) {
    const std::optional<bool> inner = decided(parts[0]);
    return inner ? std::optional(!*inner) : std::nullopt;
  }
  if (!term::is_comparison(what) || !is_a(Operator::number, parts[0]) ||
      !is_a(Operator::number, parts[1]))
    return std::nullopt;
  const auto order = term::value_of(parts[0]) <=> term::value_of(parts[1]);
  return std::is_eq(order) ? what != Operator::less
                           : std::is_lt(order) && what != Operator::equal;
}

Term Printer::resolved(Term term) const {
  if (!is_a(Operator::if_then_else, term)) return term;
  const std::vector<Term> parts = term::arguments(term);
  const std::optional<bool> side = decided(parts[0]);
  return side ? resolved(parts[*side ? 1 : 2]) : term;
}

Text Printer::print(const Value& value) {
  if (value.type == kSet)
    return {"fun (x : Payment) => " + of(value.terms[0]).text, kLoosest};
  Value now = value;
  for (Term& each : now.terms) each = resolved(each);
  if (names_.contains(now.terms)) return names_[now.terms];
  const auto is_zero = [](Term each) { return each == term::number(0); };
  if (now.terms.size() > 1 && std::ranges::all_of(now.terms, is_zero))
    return {kShapes.at(now.type).blank};
  std::optional<Text> text = as_call(now);
  if (!text) text = now.terms.size() == 1 ? scalar(now.terms[0]) : record(now);
  if (text->text.size() > kLongestText)
    throw world::Inconclusive("a rule or a property is too long to write out");
  return *text;
}

/// A parameter's term is bound to null until it has been met.
bool Printer::matches(Term form, Term term, Bindings& bindings) const {
  if (const auto found = bindings.find(form); found != bindings.end()) {
    if (found->second == nullptr) found->second = term;
    return found->second == term;
  }
  const std::vector<Term> forms = term::arguments(form);
  const std::vector<Term> terms = term::arguments(term);
  if (forms.empty()) return form == term;
  if (forms.size() != terms.size() ||
      term::name_of(form) != term::name_of(term))
    return false;
  return std::ranges::equal(
      forms, terms, [&](Term a, Term b) { return matches(a, b, bindings); });
}

std::optional<Text> Printer::as_call(const Value& value) {
  for (const Call& call : calls_) {
    const std::vector<Term>& forms = call.body.terms;
    if (forms.size() != value.terms.size() ||
        term::name_of(forms[0]) != term::name_of(value.terms[0]))
      continue;
    Bindings bindings;
    for (const Named& each : call.parameters) {
      for (const Term part : each.value.terms) bindings[part] = nullptr;
    }
    const auto fits = [&](Term a, Term b) { return matches(a, b, bindings); };
    if (!std::ranges::equal(forms, value.terms, fits)) continue;
    // This is a copy, since printing an argument can add to the calls.
    auto [text, parameters, body] = call;
    std::vector<std::string> arguments;
    for (Named& each : parameters) {
      for (Term& part : each.value.terms) part = bindings.at(part);
      arguments.push_back(print(each.value).within(text == "==" ? kSum : 0));
    }
    if (text == "==")
      return Text{arguments[0] + " == " + arguments[1], kComparison};
    return Text{fmt::format("{} {}", text, fmt::join(arguments, " ")),
                kApplied};
  }
  return std::nullopt;
}

Text Printer::choice(Term test, const Value& then, const Value& otherwise) {
  return {fmt::format("if {} then {} else {}", of(test).within(kImplication),
                      print(then).within(kImplication), print(otherwise).text),
          kLoosest};
}

/// If most of a record's terms choose by one test, so does the record.
Text Printer::record(const Value& value) {
  for (const Term each : value.terms) {
    if (is_a(Operator::other, each) && !names_.contains({each})) scalar(each);
  }
  if (names_.contains(value.terms)) return names_[value.terms];
  const auto test_in = [](Term each) {
    return is_a(Operator::if_then_else, each) ? term::arguments(each)[0]
                                              : nullptr;
  };
  const Term test = test_in(value.terms[value.terms.size() / 2]);
  if (test != nullptr && 2 * std::ranges::count(value.terms, test, test_in) >
                             std::ssize(value.terms)) {
    std::array sides{value, value};
    for (std::size_t side = 0; side < sides.size(); ++side) {
      for (Term& each : sides[side].terms) {
        if (test_in(each) == test) each = term::arguments(each)[1 + side];
      }
    }
    return choice(test, sides[0], sides[1]);
  }
  std::string text = kShapes.at(value.type).make;
  for (const Named& field : fields_of(value))
    text += " " + argument(field.value);
  return {text, kApplied};
}

Text Printer::scalar(Term term) {
  const std::vector<Term> parts = term::arguments(term);
  switch (term::operator_of(term)) {
    case Operator::number: return {digits_of(term)};
    case Operator::truth: return {term == term::truth(true) ? "true" : "false"};
    case Operator::negation: return negated(parts[0]);
    case Operator::conjunction:
    case Operator::disjunction: return connective(term);
    case Operator::if_then_else:
      return choice(parts[0], {"", {parts[1]}}, {"", {parts[2]}});
    case Operator::equal:
      if (term::sort_of(parts[0]) == term::Sort::integer)
        return infix(parts[0], "=?", parts[1]);
      return choice(parts[0], {"", {parts[1]}},
                    {"", {term::negation(parts[1])}});
    case Operator::less: return infix(parts[0], "<?", parts[1]);
    case Operator::at_most: return infix(parts[0], "<=?", parts[1]);
    case Operator::sum: return infix(parts[0], "+", parts[1]);
    case Operator::difference: return infix(parts[0], "-", parts[1]);
    case Operator::product: return infix(parts[0], "*", parts[1]);
    case Operator::quotient: return infix(parts[0], "/", parts[1]);
    case Operator::remainder: return infix(parts[0], "mod", parts[1]);
    case Operator::other: break;
  }
  if (!parts.empty()) on_new_symbol(term);
  if (names_.contains({term})) return names_[{term}];
  if (const std::optional<Text> call = as_call({"", {term}})) return *call;
  throw std::logic_error("Coq has no name for " + term::name_of(term));
}

Text Printer::negated(Term truth) {
  const std::vector<Term> parts = term::arguments(truth);
  if (is_a(Operator::negation, truth)) return of(parts[0]);
  if (is_a(Operator::less, truth)) return infix(parts[1], "<=?", parts[0]);
  if (is_a(Operator::at_most, truth)) return infix(parts[1], "<?", parts[0]);
  return {"negb " + of(truth).within(0), kApplied};
}

Text Printer::connective(Term term) {
  const bool is_and = is_a(Operator::conjunction, term);
  const int level = is_and ? kProduct : kSum;
  std::vector<Text> parts;
  for (const Term each : term::arguments(term)) {
    const Text part = of(each);
    if (decided(each) != is_and &&
        std::ranges::count(parts, part.text, &Text::text) == 0)
      parts.push_back(part);
  }
  if (parts.empty()) return of(term::truth(is_and));
  if (parts.size() == 1) return parts.front();
  std::string text = parts.front().within(level);
  for (const Text& part : std::span(parts).subspan(1))
    text += (is_and ? " && " : " || ") + part.within(level);
  return {text, level};
}

Text Printer::infix(Term left, const std::string& sign, Term right) {
  const int level = sign.ends_with('?')          ? kComparison
                    : sign == "+" || sign == "-" ? kSum
                                                 : kProduct;
  const std::string first = of(left).within(std::min(level, kSum));
  std::string second = of(right).within(level - 1);
  if (choices_.contains(left) && choices_[left].contains(second))
    second = choices_[left][second];
  return {fmt::format("{} {} {}", first, sign, second), level};
}

}  // namespace mondex::certificate
