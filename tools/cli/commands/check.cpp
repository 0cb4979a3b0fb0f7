// `mondex check` runs the prover, the explorer and the fuzzer.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "props/explore/find_harm.hpp"
#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/explore.hpp"
#include "tools/cli/commands/fuzz.hpp"
#include "tools/cli/commands/prove.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/trace.hpp"
#include "tools/io/text_file.hpp"
#include "tools/report/page.hpp"
#include "world/errors.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::cli {

struct CheckCommand final : Command {
  std::string variant;
  std::string report;
  std::string trace;
  std::uint64_t seed = 1;
  unsigned threads = cores();

  void declare(Flags& flags) override {
    declare_variant(flags, variant);
    flags.output("--report", report, "Write an HTML report");
    declare_trace(flags, trace);
    flags.number("--seed", seed, "The fuzzer's seed");
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

using world::Verdict;

constexpr const char* kAssumption = "protected messages cannot be forged";

bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  if (a == io::kStandardStream || b == io::kStandardStream) return false;
  std::error_code ignored;
  return equivalent(a, b, ignored) ||
         weakly_canonical(absolute(a)) == weakly_canonical(absolute(b));
}

std::string harm(const world::Replay& replay) {
  const int created = replay.scenes.empty() ? 0 : replay.scenes.back().created;
  if (created != 0) return created > 0 ? "money is created" : "money vanishes";
  const std::vector<std::string> faults = replay.faults();
  return (faults.empty() ? "a property" : faults.front()) + " breaks";
}

class Check {
 public:
  explicit Check(const CheckCommand& command)
      : command_(command), rules_(world::catalogue().rules(command.variant)) {
    run_engines();
    if (verdict_ != Verdict::violated) return;
    auto run = props::find_harm(rules_, {.threads = command.threads});
    if (!run) run = shorter_trace();
    if (run) trace_ = Trace::save(*run, command.variant, command.trace);
  }

  [[nodiscard]] Verdict verdict() const { return verdict_; }

  [[nodiscard]] Json to_json() const {
    Json report{
        {"verdict", word(verdict_)},
        {"summary", summary()},
        {"variant", command_.variant.empty() ? Json() : Json(command_.variant)},
        {"assumes", kAssumption}};
    report.update(engines_);
    if (trace_) trace_->add_to(report);
    return report;
  }

  [[nodiscard]] std::string page() const {
    std::vector<report::Run> runs;
    if (trace_) runs.push_back({"A run that breaks it", trace_->replay});
    for (const props::Witness& witness : explored_.front().witnesses) {
      if (trace_ || !witness.trace) continue;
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
    name_refuted();

    const props::ExploreOptions exploring{
        .budget = {.threads = command_.threads}};
    explored_ =
        explore_each(rules_, default_bounds(exploring.level), exploring, false);
    record("explore", explored_.back().verdict,
           cli::to_json(explored_, exploring));
    for (const props::Exploration& each : explored_) {
      print_row("", fmt::format("{}: {}", each.bounds.flags(),
                                counted(each.statistics.states, "state")));
    }

    const props::FuzzOptions fuzzing{.seed = command_.seed};
    fuzzed_ = props::fuzz(rules_, fuzzing);
    record("fuzz", fuzzed_.verdict, cli::to_json(fuzzed_, fuzzing));
    print_row("assumes", kAssumption);
  }

  void name_refuted() const {
    constexpr std::size_t kNamed = 3;
    std::size_t refuted = 0;
    for (const proofs::Obligation& each : proof_.obligations) {
      if (each.verdict != Verdict::violated) continue;
      if (++refuted <= kNamed) print_row("", "refuted " + each.name);
    }
    if (refuted > kNamed)
      print_row("", fmt::format("and {} more", refuted - kNamed));
  }

  [[nodiscard]] std::optional<world::Scenario> shorter_trace() const {
    const auto& explored = explored_.back().trace;
    const auto& fuzzed = fuzzed_.trace;
    if (!explored || !fuzzed) return explored ? explored : fuzzed;
    return fuzzed->lines.size() < explored->lines.size() ? fuzzed : explored;
  }

  void record(const char* engine, Verdict verdict, const Json& findings) {
    verdict_ = worst(verdict_, verdict);
    engines_[engine] = findings;
    print_row(engine, fmt::format("{:10} {}", word(verdict),
                                  findings["summary"].get<std::string>()));
  }

  void print_row(std::string_view head, std::string_view text) const {
    if (command_.json) return;
    fmt::print("{:9}{}\n", head, text);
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
    return fmt::format("{} in a real run of {}", harm(trace_->replay),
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
  if (!report.empty() && !trace.empty() && same_file(report, trace)) {
    throw world::BadInput("--report and --trace name the same file");
  }
  const Check check(*this);
  if (!report.empty()) io::write_text(report, check.page());
  if (json) {
    print_json(check.to_json());
  } else {
    check.print_conclusion();
  }
  return exit_status(check.verdict());
}

CommandPtr check_command() { return std::make_unique<CheckCommand>(); }

}  // namespace mondex::cli
