#include "proofs/certificate/claims.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <ranges>

#include "spec/properties/safety.hpp"

namespace mondex::certificate {
namespace {

using proofs::Bool;

struct Variable {
  const char* type;
  const char* bound;
};

const std::map<char, Variable> kVariables{
    {'n', {"Z", "within n max64"}},
    {'p', {"Payment", "is_payment p"}},
    {'q', {"Payment", "is_payment q"}},
    {'l', {"Log", "within (size l) 8 && is_log l"}}};

constexpr proofs::ByFamily<const char*> kVariablesOf{
    {"p", "n", "np", "nl", "pq"}};

std::string heading_of(const Fact& fact) {
  std::string text = fact.name + " (w : World)";
  for (const char each : fact.variables)
    text += fmt::format(" ({} : {})", each, kVariables.at(each).type);
  return text;
}

std::string joined(const std::vector<std::string>& parts, const char* sign,
                   const char* none) {
  return parts.empty() ? none : fmt::to_string(fmt::join(parts, sign));
}

class Claims {
 public:
  Claims(Symbols& symbols, const proofs::Argument& argument, Sections& sections)
      : symbols_(symbols), argument_(argument), sections_(sections) {}

  std::vector<Fact> write() && {
    add_fact("Each field is within its machine type.", "n",
             "is_card (cards w n)");
    facts_.push_back({"only_payments_are_open", "p"});
    invariant_ += definition(heading_of(facts_.back()) + " : bool",
                             "open w p ==> is_payment p");
    write_properties();
    write_clauses();
    write_recoveries();
    gather_facts();
    return facts_;
  }

 private:
  void add_fact(const std::string& about, const std::string& variables,
                const std::string& body) {
    std::vector<std::string> bounds;
    for (const char each : variables)
      bounds.emplace_back(kVariables.at(each).bound);
    facts_.push_back({fmt::format("fact{}", facts_.size()), variables});
    invariant_ += comment(about) + "\n" +
                  definition(heading_of(facts_.back()) + " : bool",
                             joined(bounds, " && ", "") + " ==> " + body);
  }

  std::string operand(Bool truth) {
    return symbols_.printer.print(value_of(truth)).within(70);
  }

  void write_properties() {
    const Symbols& s = symbols_;
    std::string& text = sections_["properties"];
    std::vector<std::string> all;
    const auto of_states = [&](const char* variables,
                               const spec::Points<Symbolic>& at) {
      const auto add = [&](const std::string& name, Bool truth) {
        const Fact property{identifier("property", name), variables};
        text +=
            definition(heading_of(property) + " : bool", symbols_.text(truth));
        all.push_back(property.at("w"));
        add_fact("The property " + name + ".", variables, all.back());
      };
      spec::for_each_property(s.protocol, s.w, at, add);
    };
    of_states("n", {.names = {s.n}});
    of_states("p", {.payments = {s.p}});
    of_states("pq", {.pairs = {{s.p, s.q}}});
    text += definition("properties (w : World) (n : Z) (p q : Payment) : bool",
                       joined(all, " && ", "true"));
    write_step_properties(text);
  }

  void write_step_properties(std::string& text) {
    const std::string given = " (w : World) (me : Z) (op : Operation)";
    std::vector<std::string> all;
    for (const auto& property : symbols_.protocol.properties.of_steps) {
      const std::string name = identifier("property", property.name);
      const auto body = [&](const spec::Step<Symbolic>& step) {
        return symbols_.text(spec::holds(
            property, symbols_.w,
            {&symbols_.table, symbols_.w.purse(step.actor), step, symbols_.o}));
      };
      // Many properties are the same for all operations, and read no argument.
      const std::vector<spec::Operation> rows = operations_of(symbols_.table);
      const std::string usual = body({rows.front().op, symbols_.me});
      const bool same_for_all = std::ranges::all_of(rows, [&](const auto& row) {
        return body(symbols_.step(row)) == usual;
      });
      text += symbols_.by_operation(name + given + " (o : Outcome) : bool",
                                    same_for_all ? usual : "true", body);
      all.push_back(name + " w me op (perform me (cards w me) op)");
    }
    text += definition("step_properties" + given + " : bool",
                       joined(all, " && ", "true"));
  }

  void write_clauses() {
    const Symbols& s = symbols_;
    const std::vector<proofs::AtomTerms> atoms = proofs::atom_terms(
        s.protocol, argument_.vocabulary, s.w,
        {{s.n}, {s.p}, {{s.n, s.p}}, {}, {{s.n, s.l}}, {{s.p, s.q}}});
    for (const proofs::Clause& clause : argument_.invariant) {
      add_fact(sentence(clause, argument_.words), kVariablesOf[clause.family],
               operand(holds_at(atoms, clause)));
    }
  }

  void write_recoveries() {
    const Symbols& s = symbols_;
    std::vector<std::string> ways;
    for (const spec::Recovery& way : argument_.recoveries.ways) {
      std::string text = "false";
      for (const spec::HonestStep each : std::views::reverse(way)) {
        const spec::Step<Symbolic> step = spec::step_about(
            s.table, s.p, each, s.w.purse(name_of(each.party, s.p)));
        text = fmt::format(
            "attempt w p {} {} (fun (w : World) => {})",
            symbols_.printer.argument(value_of(step.actor)),
            operation_in(s.table, step, symbols_.printer).within(0), text);
      }
      ways.push_back(text);
    }
    Bool has_room = true;
    for (const spec::Party party : argument_.recoveries.have_room(s.table)) {
      has_room = all(has_room,
                     spec::has_room_for(s.p, s.w.purse(name_of(party, s.p))));
    }
    sections_["recoveries"] =
        definition("recovers (w : World) (p : Payment) : bool",
                   joined(ways, " || ", "false"));
    sections_["properties"] += definition(
        "has_room (w : World) (p : Payment) : bool", symbols_.text(has_room));
  }

  void gather_facts() {
    std::string all;
    for (const Fact& each : facts_) all += each.at("w") + " = true /\\ ";
    sections_["invariant"] =
        invariant_ +
        definition("Facts (w : World) (n : Z) (p q : Payment) (l : Log) : Prop",
                   all + "True");
  }

  Symbols& symbols_;
  const proofs::Argument& argument_;
  Sections& sections_;
  std::vector<Fact> facts_;
  std::string invariant_;
};

}  // namespace

std::string Fact::at(const std::string& world,
                     const std::map<char, std::string>& point) const {
  std::string text = name + " " + world;
  for (const char each : variables)
    text += " " + (point.contains(each) ? point.at(each) : std::string{each});
  return text;
}

std::vector<Fact> write_claims(Symbols& symbols,
                               const proofs::Argument& argument,
                               Sections& sections) {
  return Claims(symbols, argument, sections).write();
}

}  // namespace mondex::certificate
