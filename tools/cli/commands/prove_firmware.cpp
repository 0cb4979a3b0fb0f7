#include "tools/cli/commands/prove_firmware.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "proofs/firmware/cases.hpp"
#include "tools/card/key.hpp"
#include "tools/cli/commands/prove.hpp"
#include "tools/cli/progress.hpp"

namespace mondex::cli {
namespace {

class FirmwareAnswer {
 public:
  using Verdict = world::Verdict;

  FirmwareAnswer(const firmware::Report& report,
                 const firmware::Options& options)
      : report_(report), options_(options) {}

  void print() const {
    print_table();
    print_failures();
    if (report_.verdict() == Verdict::holds) {
      fmt::print(
          "\nScope: {}.\nDeepest stack: {} bytes, and what the host's "
          "functions need.\n",
          fmt::join(scope(), ";\n       "), grouped(report_.deepest_stack));
    }
    fmt::print("\n{}: {} ({:.1f} s)\n", word(report_.verdict()), summary(),
               report_.seconds);
  }

  [[nodiscard]] Json json() const {
    Json obligations = Json::array();
    for (const proofs::Obligation& each : report_.obligations) {
      obligations.push_back(cli::to_json(each));
      const auto shown = report_.counterexamples.find(each.name);
      if (shown == report_.counterexamples.end()) continue;
      const firmware::Counterexample& call = shown->second;
      obligations.back()["counterexample"] = {{"slots", call.slots},
                                              {"command", call.command},
                                              {"expected", call.expected},
                                              {"actual", call.actual}};
    }
    const bool holds = report_.verdict() == Verdict::holds;
    return {{"verdict", word(report_.verdict())},
            {"summary", summary()},
            {"scope", fmt::format("{}", fmt::join(scope(), "; "))},
            {"seconds", report_.seconds},
            {"architecture", report_.architecture},
            {"allowed", allowed()},
            {"clear_records", options_.clear_records},
            {"deepest_stack", holds ? Json(report_.deepest_stack) : Json()},
            {"paths", report_.paths},
            {"queries", report_.queries},
            {"obligations", obligations}};
  }

  /// One fault often fails every row, so each cause is told once.
  void print_failures() const {
    std::set<std::string> told;
    for (const Verdict verdict : {Verdict::violated, Verdict::inconclusive}) {
      for (const proofs::Obligation& each : report_.obligations) {
        if (each.verdict != verdict || each.explanation.empty() ||
            !told.insert(each.explanation.front()).second) {
          continue;
        }
        fmt::print("\n{} {}\n  {}\n", cell(each.name), each.name,
                   fmt::join(each.explanation, "\n  "));
      }
    }
    if (report_.verdict() != Verdict::violated) return;
    fmt::print(
        "\nEach refutation was run in the emulator, with the key 00 01 ... 1F."
        "\n`--only NAME` shows any one failure.\n");
  }

 private:
  [[nodiscard]] std::string_view cell(const std::string& name) const {
    const auto found =
        std::ranges::find(report_.obligations, name, &proofs::Obligation::name);
    if (found == report_.obligations.end()) return ".";
    if (found->verdict == Verdict::holds) return "proved";
    if (found->verdict == Verdict::violated) return "REFUTED";
    return found->explanation.empty() ? "stopped" : "UNDECIDED";
  }

  void print_table() const {
    const auto print_row = [](std::string_view heading, const auto& cell_of) {
      std::string line = fmt::format("{:10}", heading);
      for (const std::string_view concern : firmware::kConcerns) {
        line += fmt::format("{:{}}", cell_of(concern),
                            std::max<std::size_t>(concern.size(), 9) + 1);
      }
      fmt::print("{}\n", line.substr(0, line.find_last_not_of(' ') + 1));
    };
    print_row("", [](std::string_view concern) { return concern; });
    std::string last;
    for (const proofs::Obligation& each : report_.obligations) {
      if (std::exchange(last, each.operation()) == each.operation()) continue;
      print_row(last, [&](std::string_view concern) {
        return cell(fmt::format("firmware/{}/{}", last, concern));
      });
    }
  }

  [[nodiscard]] std::vector<std::string> scope() const {
    std::vector<std::string> parts = {
        "any stored purse, any command, and any failures of its storage",
        options_.clear_records == kLogSlots
            ? "a clear of any log"
            : fmt::format("a clear of any log, with the bytes under its code "
                          "proved for up to {} and tried in examples of more",
                          counted(options_.clear_records, "record"))};
    if (!options_.only.empty()) {
      parts.push_back(fmt::format(
          "only those matching '{}', which rest on the others", options_.only));
    }
    return parts;
  }

  [[nodiscard]] std::vector<std::string> allowed() const {
    std::vector<std::string> names;
    for (const firmware::OwnCommand& each : options_.allowed)
      names.push_back(each.name());
    return names;
  }

  [[nodiscard]] std::string of_own_commands() const {
    if (options_.allowed.empty()) return {};
    return fmt::format(", with any answer allowed to {}",
                       fmt::join(allowed(), " and "));
  }

  [[nodiscard]] std::string left_out() const {
    if (options_.clear_records == kLogSlots) return {};
    return fmt::format(
        "; it is only tested, not proved, that a clear of more than {} puts "
        "just those under the MAC, in order, by a sort that ends",
        counted(options_.clear_records, "record"));
  }

  [[nodiscard]] std::string summary() const {
    const auto count = [&](Verdict verdict) {
      return std::ranges::count(report_.obligations, verdict,
                                &proofs::Obligation::verdict);
    };
    const std::string total = counted(report_.obligations.size(), "obligation");
    switch (report_.verdict()) {
      case Verdict::holds:
        return fmt::format(
            "{} proved of the machine code for {}{}{}{}", total,
            report_.architecture, of_own_commands(), left_out(),
            options_.only.empty()
                ? ""
                : "; the obligations that were not asked for are assumed");
      case Verdict::inconclusive:
        if (!report_.cut_off.empty()) return how_far(report_);
        return fmt::format("{} of {} undecided", count(Verdict::inconclusive),
                           total);
      case Verdict::violated: break;
    }
    return fmt::format("{} of {} refuted", count(Verdict::violated), total);
  }

  const firmware::Report& report_;
  const firmware::Options& options_;
};

}  // namespace

void declare_allow(Flags& flags, firmware::OwnCommands& allowed) {
  const auto add = [&allowed](const std::string& given) {
    allowed.insert(firmware::OwnCommand::from(given));
  };
  flags
      .repeated("--allow", add,
                "A command of the card's own, such as 80CA, which may answer "
                "anything")
      .placeholder("CLAINS")
      .needs("--firmware");
}

FirmwareProof::FirmwareProof(const chip::Image& image, firmware::Options asked)
    : options(std::move(asked)) {
  static const card::Key kKey = card::Key::for_tests();
  options.mac = &kKey;
  const ProgressWatch watch;
  firmware::Options watched = options;
  watched.on_progress = std::bind_front(&ProgressWatch::show, &watch);
  report = firmware::prove(image, watched);
}

void FirmwareProof::print() const { FirmwareAnswer(report, options).print(); }

void FirmwareProof::print_failures() const {
  FirmwareAnswer(report, options).print_failures();
}

Json FirmwareProof::json() const {
  return FirmwareAnswer(report, options).json();
}

}  // namespace mondex::cli
