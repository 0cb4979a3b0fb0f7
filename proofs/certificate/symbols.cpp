#include "proofs/certificate/symbols.hpp"

#include <fmt/format.h>

namespace mondex::certificate {

using proofs::AnyPayment;
using proofs::arbitrary;
using proofs::Name;

std::string definition(const std::string& heading, const std::string& body) {
  return fmt::format("{}\n{}.\n\n", wrapped("Definition " + heading + " :=", 0),
                     body.starts_with(' ') ? body : wrapped(body, 2));
}

Symbols::Symbols(const spec::Protocol<Symbolic>& of) : protocol(of) {
  c = any_card("c");
  o = {.refusal = arbitrary<Symbolic::Enum<Refusal>>("o.refusal"),
       .purse = any_card("after o"),
       .sent = arbitrary<proofs::AnyMessage>("o.sent")};
  for (const Named& each : std::initializer_list<Named>{
           {"me", value_of(me)},
           {"n", value_of(n)},
           {"p", value_of(p)},
           {"q", value_of(q)},
           {"l", value_of(l)},
           {"x", value_of(PaymentSet<Symbolic>::placeholder())},
           {"refusal o", value_of(o.refusal)},
           {"kind o", value_of(o.sent.kind), kind_names(table)},
           {"whose o", value_of(o.sent.name)},
           {"carried o", value_of(o.sent.payment)}})
    printer.name(each);
  printer.recognise("==", {{"p", value_of(p)}, {"q", value_of(q)}},
                    value_of(p == q));
  define_log_functions();
  recognise_the_world();
}

proofs::AnyPurse Symbols::any_card(const std::string& name) {
  auto card = arbitrary<proofs::AnyPurse>(name);
  make_own_arbitrary(table, card, name);
  card.name = me;
  name_card(name, card);
  return card;
}

void Symbols::name_card(const std::string& name, const proofs::AnyPurse& card) {
  for (Part& each : parts_of(table, card)) {
    each.name += name.size() == 1 ? " " + name : " (" + name + ")";
    printer.name(each);
  }
}

void Symbols::define_log_functions() {
  const auto code = arbitrary<Log<Symbolic>>("code");
  const auto i = arbitrary<Symbolic::Count>("i");
  const auto slots = arbitrary<Log<Symbolic>>("s").records;
  auto changed = slots;
  changed.set(i, p);
  const Named a_log{"l", value_of(l)};
  const Named a_payment{"p", value_of(p)};
  const Named another{"code", value_of(code)};
  const Named index{"i", value_of(i)};
  const Named all_slots{"s", value_of(slots)};
  const auto define = [&](const std::string& name,
                          const std::vector<Named>& parameters,
                          const auto& body) {
    for (const Named& each : parameters) printer.name(each);
    log_functions +=
        definition(name + binders_for(parameters) + " : " + value_of(body).type,
                   text(body));
    printer.recognise(name, parameters, value_of(body));
  };
  define("get", {all_slots, index}, slots.get(i));
  define("put", {all_slots, index, a_payment}, changed);
  define("contains", {a_log, a_payment}, spec::contains(l, p));
  define("place_in", {a_log, a_payment}, spec::place_in(l, p));
  define("same_log", {a_log, another}, spec::same(l, code));
  define("same_set", {a_log, another}, spec::same_set(l, code));
}

void Symbols::recognise_the_world() {
  const Named a_name{"n", value_of(n)};
  const Named a_payment{"p", value_of(p)};
  const auto kind = arbitrary<Symbolic::Enum<Kind>>("k");
  for (const spec::MessageKind& row : table.kinds) {
    printer.recognise("sent w " + identifier("Kind", row.word),
                      {a_name, a_payment},
                      value_of(w.sent(proofs::AnyMessage{row.kind, n, p})));
  }
  printer.recognise("sent w", {{"k", value_of(kind)}, a_name, a_payment},
                    value_of(w.sent(proofs::AnyMessage{kind, n, p})));
  printer.recognise("authentic w", {a_name}, value_of(w.authentic(n)));
  printer.recognise("authorised w", {a_name, {"l", value_of(l)}},
                    value_of(w.sent(proofs::AnyClear{n, l})));
  printer.recognise("archived w", {a_name, a_payment},
                    value_of(w.archived(n, p)));
  printer.recognise("open w", {a_payment}, value_of(w.open(p)));
  printer.recognise("asked w",
                    {{"from", value_of(p.payer)},
                     {"to", value_of(p.payee)},
                     {"amount", value_of(p.value)}},
                    value_of(w.asked(p)));
  printer.on_new_symbol = [this](Term symbol) {
    const Name whose(proofs::term::arguments(symbol).front());
    name_card("cards w " + printer.argument(value_of(whose)), w.purse(whose));
  };
}

spec::Step<Symbolic> Symbols::step(const spec::Operation& row) {
  const spec::Step<Symbolic> made = proofs::any_step(row);
  for (const Part& each : parts_of(table, made)) printer.name(each);
  return made;
}

std::string Symbols::by_operation(
    const std::string& heading, const std::string& otherwise,
    const std::function<std::string(const spec::Step<Symbolic>&)>& body) {
  std::string arms;
  bool has_others = false;
  for (const spec::Operation& row : operations_of(table)) {
    const spec::Step<Symbolic> any = step(row);
    const std::string result = body(any);
    has_others |= result == otherwise;
    if (result == otherwise) continue;
    arms += wrapped(fmt::format("| {} => {}",
                                operation_in(table, any, printer).text, result),
                    2) +
            "\n";
  }
  if (arms.empty()) return definition(heading, otherwise);
  if (has_others) arms += "  | _ => " + otherwise + "\n";
  return definition(heading, "  match op with\n" + arms + "  end");
}

}  // namespace mondex::certificate
