// `mondex check` asks two questions: does the purse keep our specification, and
// is the money safe?
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/explore.hpp"
#include "tools/cli/commands/fuzz.hpp"
#include "tools/cli/commands/prove.hpp"
#include "tools/cli/commands/prove_firmware.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/proof_files.hpp"
#include "tools/cli/safety_report.hpp"
#include "tools/cli/trace.hpp"
#include "tools/cli/variant_words.hpp"
#include "tools/io/text_file.hpp"
#include "tools/report/page.hpp"
#include "world/errors.hpp"
#include "world/stop.hpp"

namespace mondex::cli {

struct CheckCommand final : Command {
  std::string variant;
  std::string report;
  std::string trace;
  bool only_safety = false;
  bool stolen = false;
  safety::Options options{.threads = cores()};
  std::string smt2;
  std::string firmware;
  firmware::OwnCommands allowed;
  std::string invariant;
  ProofFiles saved;

  void declare(Flags& flags) override {
    declare_variant(flags, variant);
    declare_report(flags, report);
    declare_trace(flags, trace);
    flags.number("--seed", options.seed, "The fuzzer's seed");
    flags.toggle(
        "--safety", only_safety,
        "Ask only whether the money is safe, whatever our specification says");
    flags
        .toggle("--stolen", stolen,
                "Let any number of stolen cards forge what their keys allow")
        .needs("--safety");
    flags
        .text("--only", options.only,
              "Ask about one claim, such as recoverable")
        .placeholder("CLAIM")
        .needs("--safety");
    flags
        .number("--timeout", options.timeout_seconds,
                "Seconds to look for a proof of safety", 0.001, 1e6)
        .placeholder("S");
    flags.query_folder("--smt2", smt2,
                       "Write the obligations of safety as SMT-LIB files");
    flags
        .input("--invariant", invariant,
               "Check the invariant in this file, and search for none")
        .needs("--safety");
    flags
        .output("--save-invariant", saved.invariant,
                "Write the invariant and the recoveries, if it is safe")
        .needs("--safety");
    flags
        .output("--certificate", saved.certificate,
                "Write a proof for Coq to check, if it is safe")
        .needs("--safety")
        .excludes("--only")
        .excludes("--stolen");
    declare_firmware(flags, firmware, "Also prove this Cortex-M program")
        .excludes("--safety");
    declare_allow(flags, allowed);
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

using world::Verdict;

bool same_file(const std::filesystem::path& a, const std::filesystem::path& b) {
  if (a == io::kStandardStream || b == io::kStandardStream) return false;
  std::error_code ignored;
  return equivalent(a, b, ignored) ||
         weakly_canonical(absolute(a)) == weakly_canonical(absolute(b));
}

void require_different(
    const std::vector<std::pair<const char*, std::string>>& outputs) {
  for (auto a = outputs.begin(); a != outputs.end(); ++a) {
    for (const auto& [flag, file] : std::span(a + 1, outputs.end())) {
      if (a->second.empty() || file.empty() || !same_file(a->second, file))
        continue;
      throw world::BadInput(
          fmt::format("{} and {} name the same file", a->first, flag));
    }
  }
}

class Check {
 public:
  explicit Check(const CheckCommand& command)
      : command_(command), variant_(variants::find(command.variant)) {
    if (command.stolen) variant_ = safety::with_thief(variant_);
  }

  /// Prints a row for each engine as it finishes.
  void run() {
    stop_cleanly();
    if (!command_.only_safety) run_engines();
    ask_about_safety();
    const auto run = safety_.attack() ? safety_.attack() : shorter_trace();
    if (run && !trace_) save_trace(*run);
  }

  void save_proof() const {
    if (verdict_ != Verdict::holds) return;
    command_.saved.write(command_.variant, variant_,
                         safety_.answer.proof.argument, command_.options);
  }

  [[nodiscard]] Verdict verdict() const { return verdict_; }

  [[nodiscard]] Json to_json() const {
    Json report{
        {"verdict", word(verdict_)},
        {"summary", summary()},
        {"variant", command_.variant.empty() ? Json() : Json(command_.variant)},
        {"assumes", assumption(command_.stolen)},
        {"seed", command_.options.seed},
        {"made_with", versions()}};
    if (command_.stolen) report["stolen"] = true;
    report.update(engines_);
    safety_.add_to(report);
    if (trace_) trace_->add_to(report);
    return report;
  }

  [[nodiscard]] std::string page() const {
    std::vector<report::Run> runs;
    if (trace_) {
      runs.emplace_back("A run that breaks it", variant_.native, trace_->run,
                        trace_->checks);
    }
    if (!trace_ && !explored_.empty()) {
      for (const props::Witness& witness : explored_.front().witnesses) {
        if (!witness.trace) continue;
        runs.emplace_back("A run in which " + witness.name, variant_.native,
                          *witness.trace);
      }
    }
    Json findings = to_json();
    findings.erase("trace");
    findings.update(about_variant(command_.variant));
    findings["only"] = command_.options.only;
    findings["program"] = command_.firmware;
    findings["safety"].swap(findings["safety_details"]);
    findings["safety"]["verdict"] = safety_.word();
    return report::page("Mondex check", findings, runs);
  }

  void print_conclusion() const {
    if (!command_.only_safety) fmt::print("\n");
    if (trace_) {
      if (!has_printed_trace_) trace_->print();
      name_refuted();
    } else if (command_.only_safety) {
      safety_.print_reasons();
    } else if (proof_.verdict() != Verdict::holds) {
      print_failures(proof_);
      fmt::print("\n");
    }
    if (command_.only_safety) safety_.print_claims();
    if (machine_code_) machine_code_->print_failures();
    for (const auto& file :
         {command_.saved.invariant, command_.saved.certificate}) {
      if (file.empty()) continue;
      fmt::print("{} {}written.\n", file,
                 verdict_ == Verdict::holds ? "was " : "was not ");
    }
    if (command_.only_safety && verdict_ == Verdict::holds)
      print_scope(command_.stolen);
    fmt::print("{}: {}\n",
               command_.only_safety ? safety_.word() : word(verdict_),
               summary());
  }

 private:
  /// Without --safety the verdict is about our specification. A variant's own
  /// property is no part of that, but one that breaks or is unproved must not
  /// pass.
  [[nodiscard]] Verdict verdict_with(const safety::Answer& answer) const {
    const bool counts = command_.only_safety || safety_.attack() ||
                        world::must_stop() ||
                        !variant_.native.properties.empty();
    return counts ? worst(verdict_, answer.verdict) : verdict_;
  }

  void save_trace(const world::Scenario& run) {
    trace_ = Trace::save(
        run, command_.variant, command_.trace,
        command_.only_safety ? world::Checks::safety : world::Checks::all);
  }

  /// The other claims may take much longer to judge.
  void tell_at_once(const safety::Claim& claim, bool is_final) {
    if (is_final) {
      save_trace(claim.attack.value_or(world::Scenario{}));
      if (trace_) trace_->print();
      has_printed_trace_ = true;
      std::fflush(stdout);
    } else if (!has_printed_trace_) {
      fmt::print(
          stderr,
          "{} is violated. Judging the other claims; Ctrl-C stops that.\n",
          claim.name);
    }
  }

  void ask_about_safety() {
    safety::Options options = command_.options;
    options.smt2 = command_.smt2;
    options.invariant = command_.invariant;
    options.stop_at_harm = !command_.only_safety;
    if (command_.only_safety && !command_.json)
      options.on_attack = std::bind_front(&Check::tell_at_once, this);
    safety_ =
        SafetyReport::of(safety::decide(variant_, options), variant_.native);
    verdict_ = verdict_with(safety_.answer);
    if (command_.only_safety) return;
    print_row("safety",
              fmt::format("{:10} {}", safety_.word(), safety_.summary));
    print_row("assumes", assumption(command_.stolen));
  }

  void run_engines() {
    const proofs::Options proving{.threads = command_.options.threads,
                                  .explain_all = !command_.report.empty()};
    if (!command_.firmware.empty()) {
      firmware::Options asked{proving};
      asked.allowed = command_.allowed;
      const FirmwareProof& proof =
          machine_code_.emplace(chip::Image(command_.firmware), asked);
      record("firmware", proof.report.verdict(), proof.json());
    }
    proof_ = proofs::prove(variant_, proving);
    record("prove", proof_.verdict(), cli::to_json(proof_, proving));

    const props::ExploreOptions exploring{
        .budget = {.threads = command_.options.threads}};
    explored_ = explore_each(variant_.native, default_bounds(exploring.level),
                             exploring, false);
    record("explore", explored_.back().verdict,
           cli::to_json(explored_, exploring));
    for (const props::Exploration& each : explored_) {
      print_row("", fmt::format("{}: {}", each.bounds.flags(),
                                counted(each.statistics.states, "state")));
    }

    const props::FuzzOptions fuzzing{.seed = command_.options.seed,
                                     .threads = cores()};
    fuzzed_ = props::fuzz(variant_.native, fuzzing);
    record("fuzz", fuzzed_.verdict, cli::to_json(fuzzed_, fuzzing));
  }

  void name_refuted() const {
    constexpr std::size_t kNamed = 3;
    std::size_t refuted = 0;
    for (const proofs::Obligation& each : proof_.obligations) {
      if (each.verdict != Verdict::violated) continue;
      if (refuted++ == 0) fmt::print("The proof fails too:\n");
      if (refuted <= kNamed) fmt::print("  refuted {}\n", each.name);
    }
    if (refuted > kNamed) fmt::print("  and {} more\n", refuted - kNamed);
    if (refuted > 0) fmt::print("\n");
  }

  [[nodiscard]] std::optional<world::Scenario> shorter_trace() const {
    if (explored_.empty()) return std::nullopt;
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
    if (command_.only_safety || safety_.attack()) return safety_.summary;
    if (verdict_ == Verdict::holds) {
      return "proved for any number of purses; explored and fuzzed within "
             "bounds";
    }
    if (verdict_ == Verdict::inconclusive) {
      return world::must_stop()
                 ? "interrupted, with no violation in what was finished"
                 : "no violation was found, but an engine did not finish";
    }
    if (machine_code_ && machine_code_->report.verdict() == Verdict::violated)
      return command_.firmware + " is not the purse that is proved";
    const std::string fault =
        trace_ ? harm_in(trace_->replay) : "a proof fails";
    return fmt::format(
        safety_.answer.verdict == Verdict::holds
            ? fmt::runtime("the money is safe, but the purse does not keep our "
                           "specification: {}")
            : fmt::runtime("the purse does not keep our specification: {}; "
                           "`check --safety` "
                           "shows why its safety is unknown"),
        fault);
  }

  const CheckCommand& command_;
  variants::Variant variant_;
  Verdict verdict_ = Verdict::holds;
  proofs::Report proof_;
  std::optional<FirmwareProof> machine_code_;
  std::vector<props::Exploration> explored_;
  props::Fuzzing fuzzed_;
  Json engines_ = Json::object();
  SafetyReport safety_;
  std::optional<Trace> trace_;
  bool has_printed_trace_ = false;
};

}  // namespace

Exit CheckCommand::run() const {
  require_different({{"--report", report},
                     {"--trace", trace},
                     {"--save-invariant", saved.invariant},
                     {"--certificate", saved.certificate}});
  saved.require_coq_name();
  // Our specification is not about a protocol that stands alone.
  CheckCommand asked = *this;
  asked.only_safety |= (firmware.empty() ? variants::find(variant)
                                         : variants::find_like_ours(variant))
                           .native.table.stands_alone;
  Check check(asked);
  check.run();
  check.save_proof();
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
