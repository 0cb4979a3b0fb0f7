// `mondex prove` proves the purse for any number of purses.
#include "tools/cli/commands/prove.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/prove_firmware.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/variant_words.hpp"
#include "tools/io/text_file.hpp"
#include "tools/report/page.hpp"
#include "tools/variants/variant.hpp"

namespace mondex::cli {

struct ProveCommand final : Command {
  proofs::Options options{.threads = cores()};
  std::string variant;
  std::string smt2;
  std::string page;
  std::string firmware;
  unsigned clear_records = firmware::Options().clear_records;
  firmware::OwnCommands allowed;

  void declare(Flags& flags) override {
    declare_variant(flags, variant);
    flags
        .text("--only", options.only,
              "Only obligations whose names contain this; * is a wildcard")
        .placeholder("PATTERN");
    flags
        .texts("--without", options.without,
               "Drop an invariant, to see what needs it")
        .placeholder("INVARIANT");
    declare_report(flags, page);
    flags.query_folder("--smt2", smt2, "Write each query as an SMT-LIB file");
    flags
        .number("--timeout", options.timeout_seconds, "Seconds for each query",
                0.001, 1e6)
        .placeholder("S");
    declare_firmware(flags, firmware,
                     "Prove this Cortex-M program, and not the rules' source")
        .excludes("--without");
    flags
        .number("--clear-records", clear_records,
                "Prove a clear's code for any log of up to this many records",
                1, kLogSlots)
        .needs("--firmware");
    declare_allow(flags, allowed);
  }

