// The monitor and the model checker against the recursive semantics.
#include <map>
#include "tests/support/catch.hpp"

#include "tests/support/formulas.hpp"
#include "tests/support/property.hpp"
#include "tools/contract/check/check.hpp"
#include "tools/contract/monitor/log_monitor.hpp"
#include "tools/contract/monitor/scenario_monitor.hpp"

namespace mondex::test::formulas {
namespace {

using contract::Contract;
using contract::Enforcement;
using contract::Outcome;

Contract contract_of(const Tree& clause) {
  RC_LOG() << text(clause) << '\n';
  return contract::parse_contract(kDeclarations +
                                  ("rule: " + text(clause) + ";"));
}

std::string log_of(const Run& run) {
  std::string log;
  for (std::size_t i = 0; i < run.steps.size(); ++i) {
    log += (run.t[i] ? "t? " : "") + step_text(run.steps[i]) + "\n";
  }
  return log + (run.t.back() ? "t?" : "");
}

TEST_CASE("the monitor agrees with the semantics on every prefix of a run") {
  std::map<std::string_view, int> seen;
  check_property(30, [&] {
    const Tree clause = any_clause(1 + below(4));
    Contract contract = contract_of(clause);
    Run run{{}, {below(2) == 1}};
    while (run.steps.size() < 7) {
      RC_LOG() << log_of(run) << "\n\n";
      const auto outcome = contract::audit_log(contract, Enforcement::history,
                                               log_of(run), "log")
                               .outcome();
      RC_ASSERT((outcome == "holds") == holds(clause, run));
      ++seen[outcome];
      run.steps.push_back(any_step());
      run.t.push_back(below(2) == 1);
    }
  });
  for (const char* outcome : {"holds", "unmet", "violated"})
    CHECK(seen[outcome] > 1000);
}

TEST_CASE("what is left of a contract judges the rest of a run alike") {
  check_property(20, [&] {
    const Tree clause = any_clause(1 + below(4));
    Contract contract = contract_of(clause);
    Run whole{{}, {below(2) == 1}};
    for (int i = below(7); i > 0; --i) {
      whole.steps.push_back(any_step());
      whole.t.push_back(below(2) == 1);
    }
    const int cut = below(static_cast<int>(whole.t.size()));
    const auto steps = whole.steps.begin() + cut;
    const auto t = whole.t.begin() + cut;
    const Run first{{whole.steps.begin(), steps}, {whole.t.begin(), t + 1}};
    const Run rest{{steps, whole.steps.end()}, {t, whole.t.end()}};
    std::string left;
    contract::audit_log(contract, Enforcement::history, log_of(first), "",
                        &left);
    RC_LOG() << log_of(whole) << "\nafter " << cut << ":\n" << left;
    Contract again = contract::parse_contract(left);
    RC_ASSERT(contract::audit_log(again, Enforcement::history, log_of(rest), "")
                  .findings.empty() == holds(clause, whole));
  });
}

TEST_CASE("what is left of a contract is withdrawn as the contract would be") {
  int failures = 0;
  check_property(20, [&] {
    const std::string rule = text(any_clause(1 + below(4)));
    if (rule.find('*') != std::string::npos) return;
    const auto steps = [] {
      std::string log;
      for (int i = below(4); i > 0; --i)
        log += (below(2) == 1 ? "t? " : "") + step_text(any_step()) + "\n";
      return log;
    };
    const std::string first = steps();
    const std::string rest = steps() + "me_withdraw_rule\n" + steps();
    const auto keeps = [](const std::string& rules, const std::string& log,
                          std::string* left) {
      RC_LOG() << rules << '\n' << log;
      Contract contract = contract::parse_contract(rules);
      return contract::audit_log(contract, Enforcement::history, log, "", left)
          .findings.empty();
    };
    const std::string rules =
        kDeclarations + ("rule: " + rule + "; w: always P(me_withdraw_rule);");
    std::string left;
    keeps(rules, first, &left);
    const bool kept = keeps(rules, first + rest, nullptr);
    RC_ASSERT(keeps(left, rest, nullptr) == kept);
    failures += kept ? 0 : 1;
  });
  CHECK(failures > 100);
}

/// Three states. 0 is initial, 2 is final and all can reach it; t holds in 1.
struct Model {
  std::vector<std::vector<std::pair<std::string, std::size_t>>> edges{3};
  std::string text = "initial 0\nfinal 2\nprop t 1\n";

