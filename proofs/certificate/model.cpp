#include "proofs/certificate/model.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "proofs/symbolic/paths.hpp"
#include "spec/machines/concrete.hpp"
#include "spec/properties/ledger.hpp"
#include "spec/properties/safety.hpp"

namespace mondex::certificate {
namespace {

using proofs::AnyPayment;
using proofs::Bool;
using AnyStep = spec::Step<Symbolic>;
using AnyEffect = spec::Effect<Symbolic>;
using Names = std::map<std::string, std::string>;

std::string constants(const Names& names) {
  std::map<int, std::string> in_order;
  for (const auto& [number, name] : names) in_order[std::stoi(number)] = name;
  std::string text;
  for (const auto& [number, name] : in_order)
    text += fmt::format("Definition {} : Z := {}.\n", name, number);
  return text.empty() ? text : text + "\n";
}

std::string by_name(const Names& names, const std::string& number) {
  return names.contains(number) ? names.at(number) : number;
}

/// That each part is within its machine type.
std::string bounds_of(const std::vector<Part>& parts, Printer& printer) {
  std::vector<std::string> bounds;
  for (const Part& each : parts) {
    const std::string& type = each.value.type;
    if (type != "Z" && type != "Payment" && type != "Log") continue;
    const std::string it = printer.argument(each.value);
    if (type == "Z") {
      bounds.push_back(
          fmt::format("within {} {}", it,
                      printer.argument(value_of(proofs::Int(each.most)))));
    } else if (type == "Log") {
      bounds.push_back(
          fmt::format("within (size {0}) {1} && is_log {0}", it, kLogSlots));
    } else {
      bounds.push_back("is_payment " + it);
    }
  }
  return bounds.empty() ? "true" : fmt::to_string(fmt::join(bounds, " && "));
}

std::string record_of(const std::vector<Part>& fields) {
  std::vector<std::string> rows;
  std::string text;
  for (const Part& each : fields) {
    rows.push_back(each.name + " : " + each.value.type);
    text += constants(each.choices);
  }
  return fmt::format("Record Card := make_card {{\n  {} }}.\n\n{}",
                     fmt::join(rows, ";\n  "), text);
}

std::string setters_of(const std::vector<Part>& fields) {
  std::string text = "(* These only change one field. *)\n";
  for (const Part& changed : fields) {
    std::string made = "make_card";
    for (const Part& each : fields)
      made += &each == &changed ? " v" : " (" + each.name + " c)";
    text += definition(fmt::format("set_{} (v : {}) (c : Card) : Card",
                                   changed.name, changed.value.type),
                       made);
    text.pop_back();
  }
  return text;
}

std::string new_cards(Symbols& symbols) {
  using proofs::AnyNewWorld;
  const Limits<Symbolic> limits = AnyNewWorld::limits_issued(symbols.n);
  const std::vector<Part> terms{
      {{"issued t", value_of(AnyNewWorld::balance_issued(symbols.n))},
       UINT64_MAX},
      {{"its_max_balance t", value_of(limits.max_balance)}, UINT64_MAX},
      {{"its_max_seq t", value_of(limits.max_seq)}, UINT32_MAX},
      {{"its_log_capacity t", value_of(limits.log_capacity)}, UINT32_MAX}};
  for (const Part& each : terms) symbols.printer.name(each);
  std::vector<std::string> fields;
  for (const Part& each :
       parts_of(symbols.table, AnyNewWorld{symbols.table}.purse(symbols.n))) {
    fields.push_back(each.name +
                     " := " + symbols.printer.print(each.value).text);
  }
  return "Record Terms := make_terms {\n"
         "  issued : Z; its_max_balance : Z; its_max_seq : Z; "
         "its_log_capacity : Z }.\n\n" +
         definition("can_be_issued (t : Terms) : bool",
                    bounds_of(terms, symbols.printer) + " && " +
                        symbols.text(AnyNewWorld::can_be_issued(symbols.n))) +
         definition("new_card (t : Terms) : Card",
                    fmt::format("  {{| {} |}}", fmt::join(fields, ";\n     ")));
}

/// Writes the paths of one rule as a tree of its guards, in the order of the
/// C++.
class RuleWriter {
 public:
  RuleWriter(Symbols& symbols, const AnyStep& step)
      : symbols_(symbols), printer_(symbols.printer) {
    std::vector<Term> known = symbols.context.typing;
    known.push_back(spec::log_fits(symbols.c).term);
    const auto run = [&] {
      return effects_.emplace_back(
          spec::effect_of(symbols.protocol, symbols.c, step));
    };
    events_ = proofs::follow_paths(run, known).events;
    for (std::size_t path = 0; path < effects_.size(); ++path) {
      const AnyEffect& effect = effects_[path];
      events_[path].push_back({(effect.purse.name == symbols.me).term});
      events_[path].push_back(
          {spec::is_known(symbols.table, symbols.table[step.op].by, effect.sent)
               .term});
    }
  }

