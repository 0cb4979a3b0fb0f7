// `mondex conform` tests any card against the model.
#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <numeric>

#include "tools/card/card_file.hpp"
#include "tools/cli/commands/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/conformance/junit.hpp"
#include "tools/conformance/runner.hpp"
#include "tools/io/text_file.hpp"
#include "world/card/apdus.hpp"
#include "world/errors.hpp"
#include "world/text/hex.hpp"

namespace mondex::cli {

struct ConformCommand final : Command {
  std::string card;
  std::string reset;
  std::string junit;
  std::string vectors;
  std::string new_card;
  double timeout = kDefaultTimeout;

  void declare(Flags& flags) override {
    Flag under_test = declare_card(flags, "card", card);
    flags
        .nonempty("--reset", reset,
                  "A shell command that makes CARD a new test card")
        .placeholder("COMMAND")
        .needs("card");
    under_test.needs("--reset");
    flags.output("--junit", junit, "Write the results as JUnit XML")
        .needs("card");
    flags.output("--export", vectors, "Write the suite as JSON test vectors");
    flags.path("--new-card", new_card,
               "Make a card file that is a new test card");
    declare_timeout(flags, timeout);
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

using card::TestResult;
using props::ConformanceTest;
using props::kTestCard;
using world::Verdict;
using Suite = std::vector<ConformanceTest>;
using Results = std::vector<TestResult>;

/// The test scheme's key is public: the bytes 00 to 1F.
card::Key test_key() {
  card::Key::Secret secret{};
  std::iota(secret.begin(), secret.end(), 0);
  return card::Key(secret);
}

void make_card(const std::string& path) {
  io::NewFile file(path);
  card::CardFile::create(file.draft(), path, test_key(),
                         {props::kTestScheme, kTestCard.name, kTestCard.balance,
                          kTestCard.limits});
  file.publish();
}

Json vectors_of(const Suite& suite) {
  Json tests = Json::array();
  for (const ConformanceTest& test : suite) {
    Json exchanges = Json::array();
    for (const auto& [step, command, expected] : test.probes) {
      exchanges.push_back({{"step", step.empty() ? "# enquire" : step},
                           {"command", world::hex(command.bytes())},
                           {"response", world::hex(expected.bytes())}});
    }
    tests.push_back(
        {{"name", test.name}, {"goals", test.goals}, {"exchanges", exchanges}});
  }
  const Json card{{"key", world::hex(test_key().secret())},
                  {"scheme", std::to_string(props::kTestScheme)},
                  {"name", std::to_string(kTestCard.name)},
                  {"balance", std::to_string(kTestCard.balance)},
                  {"max_balance", std::to_string(kTestCard.limits.max_balance)},
                  {"max_seq", kTestCard.limits.max_seq},
                  {"log_capacity", kTestCard.limits.log_capacity}};
  return {{"version", kWireVersion}, {"card", card}, {"tests", tests}};
}

Exit report_results(const Suite& suite, const Results& results, bool json) {
  Verdict verdict = Verdict::holds;
  std::size_t goals = 0;
  std::size_t met = 0;
  Json failures = Json::array();
  for (const ConformanceTest& test : suite) goals += test.goals.size();
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto& [outcome, difference, scenario] = results[i];
    verdict = worst(verdict, outcome);
    if (outcome == Verdict::holds) {
      met += suite[i].goals.size();
      continue;
    }
    if (!json)
      fmt::print("FAILED {}: {}\n{}", suite[i].name, difference,
                 failures.empty() ? "\n" + scenario + "\n" : "");
    failures.push_back({{"name", suite[i].name},
                        {"difference", difference},
                        {"scenario", scenario}});
  }
  const std::size_t passed = results.size() - failures.size();
  if (json) {
    print_json({{"verdict", word(verdict)},
                {"tests", suite.size()},
                {"passed", passed},
                {"goals", goals},
                {"goals_met", met},
                {"failures", failures}});
  } else {
    fmt::print("{}: {} of {} tests pass, covering {} of the model's {} goals\n",
               word(verdict), passed, suite.size(), met, goals);
  }
  return exit_status(verdict);
}

}  // namespace

Exit ConformCommand::run() const {
  if (card.empty() && vectors.empty() && new_card.empty()) {
    throw world::BadInput(
        "give a card and --reset, or --export, or --new-card");
  }
  if (!new_card.empty()) make_card(new_card);
  const Suite suite = card.empty() && vectors.empty()
                          ? Suite()
                          : props::conformance_suite(test_key());
  if (!vectors.empty())
    io::write_text(vectors, vectors_of(suite).dump(1) + "\n");
  if (card.empty()) {
    if (json) print_json({{"tests", suite.size()}});
    return Exit::done;
  }
  const Results results =
      card::run_suite(suite, card, reset, card::Duration(timeout));
  if (!junit.empty()) io::write_text(junit, card::junit_xml(suite, results));
  return report_results(suite, results, json);
}

CommandPtr conform_command() { return std::make_unique<ConformCommand>(); }

}  // namespace mondex::cli