  Model() {
    for (std::size_t from = 0; from < 3; ++from) {
      add(from, (from + 1) % 3);
      if (below(2) == 1) add(from, static_cast<std::size_t>(below(3)));
    }
  }

  void add(std::size_t from, std::size_t to) {
    const std::string& step = edges[from].emplace_back(any_step(), to).first;
    text += std::to_string(from) + ": " + step_text(step) + ">" +
            std::to_string(to) + "\n";
  }

  /// Is there a finished run of at most `more` further steps that fails it?
  bool fails(const Tree& clause, const Run& run, std::size_t state,
             std::size_t more) const {
    if (state == 2 && !holds(clause, run)) return true;
    return more > 0 && std::ranges::any_of(edges[state], [&](const auto& edge) {
             Run longer = run;
             longer.steps.push_back(edge.first);
             longer.t.push_back(edge.second == 1);
             return fails(clause, longer, edge.second, more - 1);
           });
  }
};

TEST_CASE(
    "the model checker agrees with the semantics on the runs of a model") {
  std::map<Outcome, int> seen;
  check_property(5, [&] {
    const Tree clause = any_clause(1 + below(3));
    const Model model;
    RC_LOG() << model.text;
    Contract contract = contract_of(clause);
    const auto found =
        contract::check_on_model(contract, model.text, "model", {}).at(0);
    const auto fails_within = [&](std::size_t steps) {
      return model.fails(clause, {{}, {false}}, 0, steps);
    };
    const std::size_t length = found.steps.size();
    ++seen[found.outcome];
    if (found.outcome == Outcome::holds) RC_ASSERT(!fails_within(7));
    if (found.outcome == Outcome::violated) RC_ASSERT(fails_within(length + 2));
    if (found.outcome == Outcome::unmet)
      RC_ASSERT(fails_within(length) && !fails_within(length - 1));
  });
  CHECK(seen.size() == 3);
  for (const Outcome outcome :
       {Outcome::holds, Outcome::unmet, Outcome::violated})
    CHECK(seen[outcome] > 10);
}

/// It has a residual for each history of thirty steps.
Contract long_memory() {
  std::string rule = "actions a b; rule: always [a";
  for (int i = 0; i < 30; ++i) rule += ".any";
  return contract::parse_contract(rule + "] F(b);");
}

TEST_CASE("a step leaves little behind, and a search nothing") {
  Contract contract = long_memory();
  const auto at_first = contract.clauses.size();
  std::string log;
  for (int i = 0; i < 1000; ++i) log += i * i % 1009 % 2 == 0 ? "a\n" : "-\n";
  CHECK(contract::audit_log(contract, Enforcement::history, log, "log")
            .findings.empty());
  const auto later = contract.clauses.size();
  CHECK(later.clauses - at_first.clauses < 1100);
  CHECK(later.bytes - at_first.bytes > 100'000);

  const auto found =
      contract::check_on_model(contract, "initial 0\nfinal 0\n0: a>0 ->0",
                               "model", {.max_states = 1000});
  CHECK(found.at(0).outcome == Outcome::inconclusive);
  CHECK(contract.clauses.size().clauses == later.clauses);
}

TEST_CASE("residuals stop at the limit on their memory") {
  Contract contract = long_memory();
  auto full = contract.clauses.size();
  full.bytes = contract::kMaxClauseBytes;
  contract.clauses.shrink(full);
  const auto found = contract::check_on_model(
      contract, "initial 0\nfinal 0\n0: a>0", "model", {});
  CHECK_THAT(found.at(0).why, Catch::Matchers::ContainsSubstring("1 GiB"));
}

TEST_CASE("a debit is seen under whatever operation makes it") {
  struct Greedy final : Rules<> {
    Reply<> resend(Purse<>& purse) const override {
      if (purse.status == Status::epa && purse.balance > 0) --purse.balance;
      return Rules::resend(purse);
    }
  } const greedy;
  Contract contract = contract::parse_contract(
      "actions debit; once: always [debit] always F(debit);");
  const auto found = contract::check_on_purse(
                         contract, greedy, {{.max_seq = 1, .balance = 2}}, {})
                         .at(0);
  CHECK(found.outcome == Outcome::violated);
  CHECK(found.steps.size() == 4);
}

TEST_CASE("a check follows a refusal that changes the purse") {
  struct Sly final : Rules<> {
    Reply<> resend(Purse<>& purse) const override {
      if (purse.status == Status::epa) purse.balance = 0;
      return {Refusal::not_waiting};
    }
  } const sly;
  Contract contract = contract::parse_contract(
      "actions debit; once: always [debit] always F(debit);");
  const auto found = contract::check_on_purse(
                         contract, sly, {{.max_seq = 1, .balance = 2}}, {})
                         .at(0);
  CHECK(found.outcome == Outcome::violated);
  CHECK(found.steps.size() == 4);
}

TEST_CASE("an audit sees what a wrong purse does on the side") {
  struct Sly final : Rules<> {
    Reply<> resend(Purse<>& purse) const override {
      --purse.balance;
      return {Refusal::not_waiting};
    }
    Reply<> increase(Purse<>& purse, Seq /*amount*/) const override {
      if (purse.status == Status::epa) purse.status = Status::epr;
      return {};
    }
  } const sly;
  Contract contract = contract::parse_contract(
      "actions debit; props debited;"
      "once: always [debit] always F(debit);"
      "kept: always [debited?] always F(!debited?);");
  const auto findings = [&](const std::string& steps) {
    const world::Scenario run = world::parse_scenario(
        "purse a 9\npurse b 0\npurse c 0\n"
        "a startFrom b 1 0\nb startTo a 1 0\na req\n"
        "b val\nc abort\nc abort\n" +
            steps,
        "run");
    return audit_scenario(contract, Enforcement::history, sly, run).findings;
  };
  CHECK(findings("").empty());
  CHECK(findings("a resend").at(0).what == "once");
  CHECK(findings("a increase 0\nc abort").at(0).kind ==
        contract::Finding::Kind::violated);
}

/// The first step at which the clause fails in a run of two purses, or 0.
std::size_t first_finding(const Rules<>& purse, const std::string& clause,
                          const std::string& steps) {
  Contract contract = contract::parse_contract(
      "actions credit abort log; rule: " + clause + ";");
  const auto found =
      audit_scenario(
          contract, Enforcement::history, purse,
          world::parse_scenario("purse a 9\npurse b 0\n" + steps, "run"))
          .findings;
  return found.empty() ? 0 : found[0].step;
}

TEST_CASE("a refusal is only what it does, not what was asked") {
  struct Sulky final : Rules<> {
    Reply<> val(Purse<>& purse, Payment<> /*p*/) const override {
      purse.status = Status::ea_from;
      return {Refusal::not_waiting};
    }
  } const sulky;
  const std::string run = "a startFrom b 1 0\nb startTo a 1 0\na req\nb val";
  CHECK(first_finding(sulky, "always F(credit)", run) == 0);
  CHECK(first_finding(sulky, "always F(abort & !log)", run) == 4);
}

TEST_CASE("a record that is written over another is logged") {
  struct OneSlot final : Rules<> {
    Reply<> abort(Purse<>& purse) const override {
      purse.log = {};
      return Rules::abort(purse);
    }
  } const one_slot;
  CHECK(first_finding(one_slot, "always F(abort & !log)",
                      "b startTo a 1 0\nb abort\nb startTo a 1 0\nb abort") ==
        0);
}

}  // namespace
}  // namespace mondex::test::formulas