  [[nodiscard]] Exit run() const override;
  [[nodiscard]] Exit prove_firmware(const proofs::Options& asked) const;
  void write_page(const char* engine, const Json& answer) const;
};

namespace {

using proofs::Obligation;
using proofs::Report;
using world::Verdict;

constexpr std::array kProofLevels = {"purse",  "concrete",     "refinement",
                                     "atomic", "intermediate", "abstract",
                                     "lemma"};

std::size_t count(const Report& report, Verdict verdict) {
  return static_cast<std::size_t>(
      std::ranges::count(report.obligations, verdict, &Obligation::verdict));
}

/// Says how many obligations hold and, if some do not, how many there are.
std::string cell(const Report& report, const std::string& prefix) {
  std::size_t total = 0;
  std::size_t proved = 0;
  for (const Obligation& each : report.obligations) {
    if (!each.name.starts_with(prefix)) continue;
    ++total;
    if (each.verdict == Verdict::holds) ++proved;
  }
  if (total == 0) return ".";
  if (proved == total) return std::to_string(total);
  return fmt::format("{} of {}", proved, total);
}

void print_table(const Report& report) {
  std::vector<std::string> operations;
  for (const Obligation& each : report.obligations) {
    if (std::ranges::count(operations, each.operation()) == 0) {
      operations.push_back(each.operation());
    }
  }
  fmt::print("Obligations proved, by operation and level:\n{:13}    {}\n", "",
             fmt::join(kProofLevels, "   "));
  for (const std::string& operation : operations) {
    fmt::print("{:14}", operation);
    for (const std::string_view level : kProofLevels) {
      fmt::print("{:>{}}",
                 cell(report, fmt::format("{}/{}/", level, operation)),
                 level.size() + 3);
    }
    fmt::print("\n");
  }
}

void print_those(const Report& report, Verdict verdict, const char* label) {
  constexpr std::size_t kExplained = 3;
  std::vector<const Obligation*> told;
  // Starting a payment aborts the last one, so the starts fail whenever abort
  // does. Abort's own counterexample is the clearer one, so it comes first.
  for (const bool of_abort : {true, false}) {
    for (const Obligation& each : report.obligations) {
      if (each.verdict == verdict && !each.explanation.empty() &&
          (each.operation() == "abort") == of_abort)
        told.push_back(&each);
    }
  }
  told.resize(std::min(told.size(), kExplained));
  for (const Obligation* each : told) {
    fmt::print("\n{} {}\n  {}\n", label, each->name,
               fmt::join(each->explanation, "\n  "));
  }
  if (count(report, verdict) > told.size()) fmt::print("\n");
  for (const Obligation& each : report.obligations) {
    if (each.verdict != verdict || std::ranges::count(told, &each) != 0)
      continue;
    fmt::print("{} {}\n", label, each.name);
  }
}

std::string scope(const Report& report, const proofs::Options& options) {
  std::string text = "for any number of purses and any limits";
  if (!options.only.empty()) {
    text += fmt::format("; only those matching '{}', which rest on the others",
                        options.only);
  }
  if (!options.without.empty()) {
    text += fmt::format("; without {}", fmt::join(options.without, ", "));
  }
  if (report.leaves_properties)
    text += "; not its own properties, which `check --safety` proves";
  return text;
}

std::string summary(const Report& report, const proofs::Options& options) {
  const std::string total = counted(report.obligations.size(), "obligation");
  const std::size_t open = count(report, Verdict::inconclusive);
  if (!report.cut_off.empty() && report.verdict() != Verdict::violated)
    return how_far(report);
  switch (report.verdict()) {
    case Verdict::holds:
      return fmt::format("{} proved, {}", total, scope(report, options));
    case Verdict::inconclusive:
      return fmt::format("{} of {} undecided; try a longer --timeout", open,
                         total);
    case Verdict::violated: break;
  }
  return fmt::format("{} of {} refuted{}", count(report, Verdict::violated),
                     total,
                     open == 0 ? "" : fmt::format(", {} undecided", open));
}

}  // namespace

std::string how_far(const Report& report) {
  return fmt::format("{}; {} of {} proved", report.cut_off,
                     count(report, Verdict::holds),
                     counted(report.obligations.size(), "obligation"));
}

Json to_json(const Obligation& obligation) {
  Json entry{{"name", obligation.name}, {"verdict", word(obligation.verdict)}};
  if (!obligation.explanation.empty())
    entry["explanation"] = obligation.explanation;
  return entry;
}

Json to_json(const Report& report, const proofs::Options& options) {
  Json obligations = Json::array();
  for (const Obligation& each : report.obligations)
    obligations.push_back(to_json(each));
  return {{"verdict", word(report.verdict())},
          {"summary", summary(report, options)},
          {"scope", scope(report, options)},
          {"seconds", report.seconds},
          {"made_with", versions()},
          {"obligations", obligations}};
}

void print_failures(const Report& report) {
  print_those(report, Verdict::violated, "REFUTED");
  if (report.cut_off.empty())
    print_those(report, Verdict::inconclusive, "UNDECIDED");
  if (report.verdict() != Verdict::violated) return;
  fmt::print(
      "\nA state shown here satisfies the invariants that the proof assumes of "
      "it,\nbut need not be reachable. `prove --only NAME` shows any one "
      "failure.\n");
}

void ProveCommand::write_page(const char* engine, const Json& answer) const {
  if (page.empty()) return;
  Json findings{{"verdict", answer["verdict"]},
                {"summary", answer["summary"]},
                {"without", options.without},
                {"only", options.only},
                {"partial", !options.only.empty() || !options.without.empty()},
                {"program", firmware},
                {engine, answer}};
  findings.update(about_variant(variant));
  io::write_text(page, report::page("Mondex proof", findings, {}));
}

Exit ProveCommand::prove_firmware(const proofs::Options& asked) const {
  const chip::Image image(firmware);
  stop_cleanly();
  const FirmwareProof proof(image, {asked, clear_records, nullptr, allowed});
  write_page("firmware", proof.json());
  if (json) {
    print_json(proof.json());
  } else {
    proof.print();
  }
  return exit_status(proof.report.verdict());
}

Exit ProveCommand::run() const {
  proofs::Options asked = options;
  asked.smt2 = smt2;
  asked.explain_all = !page.empty();
  if (!firmware.empty()) return prove_firmware(asked);
  const variants::Variant purse = variants::find_like_ours(variant);
  stop_cleanly();
  const Report report = proofs::prove(purse, asked);
  write_page("prove", to_json(report, options));
  if (json) {
    print_json(to_json(report, options));
    return exit_status(report.verdict());
  }
  print_table(report);
  print_failures(report);
  fmt::print("\n{}: {} ({:.1f} s)\n", word(report.verdict()),
             summary(report, options), report.seconds);
  return exit_status(report.verdict());
}

CommandPtr prove_command() { return std::make_unique<ProveCommand>(); }

}  // namespace mondex::cli
