// `mondex conform` tests any card against the model.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/card/card_file.hpp"
#include "tools/cli/commands/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/conformance/junit.hpp"
#include "tools/conformance/keyed_suite.hpp"
#include "tools/conformance/reset.hpp"
#include "tools/io/protect.hpp"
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
  card::Keying keying = card::Keying::shared;
  std::uint64_t seed = 1;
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
    declare_keys(flags, keying);
    flags.number("--seed", seed, "The same seed gives the same random runs");
    declare_timeout(flags, timeout);
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

using conformance::TestResult;
using props::ConformanceTest;

using world::Verdict;
using Suite = std::vector<ConformanceTest>;
using Results = std::vector<TestResult>;

void make_card(const std::string& path, card::Keying keying) {
  const Purse<> terms = conformance::test_card_in_environment();
  transport::check_card_file_name(path);
  io::check_not_a_journal(path);
  io::NewFile file(path);
  card::CardFile::create(
      file.draft(), path,
      conformance::test_scheme(conformance::keying_in_environment(keying)),
      {terms.name, terms.balance, terms.limits, conformance::kTestExpiry});
  file.publish();
}

Json terms_of(const Purse<>& card, card::Keying keying) {
  Json terms{
      {"key", world::hex(conformance::test_scheme(keying).own_key(card.name))},
      {"scheme", std::to_string(props::kTestScheme)},
      {"name", std::to_string(card.name)},
      {"balance", std::to_string(card.balance)},
      {"max_balance", std::to_string(card.limits.max_balance)},
      {"max_seq", card.limits.max_seq},
      {"log_capacity", card.limits.log_capacity}};
  if (keying == card::Keying::per_card)
    terms["credentials"] = conformance::test_credentials(card.name);
  return terms;
}

// A reader that knows only of `card` and `tests` gets the tests that it can
// run.
Json vectors_of(const Suite& suite, card::Keying keying) {
  Json vectors{{"version", kWireVersion},
               {"card", terms_of(props::kTestCard, keying)},
               {"tests", Json::array()},
               {"tests_on_other_terms", Json::array()}};
  for (const ConformanceTest& test : suite) {
    Json exchanges = Json::array();
    for (const auto& [step, command, expected, after_power_cut] : test.probes) {
      exchanges.push_back({{"step", step.empty() ? "# enquire" : step},
                           {"command", world::hex(command.bytes())},
                           {"response", world::hex(expected.bytes())}});
      if (after_power_cut) exchanges.back()["after_power_cut"] = true;
    }
    Json entry{{"name", test.name},
               {"goals", test.goals},
               {"exchanges", std::move(exchanges)}};
    if (test.needs_other_terms()) entry["card"] = terms_of(test.card, keying);
    vectors[test.needs_other_terms() ? "tests_on_other_terms" : "tests"]
        .push_back(std::move(entry));
  }
  return vectors;
}

/// Only the first failure is shown with its steps, and in whole only if short.
void print_failure(const std::string& name, const TestResult& result,
                   bool first) {
  constexpr std::ptrdiff_t kMaxLines = 100;
  fmt::print("FAILED {}: {}\n", name, result.difference);
  if (!first || result.scenario.empty()) return;
  fmt::print("\nIts last commands:\n{}\n", result.last_steps);
  if (std::ranges::count(result.scenario, '\n') > kMaxLines) {
    fmt::print("--json and --junit give the whole run as a scenario.\n\n");
  } else {
    fmt::print("The whole run:\n{}\n", result.scenario);
  }
}

Exit report_results(const Suite& suite, const Results& results, bool json) {
  Verdict verdict = Verdict::holds;
  std::size_t goals = 0;
  std::size_t met = 0;
  std::size_t left_out = 0;
  Json failures = Json::array();
  Json skipped = Json::array();
  for (const ConformanceTest& test : suite) goals += test.goals.size();
  for (std::size_t i = 0; i < results.size(); ++i) {
    const TestResult& result = results[i];
    verdict = worst(verdict, result.verdict);
    left_out += result.left_out;
    if (result.skipped) skipped.push_back(suite[i].name);
    if (result.verdict == Verdict::holds) {
      met += suite[i].goals.size();
      continue;
    }
    if (!json) print_failure(suite[i].name, result, failures.empty());
    failures.push_back({{"name", suite[i].name},
                        {"difference", result.difference},
                        {"last_steps", result.last_steps},
                        {"scenario", result.scenario}});
  }
  const std::size_t tests = suite.size() - skipped.size();
  const std::size_t passed = results.size() - failures.size() - skipped.size();
  if (json) {
    print_json({{"verdict", word(verdict)},
                {"tests", tests},
                {"passed", passed},
                {"goals", goals},
                {"goals_met", met},
                {"failures", failures},
                {"skipped", skipped},
                {"commands_left_out", left_out}});
    return exit_status(verdict);
  }
  fmt::print("{}: {} of {} tests pass, covering {} of the model's {} goals\n",
             word(verdict), passed, tests, met, goals);
  if (results.size() < suite.size()) {
    fmt::print("The last {} were not run.\n", suite.size() - results.size());
  }
  if (left_out > 0) {
    fmt::print("T=0 has no way to send {} with a wrong length.\n",
               counted(left_out, "command"));
  }
  if (!skipped.empty()) {
    fmt::print(
        "Large balances, counters and names and long logs were not tested: {} "
        "more\n"
        "tests need a --reset command that reads MONDEX_BALANCE and the other "
        "terms.\n",
        skipped.size());
  }
  return exit_status(verdict);
}

}  // namespace

Exit ConformCommand::run() const {
  if (card.empty() && vectors.empty() && new_card.empty()) {
    throw world::BadInput(
        "give a card and --reset, or --export, or --new-card");
  }
  if (!new_card.empty()) make_card(new_card, keying);
  const Suite suite = card.empty() && vectors.empty()
                          ? Suite()
                          : conformance::suite_for(keying, seed);
  if (!vectors.empty())
    io::write_text(vectors, vectors_of(suite, keying).dump(1) + "\n");
  if (card.empty()) {
    if (json) print_json({{"tests", suite.size()}});
    return Exit::done;
  }
  const Results results = conformance::run_suite(
      suite, conformance::by_reset_command(
                 reset, card, transport::Duration(timeout), keying));
  if (!junit.empty())
    io::write_text(junit, conformance::junit_xml(suite, results));
  const bool failed =
      std::ranges::count(results, Verdict::violated, &TestResult::verdict) > 0;
  if (results.back().bad_set_up && !failed) {
    throw world::BadInput(results.back().difference);
  }
  return report_results(suite, results, json);
}

CommandPtr conform_command() { return std::make_unique<ConformCommand>(); }

}  // namespace mondex::cli