  std::string text() { return tree(0, effects_.size(), 0, 2); }

  [[nodiscard]] bool keeps_balance() const {
    return std::ranges::all_of(effects_, [&](const AnyEffect& each) {
      return each.purse.balance.term == symbols_.c.balance.term;
    });
  }

 private:
  /// The paths from `first` up to `end` agree on their first `depth` events.
  std::string tree(std::size_t first, std::size_t end, std::size_t depth,
                   std::size_t indent) {
    if (first == end) return wrapped("undefined c", indent);
    if (depth == events_[first].size())
      return wrapped(outcome(effects_[first]), indent);
    const auto [test, side] = events_[first][depth];
    std::size_t middle = first;
    while (middle < end && events_[middle][depth].holds == side) ++middle;
    const auto branch = [&, test = test, side = side](bool value,
                                                      std::size_t at) {
      const std::map<Term, bool> outer = printer_.known;
      printer_.known[test] = value;
      const std::string made = value == side
                                   ? tree(first, middle, depth + 1, at)
                                   : tree(middle, end, depth + 1, at);
      printer_.known = outer;
      return made;
    };
    if (const std::optional<bool> known = printer_.decided(test))
      return branch(*known, indent);
    // The side with fewer paths comes first, so that guards read as a list.
    const bool shorter = 2 * (middle - first) < end - first ? side : !side;
    const std::string guard = fmt::format(
        "if {} then",
        printer_.print({"", {proofs::term::signed_as(shorter, test)}})
            .within(75));
    std::string then = branch(shorter, indent + 2);
    const bool is_short = then.find('\n') == std::string::npos;
    const std::string head =
        is_short ? wrapped(guard + then.substr(indent + 1) + " else", indent)
                 : fmt::format("{}\n{}\n{:{}}else", wrapped(guard, indent),
                               then, "", indent);
    return head + "\n" + branch(!shorter, indent);
  }

  std::string outcome(const AnyEffect& effect) {
    std::string card = "c";
    const std::vector<Part> before = parts_of(symbols_.table, symbols_.c);
    const std::vector<Part> after = parts_of(symbols_.table, effect.purse);
    for (std::size_t i = 0; i < after.size(); ++i) {
      const std::string value = printer_.argument(after[i].value);
      if (value == printer_.argument(before[i].value)) continue;
      card += fmt::format(" |> set_{} {}", after[i].name,
                          by_name(after[i].choices, value));
    }
    if (card != "c") card = "(" + card + ")";
    const auto part = [&](const auto& value) {
      return printer_.argument(value_of(value));
    };
    const std::string refusal =
        by_name(refusal_names(symbols_.table), part(effect.refusal));
    const std::string kind =
        by_name(kind_names(symbols_.table), part(effect.sent.kind));
    const std::string whose = part(effect.sent.name);
    const std::string carried = part(effect.sent.payment);
    if (kind == "0" && whose == "0" && carried == "blank")
      return (refusal == "0" ? "accept " : "refuse " + refusal + " ") + card;
    if (refusal == "0" && whose == "0")
      return fmt::format("send {} {} {}", kind, carried, card);
    return fmt::format("make_outcome true {} {} {} {} {}", refusal, card, kind,
                       whose, carried);
  }

