#include "tools/cli/check.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "props/hunt.hpp"
#include "tools/cli/explore.hpp"
#include "tools/cli/fuzz.hpp"
#include "tools/cli/prove.hpp"
#include "tools/cli/trace.hpp"
#include "tools/io/text_file.hpp"
#include "tools/report/page.hpp"
#include "world/catalogue.hpp"

namespace mondex::cli {
namespace {

using world::Verdict;

class Check {
 public:
  explicit Check(const CheckCommand& command)
      : command_(command), rules_(world::catalogue().rules(command.variant)) {
    run_engines();
    if (verdict_ != Verdict::violated) return;
    auto run = props::find_loss_or_gain(rules_, {.threads = command.threads});
    if (!run) run = explored_.back().trace;
    if (!run) run = fuzzed_.trace;
    if (run) trace_ = Trace::save(*run, command.variant, command.trace);
  }

  [[nodiscard]] Verdict verdict() const { return verdict_; }

  [[nodiscard]] Json to_json() const {
    Json report{{"verdict", word(verdict_)},
                {"summary", summary()},
                {"variant",
                 command_.variant.empty() ? Json() : Json(command_.variant)}};
    report.update(engines_);
    if (trace_) trace_->add_to(report);
    return report;
  }

  [[nodiscard]] std::string page() const {
    std::vector<report::Run> runs;
    if (trace_) runs.push_back({"A run that breaks it", trace_->replay});
    for (const props::Witness& witness : explored_.front().witnesses) {
      if (!witness.trace) continue;
      runs.push_back(
          {"Witness: " + witness.name, world::replay(rules_, *witness.trace)});
    }
    Json findings = to_json();
    findings.erase("trace");
    return report::page("Mondex check", findings, runs);
  }

  void print_conclusion() const {
    fmt::print("\n");
    if (trace_) {
      trace_->print();
    } else if (verdict_ != Verdict::holds) {
      print_failures(proof_);
      fmt::print("\n");
    }
    fmt::print("{}: {}\n", word(verdict_), summary());
  }

 private:
  void run_engines() {
    const proofs::Options proving{.threads = command_.threads};
    proof_ = proofs::prove(proofs::symbolic_rules(command_.variant), proving);
    record("prove", proof_.verdict(), cli::to_json(proof_, proving));

    const props::ExploreOptions exploring{
        .budget = {.threads = command_.threads}};
    explored_ =
        explore_each(rules_, default_bounds(exploring.level), exploring, false);
    record("explore", explored_.back().verdict,
           cli::to_json(explored_, exploring));

    const props::FuzzOptions fuzzing{.seed = command_.seed};
    fuzzed_ = props::fuzz(rules_, fuzzing);
    record("fuzz", fuzzed_.verdict, cli::to_json(fuzzed_, fuzzing));
  }

  void record(const char* engine, Verdict verdict, const Json& findings) {
    verdict_ = worst(verdict_, verdict);
    engines_[engine] = findings;
    if (command_.json) return;
    fmt::print("{:9}{:10} {}\n", engine, word(verdict),
               findings["summary"].get<std::string>());
    std::fflush(stdout);
  }

  [[nodiscard]] std::string summary() const {
    if (verdict_ == Verdict::holds) {
      return "proved for any number of purses; explored and fuzzed within "
             "bounds";
    }
    if (verdict_ == Verdict::inconclusive) {
      return "no violation was found, but an engine did not finish";
    }
    if (!trace_) {
      return "a proof fails, but no run was found that breaks the purse; an "
             "invariant may be missing, or the fault may be rare";
    }
    const int created = trace_->replay.scenes.back().created;
    return fmt::format("{} in a real run of {}",
                       created > 0   ? "money is created"
                       : created < 0 ? "money vanishes"
                                     : "a property breaks",
                       counted(trace_->replay.scenes.size(), "step"));
  }

  const CheckCommand& command_;
  const Rules<>& rules_;
  Verdict verdict_ = Verdict::holds;
  proofs::Report proof_;
  std::vector<props::Exploration> explored_;
  props::Fuzzing fuzzed_;
  Json engines_;
  std::optional<Trace> trace_;
};

}  // namespace

Exit CheckCommand::run() const {
  if (!report.empty()) io::check_writable(report);
  if (!trace.empty()) io::check_writable(trace);
  const Check check(*this);
  if (!report.empty()) io::write_text(report, check.page());
  if (json) {
    print_json(check.to_json());
  } else {
    check.print_conclusion();
  }
  return exit_status(check.verdict());
}

Exit VariantsCommand::run() const {
  Json list = Json::array();
  for (const auto& [name, change, rules] : world::catalogue().entries()) {
    list.push_back({{"name", name}, {"change", change}});
    if (!json) fmt::print("{:18}{}\n", name, change);
  }
  if (json) print_json({{"variants", list}});
  return Exit::done;
}

}  // namespace mondex::cli
