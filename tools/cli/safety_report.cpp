#include "tools/cli/safety_report.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/prove.hpp"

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

std::string what_would_help(const safety::Answer& answer) {
  const proofs::Obligation* unproved = first_unproved(answer.proof);
  if (answer.proof.holds) {
    return "Check that the rules accept a payment, and that honest_payment "
           "names its steps in order.";
  }
  if (unproved == nullptr) return {};
  if (unproved->verdict == world::Verdict::inconclusive) {
    return "Try a longer --timeout, or simpler arithmetic in this rule.";
  }
  const std::map<std::string, const char*> rules{
      {"no-wrap",
       "Guard the rule's arithmetic so that it cannot wrap or divide by 0"},
      {"index-in-range",
       "Make sure that the rule stays within the log's 8 slots"},
      {"log-fits", "Keep the log and its capacity within 8 records"},
      {"keeps-name", "A rule must leave the purse's name alone"},
      {"sends-known-message",
       "Declare each message with add_message, and put a name only in a "
       "result"}};
  if (unproved->level() == "property") {
    return "A property counts as false wherever its arithmetic wraps, so guard "
           "that "
           "or use wide(). If no run can reach this state, give the fact that "
           "rules "
           "it out as a hint.";
  }
  const auto rule = rules.find(unproved->conjunct());
  return fmt::format(
      "{}. If no run can reach this state, give the fact that rules it out as "
      "a "
      "hint.",
      rule != rules.end()
          ? rule->second
          : "If a run can reach the state shown, it is an attack: "
            "write it as a scenario and replay it");
}

std::string safety_summary(const safety::Answer& answer,
                           const spec::Protocol<>& protocol) {
  const proofs::SafetyProof& proof = answer.proof;
  if (answer.attack) {
    return harm_in(
        world::replay(protocol, *answer.attack, world::Checks::safety));
  }
  if (answer.verdict == world::Verdict::holds) {
    std::size_t clauses = 0;
    for (const auto& part : proof.invariant) clauses += part.clauses.size();
    const std::size_t properties = protocol.properties.of_payments.size() +
                                   protocol.properties.of_purses.size();
    return fmt::format(
        "proved for any number of purses{}, by an invariant of {} that was "
        "found",
        properties == 0   ? ""
        : properties == 1 ? ", with its own property"
                          : ", with its own properties",
        counted(clauses, "clause"));
  }
  if (proof.holds) {
    return "no step does harm, but no run was found that completes a payment";
  }
  const proofs::Obligation* unproved = first_unproved(proof);
  if (unproved == nullptr) return "no attack was found, and " + proof.undecided;
  return fmt::format("no attack was found, and {} could not be proved",
                     unproved->name);
}

}  // namespace

std::string harm_in(const world::Replay& replay) {
  const std::size_t worst = replay.worst_step();
  const std::vector<std::string> faults =
      worst == 0 ? replay.faults() : replay.scenes[worst - 1].faults;
  const int created = worst == 0 ? 0 : replay.scenes[worst - 1].created;
  const std::string first = faults.empty() ? "a property" : faults.front();
  std::string harm = first + " breaks";
  if (first.starts_with("property/")) {
    harm = "the property " + first.substr(first.rfind('/') + 1) + " breaks";
  }
  if (first.ends_with("/right-purse")) harm = "money goes to the wrong purse";
  if (created != 0) harm = created > 0 ? "money is created" : "money vanishes";
  return fmt::format("{} in a real run of {}", harm,
                     counted(replay.scenes.size(), "step"));
}

SafetyReport SafetyReport::of(const safety::Answer& answer,
                              const spec::Protocol<>& protocol) {
  return {answer, safety_summary(answer, protocol)};
}

const char* SafetyReport::word() const {
  if (answer.verdict == world::Verdict::holds) return "safe";
  return answer.verdict == world::Verdict::violated ? "unsafe" : "unknown";
}

void SafetyReport::print_reasons() const {
  if (answer.attack) return;
  if (answer.verdict == world::Verdict::holds) {
    for (const auto& [about, clauses] : answer.proof.invariant) {
      fmt::print("For {}:\n  {}\n\n", about, fmt::join(clauses, "\n  "));
    }
    return;
  }
  if (const proofs::Obligation* unproved = first_unproved(answer.proof)) {
    fmt::print("NOT PROVED {}\n  {}\n\n", unproved->name,
               fmt::join(unproved->explanation, "\n  "));
  }
  if (const std::string help = what_would_help(answer); !help.empty()) {
    fmt::print("{}\n\n", help);
  }
}

void SafetyReport::add_to(Json& report) const {
  Json details{{"summary", summary}, {"seconds", answer.seconds}};
  if (!answer.attack) {
    details["obligations"] = Json::array();
    for (const proofs::Obligation& each : answer.proof.report.obligations) {
      details["obligations"].push_back(to_json(each));
    }
  }
  if (answer.verdict == world::Verdict::holds) {
    details["invariant"] = Json::array();
    for (const auto& [about, clauses] : answer.proof.invariant) {
      details["invariant"].push_back({{"about", about}, {"clauses", clauses}});
    }
  } else if (!answer.attack) {
    details["help"] = what_would_help(answer);
  }
  report["safety"] = word();
  report["safety_details"] = details;
}

}  // namespace mondex::cli