  Symbols& symbols_;
  Printer& printer_;
  std::vector<AnyEffect> effects_;
  std::vector<std::vector<proofs::Event>> events_;
};

/// `can_happen` has already asked whether the card is authentic.
struct WithAuthenticActor : AnyLossless {
  static Bool authentic(const proofs::Name& /*n*/) { return true; }
};

Bool is_let_through(Symbols& symbols, const AnyStep& step) {
  std::vector<bool> passes;
  const proofs::Truth paths = proofs::follow_test([&] {
    passes.push_back(spec::check_step(symbols.table,
                                      WithAuthenticActor{symbols.w},
                                      step) == spec::Barrier::none);
    return Bool();
  });
  Bool result = false;
  for (std::size_t i = 0; i < passes.size(); ++i)
    result = any(result, all(paths.conditions[i], bool{passes[i]}));
  return result;
}

spec::Entry<Symbolic> entry_of(Symbols& symbols, const AnyStep& step) {
  return spec::entry_for(symbols.table, symbols.w, symbols.w.purse(symbols.me),
                         step, symbols.o);
}

std::string payment_of(Symbols& symbols, const AnyStep& step) {
  if (step.op == spec::Op::authorise) return "blank";
  if (symbols.table[step.op].by == spec::Performer::issuer)
    return symbols.text(entry_of(symbols, step).payment);
  if (RuleWriter(symbols, step).keeps_balance()) return "blank";
  Text chosen{"blank"};
  const std::vector<AnyPayment> met = spec::payments_met(
      symbols.table, symbols.w.purse(symbols.me), step, symbols.o);
  for (const AnyPayment& p : std::views::reverse(met)) {
    chosen = {
        fmt::format("either w me o {} {}",
                    symbols.printer.argument(value_of(p)), chosen.within(0)),
        1};
  }
  return chosen.text;
}

/// What the issuer's archive and its clears gain by a step.
std::string gained(Symbols& symbols, const AnyStep& step, auto&& ask) {
  if (step.op != spec::Op::archive && step.op != spec::Op::authorise)
    return "false";
  const proofs::AnyNewWorld empty;
  const AnyEffect effect = spec::effect_of(symbols.protocol, symbols.c, step);
  return symbols.text(ask(spec::After(empty, symbols.me, effect)));
}

}  // namespace

void write_cards(Symbols& symbols, Sections& sections) {
  const std::vector<Part> fields = parts_of(symbols.table, symbols.c);
  sections["logs"] = symbols.log_functions;
  sections["cards"] = record_of(fields) +
                      definition("is_card (c : Card) : bool",
                                 bounds_of(fields, symbols.printer)) +
                      new_cards(symbols) + setters_of(fields);
}

void write_rules(Symbols& symbols, Sections& sections) {
  const spec::Table& table = symbols.table;
  std::string text =
      constants(kind_names(table)) + constants(refusal_names(table));
  std::string operations = "Inductive Operation :=";
  for (const spec::Operation& row : operations_of(table)) {
    const AnyStep step = symbols.step(row);
    const std::vector<Part> parts = parts_of(table, step);
    const std::string binders = binders_for({parts.begin(), parts.end()});
    operations +=
        "\n" + wrapped("| " + identifier("Op", row.word) + binders, 2);
    text += definition(fmt::format("{} (me : Z) (c : Card){} : Outcome",
                                   identifier("rule", row.word), binders),
                       RuleWriter(symbols, step).text());
  }
  const auto call = [&](const AnyStep& step) {
    std::string made = identifier("rule", table[step.op].word) + " me c";
    for (const Part& each : parts_of(table, step)) made += " " + each.name;
    return made;
  };
  const auto bounds = [&](const AnyStep& step) {
    return bounds_of(parts_of(table, step), symbols.printer);
  };
  sections["rules"] =
      text + operations + ".\n\n" +
      symbols.by_operation(
          "perform (me : Z) (c : Card) (op : Operation) : Outcome", "", call) +
      symbols.by_operation("is_operation (op : Operation) : bool", "true",
                           bounds);
}

void write_world(Symbols& symbols, Sections& sections) {
  const std::string given = "(w : World) (me : Z) (op : Operation)";
  std::string& text = sections["world"];
  const auto add = [&](const char* about, const std::string& heading,
                       const char* otherwise, auto&& body) {
    text +=
        comment(about) + "\n" + symbols.by_operation(heading, otherwise, body);
  };
  add("The terminal cannot make up a protected message.",
      "is_given " + given + " : bool", "true", [&](const AnyStep& step) {
        return symbols.text(is_let_through(symbols, step));
      });
  add("The records that the issuer's archive gains.",
      "archives (me : Z) (op : Operation) (n : Z) (p : Payment) : bool",
      "false", [&](const AnyStep& step) {
        return gained(symbols, step, [&](const auto& world) {
          return world.archived(symbols.n, symbols.p);
        });
      });
  add("The clears that the issuer sends.",
      "authorises (me : Z) (op : Operation) (n : Z) (l : Log) : bool", "false",
      [&](const AnyStep& step) {
        return gained(symbols, step, [&](const auto& world) {
          return world.sent(proofs::AnyClear{symbols.n, symbols.l});
        });
      });
  add("The payment that a step is about, for the ledger.",
      "payment_of " + given + " (o : Outcome) : Payment", "blank",
      [&](const AnyStep& step) { return payment_of(symbols, step); });
  add("Does the issuer repay that payment?",
      "repays " + given + " (o : Outcome) : bool", "false",
      [&](const AnyStep& step) {
        return step.op == spec::Op::authorise
                   ? "false"
                   : symbols.text(entry_of(symbols, step).repays);
      });
  add("Does the terminal name the payee and the value of p to its payer?",
      "asks " + given + " (o : Outcome) (p : Payment) : bool", "false",
      [&](const AnyStep& step) {
        return symbols.text(spec::is_asked(proofs::AnyNewWorld{},
                                           entry_of(symbols, step), symbols.p));
      });
}

}  // namespace mondex::certificate
