// A replayed run for programs: our own JSON, and ITF (Apalache's ADR-015).
#include <nlohmann/json.hpp>

#include "tools/report/replay_formats.hpp"

namespace mondex::formats {
namespace {

using world::Labels;
using world::Replay;
using world::Scene;
using world::word;

Json to_json(const world::TotalsText& totals) {
  return {{"in_purses", totals.in_purses},
          {"in_transit", totals.in_transit},
          {"lost", totals.lost}};
}

Json bigint(const std::string& decimal) { return {{"#bigint", decimal}}; }
Json bigint(std::uint64_t number) { return bigint(std::to_string(number)); }

Json variant(std::string_view tag, Json value = {{"#tup", Json::array()}}) {
  return {{"tag", tag}, {"value", std::move(value)}};
}

Json itf(const Labels& labels, const Payment<>& p) {
  return {{"payer", labels.text(p.payer)},
          {"payee", labels.text(p.payee)},
          {"value", bigint(p.value)},
          {"payer_seq", bigint(p.payer_seq)},
          {"payee_seq", bigint(p.payee_seq)}};
}

Json itf(const Labels& labels, const spec::FieldRow& field,
         const spec::ModelPurse<>& purse) {
  using spec::Type;
  if (field.type == Type::value || field.type == Type::number)
    return bigint(purse.word_in(field));
  if (field.type == Type::flag) return purse.word_in(field) != 0;
  if (field.type == Type::payment) return itf(labels, purse.payment_in(field));
  if (field.is_word()) return labels.text(field, purse);
  Json members = Json::array();
  for (const Payment<>& p : spec::payments_in(purse, field))
    members.push_back(itf(labels, p));
  return field.is_ours() ? members : Json{{"#set", members}};
}

/// Our fields have always had an underscore in their keys.
std::string key_of(const spec::FieldRow& field) {
  return field.is_ours() && field.type == spec::Type::number
             ? "next_seq"
             : std::string(field.word);
}

/// A protocol's own fields are in objects of their own, which ours never clash
/// with.
Json& place_for(const spec::FieldRow& field, Json& purse) {
  if (field.is_ours()) return purse[key_of(field)];
  return purse[field.keeper == spec::Keeper::card ? "fields" : "account"]
              [key_of(field)];
}

Json itf(const Labels& labels, const spec::ModelPurse<>& purse) {
  Json record;
  for (const spec::FieldRow& field : labels.table().fields)
    place_for(field, record) = itf(labels, field, purse);
  // The payment is the value of the status that holds it.
  const std::string status = record["status"];
  const bool holds = labels.table().from_nothing ? purse.payment != Payment<>{}
                                                 : !spec::idle(purse);
  record["status"] =
      holds ? variant(status, record["payment"]) : variant(status);
  record.erase("payment");
  return record;
}

/// A value can pass what JavaScript counts exactly, so it is a string.
Json to_json(const Labels& labels, const spec::FieldRow& field,
             const spec::ModelPurse<>& purse) {
  using spec::Type;
  if (field.type == Type::number) return purse.word_in(field);
  if (field.type == Type::flag) return purse.word_in(field) != 0;
  if (field.type == Type::choice && field.choices.empty()) return {};
  if (field.is_word()) return labels.text(field, purse);
  Json members = Json::array();
  for (const Payment<>& p : spec::payments_in(purse, field))
    members.push_back(labels.text(p));
  if (field.type == Type::set) return members;
  return members.empty() ? Json() : members[0];
}

/// Returns the set of messages that the step sent, which has one or none.
Json itf_sent(const Labels& labels, const Scene& scene) {
  Json set = Json::array();
  const Message<>& m = scene.sent;
  if (m.kind == Kind::result) {
    set.push_back(variant("result", {{"purse", labels.text(m.name)},
                                     {"record", itf(labels, m.payment)}}));
  } else if (m.kind != Kind::none) {
    set.push_back(variant(labels.word(m.kind), itf(labels, m.payment)));
  } else if (scene.step.op == spec::Op::authorise && scene.refusal.empty()) {
    Json code = Json::array();
    for (const auto& p : records(scene.step.clear.code))
      code.push_back(itf(labels, p));
    set.push_back(variant("clear", {{"purse", labels.text(scene.step.actor)},
                                    {"records", {{"#set", code}}}}));
  }
  return {{"#set", set}};
}

/// Returns an ITF state without its purses, which `write_state` adds.
Json itf_step(const Labels& labels, std::size_t index, const Scene& scene) {
  Json meta{{"index", index}};
  if (!scene.faults.empty()) meta["violations"] = scene.faults;
  return {
      {"#meta", meta},
      {"mbt::actionTaken", index == 0 ? "init" : labels.word(scene.step.op)},
      {"step", scene.action},
      {"refusal", scene.refusal},
      {"sent", itf_sent(labels, scene)},
      {"in_purses", bigint(scene.totals.in_purses)},
      {"in_transit", bigint(scene.totals.in_transit)},
      {"lost", bigint(scene.totals.lost)}};
}

/// Every ITF state repeats every purse, but a step changes at most one. So each
/// purse is kept as JSON text, and is written out again only when it changes.
using PurseTexts = std::map<Native::Name, std::string>;

std::string itf_entry(const Labels& labels, Native::Name n,
                      const spec::ModelPurse<>& purse) {
  return Json::array({labels.text(n), itf(labels, purse)}).dump();
}

void write_state(std::ostream& out, const Json& step,
                 const PurseTexts& purses) {
  std::string text = step.dump();
  // Dropping the closing brace lets the purses be added as one more key.
  text.pop_back();
  text += R"(,"purses":{"#map":[)";
  const char* separator = "";
  for (const auto& [n, entry] : purses) {
    text.append(separator).append(entry);
    separator = ",";
  }
  out << text << "]}}";
}

}  // namespace

void write_itf(std::ostream& out, const Replay& replay) {
  const Labels& labels = replay.labels;
  PurseTexts purses;
  for (const auto& [n, purse] : replay.first)
    purses[n] = itf_entry(labels, n, purse);
  const Json first =
      itf_step(labels, 0,
               {.totals = replay.first_totals, .faults = replay.first_faults});
  Json vars = Json::array({"purses"});
  for (const auto& field : first.items()) {
    if (field.key() != "#meta") vars.push_back(field.key());
  }
  const Json meta{{"format", "ITF"},
                  {"status", replay.faults().empty() ? "ok" : "violation"}};
  // States are written one at a time, since a long run would not fit in memory
  // as one JSON tree.
  out << "{\"#meta\":" << meta << ",\"vars\":" << vars << ",\"states\":[\n";
  write_state(out, first, purses);
  std::size_t index = 0;
  for (const Scene& scene : replay.scenes) {
    const Native::Name n = scene.step.actor;
    if (purses.contains(n)) purses[n] = itf_entry(labels, n, scene.actor);
    out << ",\n";
    write_state(out, itf_step(labels, ++index, scene), purses);
  }
  out << "\n]}\n";
}

Json to_json(const Labels& labels, const spec::ModelPurse<>& purse) {
  Json record;
  for (const spec::FieldRow& field : labels.table().fields)
    place_for(field, record) = to_json(labels, field, purse);
  if (!labels.table().from_nothing && spec::idle(purse))
    record["payment"] = nullptr;
  return record;
}

Json to_json(const Limits<>& limits) {
  return {{"max_balance", std::to_string(limits.max_balance)},
          {"max_seq", limits.max_seq},
          {"log_capacity", limits.log_capacity}};
}

Json to_json(const Replay& replay) {
  Json purses = Json::object();
  for (const auto& [n, purse] : replay.last) {
    purses[replay.labels.text(n)] = to_json(replay.labels, purse);
  }
  Json steps = Json::array();
  for (const Scene& scene : replay.scenes) {
    steps.push_back(
        {{"step", scene.action},
         {"refusal", scene.refusal.empty() ? Json() : Json(scene.refusal)},
         {"changes", scene.changes},
         {"totals", to_json(scene.totals)},
         {"violations", scene.faults}});
  }
  Json run{{"verdict", word(replay.verdict())},
           {"explanation", replay.explanation()},
           {"violations", replay.faults()},
           {"purses", purses},
           {"totals", to_json(replay.totals())},
           {"steps", std::move(steps)}};
  for (const Native::Name n : replay.stolen)
    run["stolen"].push_back(replay.labels.text(n));
  return run;
}

}  // namespace mondex::formats
