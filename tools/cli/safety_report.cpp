#include "tools/cli/safety_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/prove.hpp"
#include "world/text/names.hpp"

namespace mondex::cli {
namespace {

/// The first obligation that fails, and one with a counterexample if any has.
const proofs::Obligation* first_unproved(const proofs::SafetyProof& proof) {
  const proofs::Obligation* first = nullptr;
  for (const proofs::Obligation& each : proof.report.obligations) {
    if (each.verdict == world::Verdict::holds) continue;
    if (!each.explanation.empty()) return &each;
    if (first == nullptr) first = &each;
  }
  return first;
}

/// The failed proof of the first claim that is unknown, or else the one that
/// holds.
const proofs::SafetyProof& shown_proof(const safety::Answer& answer) {
  const safety::Claim* unknown = answer.first(world::Verdict::inconclusive);
  return unknown == nullptr ? answer.proof : unknown->failure;
}

const char* claim_word(world::Verdict verdict) {
  if (verdict == world::Verdict::holds) return "proved";
  return verdict == world::Verdict::violated ? "violated" : "unknown";
}

std::string harm_to(const safety::Claim& claim, spec::Protocol<> protocol) {
  const spec::Claims only{claim.name};
  protocol.only = &only;
  return harm_in(world::replay(protocol,
                               claim.attack.value_or(world::Scenario{}),
                               world::Checks::safety));
}

std::string recovery_in_words(const spec::Table& table,
                              const spec::Recovery& way) {
  const bool repays = table[way.back().op].by == spec::Performer::issuer;
  return proofs::words_for(table, way) +
         (repays ? ", and the issuer repays" : "");
}

std::string what_would_help(const safety::Answer& answer) {
  const proofs::Obligation* unproved = first_unproved(shown_proof(answer));
  if (shown_proof(answer).holds) {
    return "Check that the rules accept a payment, and that honest_payment "
           "names its steps in order.";
  }
  if (unproved == nullptr) return {};
  if (answer.is_given) {
    return "Leave out --invariant to search for an attack, or for another "
           "invariant.";
  }
  if (unproved->verdict == world::Verdict::inconclusive) {
    return "Try a longer --timeout, or simpler arithmetic in this rule.";
  }
  const std::map<std::string, const char*> rules{
      {"no-wrap",
       "Guard the rule's arithmetic so that it cannot wrap or divide by 0"},
      {"index-in-range",
       "Make sure that the rule stays within the log's 8 slots"},
      {"log-fits", "Keep the log and its capacity within 8 records"},
      {"recoverable",
       "No recovery that was found closes this payment from the state shown"},
      {"keeps-name", "A rule must leave the purse's name alone"},
      {"sends-as-declared",
       "Only the party that add_message names may send a message that is for "
       "the issuer"},
      {"sends-known-message",
       "Declare each message with add_message, and put a name only in a "
       "result"}};
  if (unproved->level() == "property") {
    return "A property counts as false wherever its arithmetic wraps, so guard "
           "that or use wide(). If no run can reach this state, give the fact "
           "that rules it out as a hint.";
  }
  const auto rule = rules.find(unproved->conjunct());
  return fmt::format(
      "{}. If no run can reach this state, give the fact that rules it out "
      "as a hint.",
      rule != rules.end()
          ? rule->second
          : "If a run can reach the state shown, it is an attack: "
            "write it as a scenario and replay it");
}

std::string safety_summary(const safety::Answer& answer,
                           const spec::Protocol<>& protocol) {
  const proofs::SafetyProof& proof = shown_proof(answer);
  if (const safety::Claim* broken = answer.first(world::Verdict::violated))
    return harm_to(*broken, protocol);
  if (answer.verdict == world::Verdict::holds) {
    const std::size_t claims = answer.claims.size();
    return fmt::format(
        "{} proved for any number of purses{}, by an invariant of {} that was "
        "{}",
        claims == 1 ? "only " + answer.claims[0].name + " is"
                    : fmt::format("all {} claims are", claims),
        protocol.table.with_thief ? " and of stolen cards" : "",
        counted(proof.argument.invariant.size(), "clause"),
        answer.is_given ? "given" : "found");
  }
  if (proof.holds) {
    return "no step does harm, but no run was found that completes a payment";
  }
  const proofs::Obligation* unproved = first_unproved(proof);
  return (answer.is_given ? "with the given invariant, "
                          : "no attack was found, and ") +
         (unproved == nullptr ? proof.undecided
                              : unproved->name + " could not be proved");
}

}  // namespace

const char* assumption(bool with_thief) {
  return with_thief ? "each card and each pair of cards has a key of its own, "
                      "and only the keys of stolen cards are used to forge"
                    : "protected messages cannot be forged";
}

void print_scope(bool with_thief) {
  if (with_thief) {
    fmt::print(
        "A thief can still create money in a stolen card's name, and a payment "
        "to or from a stolen card may never be recovered.\n");
  }
  fmt::print(
      "This assumes that {}. It does not cover {}, privacy, a terminal that "
      "only refuses to help, or how often and how late a card acts on a "
      "request.\n",
      assumption(with_thief),
      with_thief ? "the theft of the issuer's keys"
                 : "stolen keys, copied cards");
}

std::string harm_in(const world::Replay& replay) {
  const std::size_t worst = replay.worst_step();
  const std::vector<std::string> faults =
      worst == 0 ? replay.faults() : replay.scenes[worst - 1].faults;
  const std::string first = faults.empty() ? "a property" : faults.front();
  std::string harm = first + " breaks";
  if (first.starts_with("property/")) {
    harm = "the property " + first.substr(first.rfind('/') + 1) + " breaks";
  }
  if (const auto& told =
          worst == 0 ? std::nullopt : replay.scenes[worst - 1].harm) {
    harm = told->what;
    harm[0] = static_cast<char>(std::tolower(harm[0]));
  }
  const std::size_t stolen = replay.stolen.size();
  return fmt::format(
      "{} in a real run of {}{}", harm, counted(replay.scenes.size(), "step"),
      stolen == 0 ? "" : " with " + counted(stolen, "stolen card"));
}

SafetyReport SafetyReport::of(const safety::Answer& answer,
                              const spec::Protocol<>& protocol) {
  SafetyReport report{answer, safety_summary(answer, protocol)};
  for (const safety::Claim& each : answer.claims) {
    const proofs::Obligation* unproved = first_unproved(each.failure);
    report.reasons.push_back(each.attack ? harm_to(each, protocol)
                             : unproved != nullptr
                                 ? unproved->name + " could not be proved"
                                 : each.failure.undecided);
  }
  for (const spec::Recovery& way : answer.proof.argument.recoveries.ways)
    report.recoveries.push_back(recovery_in_words(protocol.table, way));
  for (const spec::Party party :
       answer.proof.argument.recoveries.have_room(protocol.table))
    report.have_room.emplace_back(world::word(party));
  report.invariant =
      in_words(answer.proof.argument.invariant, answer.proof.argument.words);
  return report;
}

std::optional<world::Scenario> SafetyReport::attack() const {
  const safety::Claim* broken = answer.first(world::Verdict::violated);
  return broken == nullptr ? std::nullopt : broken->attack;
}

const char* SafetyReport::word() const {
  if (answer.verdict == world::Verdict::holds) return "safe";
  return answer.verdict == world::Verdict::violated ? "unsafe" : "unknown";
}

void SafetyReport::print_reasons() const {
  if (answer.verdict == world::Verdict::holds) {
    for (const auto& [about, clauses] : invariant) {
      fmt::print("For {}:\n  {}\n\n", about, fmt::join(clauses, "\n  "));
    }
    if (recoveries.empty()) return;
    fmt::print("One of these closes any open payment{}:\n  {}\n\n",
               have_room.empty()
                   ? ""
                   : fmt::format(", if there is room for it on its {}",
                                 fmt::join(have_room, " and on its ")),
               fmt::join(recoveries, "\n  "));
    return;
  }
  if (const proofs::Obligation* unproved =
          first_unproved(shown_proof(answer))) {
    fmt::print("NOT PROVED {}\n  {}\n\n", unproved->name,
               fmt::join(unproved->explanation, "\n  "));
  }
  if (const std::string help = what_would_help(answer); !help.empty()) {
    fmt::print("{}\n\n", help);
  }
}

void SafetyReport::print_claims() const {
  std::size_t width = 0;
  for (const safety::Claim& each : answer.claims)
    width = std::max(width, each.name.size());
  for (std::size_t i = 0; i < reasons.size(); ++i) {
    fmt::print("{:{}}  {}{}{}\n", answer.claims[i].name, width,
               claim_word(answer.claims[i].verdict),
               reasons[i].empty() ? "" : ": ", reasons[i]);
  }
  for (const std::string& note : answer.proof.notes)
    fmt::print("Note: {}.\n", note);
  fmt::print("\n");
}

void SafetyReport::add_to(Json& report) const {
  Json details{{"summary", summary},
               {"seconds", answer.seconds},
               {"notes", answer.proof.notes}};
  if (!attack()) {
    details["obligations"] = Json::array();
    for (const proofs::Obligation& each :
         shown_proof(answer).report.obligations) {
      details["obligations"].push_back(to_json(each));
    }
  }
  if (answer.verdict == world::Verdict::holds) {
    details["invariant"] = Json::array();
    for (const auto& [about, clauses] : invariant) {
      details["invariant"].push_back({{"about", about}, {"clauses", clauses}});
    }
    details["recoveries"] = recoveries;
    details["have_room"] = have_room;
    details["recoveries_need_room"] =
        answer.proof.argument.recoveries.need_room;
  } else if (!attack()) {
    details["help"] = what_would_help(answer);
  }
  for (std::size_t i = 0; i < reasons.size(); ++i) {
    if (!reasons[i].empty())
      details["reasons"][answer.claims[i].name] = reasons[i];
  }
  report["safety"] = word();
  for (const safety::Claim& each : answer.claims)
    report["claims"][each.name] = claim_word(each.verdict);
  report["safety_details"] = details;
}

}  // namespace mondex::cli
