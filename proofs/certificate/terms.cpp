#include "proofs/certificate/terms.hpp"

#include <algorithm>
#include <set>
#include <stdexcept>

namespace mondex::certificate {
namespace {

const std::set<std::string> kAboutLogs{"contains", "is_log", "same_log",
                                       "same_set", "all_archived"};
const std::set<std::string> kTruths{"true",  "false", "andb",  "orb",  "negb",
                                    "implb", "Z.eqb", "Z.leb", "Z.ltb"};

}  // namespace

bool stays_folded(const std::string& name) {
  static const std::set<std::string> kOthers{
      "same", "is_payment", "get", "put", "place_in", "step", "next"};
  return name.starts_with("rule_") || kOthers.contains(name) ||
         kAboutLogs.contains(name);
}

Terms::Terms(const Source& source) : source_(source) {
  make("false", {});
  make("true", {});
}

Id Terms::evaluate(const Expression& expression, const Scope& scope) {
  const auto& [head, parts, binders] = expression;
  if (head == "match") return evaluate_match(expression, scope);
  if (head == "let" || head == "fun") {
    Scope inner = scope;
    std::vector<Id> variables;
    for (const Binder& each : binders) {
      variables.push_back(
          head == "let"
              ? evaluate(parts.front(), scope)
              : bound("v" + std::to_string(nodes_.size()), each.type));
      inner[each.name] = variables.back();
    }
    const Id body = evaluate(parts.back(), inner);
    return head == "let" ? body : function(variables, body);
  }
  std::vector<Id> arguments;
  arguments.reserve(parts.size());
  for (const Expression& part : parts)
    arguments.push_back(evaluate(part, scope));
  const auto local = scope.find(head);
  return local == scope.end() ? make(head, arguments)
                              : apply(local->second, arguments);
}

/// Only an operation is matched, and each case of the proof is about one.
Id Terms::evaluate_match(const Expression& match, Scope scope) {
  const Node& matched = nodes_[evaluate(match.parts.front(), scope)];
  for (std::size_t i = 1; i < match.parts.size(); ++i) {
    const Expression& arm = match.parts[i];
    if (arm.head != matched.head && arm.head != "_") continue;
    for (std::size_t j = 0; j < arm.binders.size(); ++j)
      scope[arm.binders[j].name] = matched.parts.at(j);
    return evaluate(arm.parts.front(), scope);
  }
  throw std::logic_error("no arm matches " + matched.head);
}

Id Terms::apply(Id function, std::vector<Id> arguments) {
  if (arguments.empty()) return function;
  const Node& node = nodes_[function];
  if (node.head != "fun") {
    arguments.insert(arguments.begin(), node.parts.begin(), node.parts.end());
    return make(node.head, arguments);
  }
  std::map<Id, Id> changes;
  for (std::size_t i = 0; i + 1 < node.parts.size(); ++i)
    changes[node.parts[i]] = arguments.at(i);
  return substitute(node.parts.back(), changes);
}

Id Terms::substitute(Id id, std::map<Id, Id>& changes) {
  if (changes.contains(id)) return changes[id];
  const auto changes_it = [&](Id variable) {
    return changes.contains(variable);
  };
  if (std::ranges::none_of(nodes_[id].free, changes_it)) return id;
  std::vector<Id> parts = nodes_[id].parts;
  for (Id& part : parts) part = substitute(part, changes);
  return changes[id] = make(nodes_[id].head, parts);
}

Id Terms::add(Node node) {
  nodes_.push_back(std::move(node));
  return static_cast<Id>(nodes_.size() - 1);
}

Id Terms::bound(const std::string& name, const std::string& type) {
  const auto id = static_cast<Id>(nodes_.size());
  const auto [found, is_new] = made_.try_emplace({{}, name}, id);
  return is_new ? add({name, {}, type, {id}}) : found->second;
}

Id Terms::function(std::vector<Id> variables, Id body) {
  variables.push_back(body);
  return make("fun", variables);
}

Id Terms::make(const std::string& head, const std::vector<Id>& parts) {
  if (const auto known = made_.find({parts, head}); known != made_.end())
    return known->second;
  if (const std::optional<Id> simpler = simplified(head, parts))
    return made_[{parts, head}] = *simpler;
  std::set<Id> free;
  for (const Id part : parts)
    free.insert(nodes_[part].free.begin(), nodes_[part].free.end());
  for (std::size_t i = 0; head == "fun" && i + 1 < parts.size(); ++i)
    free.erase(parts[i]);
  return made_[{parts, head}] = add(
             {head, parts, type_of(head, parts), {free.begin(), free.end()}});
}

std::optional<Id> Terms::simplified(const std::string& head,
                                    const std::vector<Id>& parts) {
  if (source_.definitions.contains(head) && !stays_folded(head))
    return unfolded(add({head, parts}));
  if (parts.empty()) return std::nullopt;
  const Id first = parts.front();
  if (const auto field = source_.fields.find(head);
      field != source_.fields.end()) {
    const Node& record =
        nodes_[nodes_[first].head == "put" ? unfolded(first) : first];
    if (record.head != field->second.constructor) return std::nullopt;
    return apply(record.parts[field->second.place],
                 {parts.begin() + 1, parts.end()});
  }
  if (head == "if" && first <= kTrue) return parts[first == kTrue ? 1 : 2];
  if (head == "negb" && first <= kTrue) return kTrue - first;
  return parts.size() == 2 ? computed(head, first, parts.back()) : std::nullopt;
}

/// Coq looks only at the first argument of a connective.
std::optional<Id> Terms::computed(const std::string& head, Id a, Id b) {
  if (a <= kTrue) {
    if (head == "andb") return a == kTrue ? b : kFalse;
    if (head == "orb") return a == kTrue ? kTrue : b;
    if (head == "implb") return a == kTrue ? b : kTrue;
  }
  if (!nodes_[a].is_number() || !nodes_[b].is_number()) return std::nullopt;
  const auto order = std::pair(nodes_[a].head.size(), nodes_[a].head) <=>
                     std::pair(nodes_[b].head.size(), nodes_[b].head);
  if (head == "Z.eqb") return std::is_eq(order) ? kTrue : kFalse;
  if (head == "Z.leb") return std::is_lteq(order) ? kTrue : kFalse;
  if (head == "Z.ltb") return std::is_lt(order) ? kTrue : kFalse;
  return std::nullopt;
}

std::string Terms::type_of(const std::string& head,
                           const std::vector<Id>& parts) const {
  const auto applied = [](const Binder& binder, std::size_t arguments) {
    return arguments == binder.arity ? binder.type : "";
  };
  if (head == "if") return nodes_[parts[1]].type;
  if (kTruths.contains(head)) return "bool";
  if (head.starts_with("Z.") || Node{head}.is_number()) return "Z";
  if (source_.records.contains(head)) return source_.records.at(head);
  if (source_.fields.contains(head))
    return applied(source_.fields.at(head).binder, parts.size() - 1);
  if (source_.definitions.contains(head))
    return source_.definitions.at(head).result;
  if (variables_.contains(head))
    return applied(variables_.at(head), parts.size());
  if (head == "fun" || head.starts_with("Op_")) return "";
  throw std::logic_error("the certificate does not define " + head);
}

Id Terms::unfolded(Id call) {
  if (unfolded_.contains(call)) return unfolded_[call];
  const Definition& definition = source_.definitions.at(nodes_[call].head);
  Scope scope;
  for (std::size_t i = 0; i < definition.parameters.size(); ++i)
    scope[definition.parameters[i].name] = nodes_[call].parts.at(i);
  return unfolded_[call] = evaluate(definition.body, scope);
}

bool Terms::is_about_logs(Id id) const {
  return kAboutLogs.contains(nodes_[id].head);
}

/// What is inside such a term is reached only after it is split or unfolded.
bool Terms::hides_parts(Id id) const {
  const std::string& head = nodes_[id].head;
  return head == "if" || head == "fun" || head == "step" || head == "next" ||
         head.starts_with("rule_");
}

std::optional<Id> Terms::find(Id id, bool in_scalars,
                              const std::function<bool(Id)>& wanted) const {
  if (wanted(id)) return id;
  for (const Id part : nodes_[id].parts) {
    if (nodes_[part].is_scalar() && !in_scalars) continue;
    if (const auto found = find(part, in_scalars, wanted)) return found;
  }
  return std::nullopt;
}

Id Terms::replaced(Id id, Id part, Id by) {
  if (id == part) return by;
  if (id < part || hides_parts(id)) return id;
  std::vector<Id> parts = nodes_[id].parts;
  for (Id& each : parts) each = replaced(each, part, by);
  return make(nodes_[id].head, parts);
}

std::optional<Split> Terms::split(Id truth) {
  const auto is_hiding = [&](Id id) { return hides_parts(id); };
  const auto reads_slots = [&](Id id) {
    return nodes_[id].head == "get" || nodes_[id].head == "place_in";
  };
  for (Id now = truth;;) {
    const auto& [head, parts, type, free] = nodes_[now];
    if (head == "if") return Split{parts[0], parts[1], parts[2]};
    if (head == "andb") return Split{parts[0], parts[1], kFalse};
    if (head == "orb") return Split{parts[0], kTrue, parts[1]};
    if (head == "implb") return Split{parts[0], parts[1], kTrue};
    if (head == "negb") return Split{parts[0], kFalse, kTrue};
    std::optional<Id> found = find(now, true, is_hiding);
    if (!found) found = find(now, true, reads_slots);
    if (!found && now == truth) return std::nullopt;
    if (!found) return Split{kTrue, now, now};
    if (nodes_[*found].head != "if") {
      now = replaced(now, *found, unfolded(*found));
      continue;
    }
    const std::vector<Id>& choice = nodes_[*found].parts;
    const Id test = bound("test", "bool");
    const Id either = make("if", {test, choice[1], choice[2]});
    return Split{choice[0], replaced(now, *found, choice[1]),
                 replaced(now, *found, choice[2]),
                 function({test}, replaced(now, *found, either))};
  }
}

std::optional<Id> Terms::without_records(Id scalar) {
  if (nodes_[scalar].head == "if") return std::nullopt;
  const std::optional<Id> found =
      find(scalar, false, [&](Id id) { return hides_parts(id); });
  if (!found) return std::nullopt;
  const Node& record = nodes_[*found];
  if (record.head != "if") return replaced(scalar, *found, unfolded(*found));
  return make("if", {record.parts[0], replaced(scalar, *found, record.parts[1]),
                     replaced(scalar, *found, record.parts[2])});
}

Id Terms::with_scalars(Id id, const std::function<Id(Id)>& change) {
  std::vector<Id> parts = nodes_[id].parts;
  for (Id& part : parts)
    part = nodes_[part].is_scalar() ? change(part) : with_scalars(part, change);
  return make(nodes_[id].head, parts);
}

}  // namespace mondex::certificate
