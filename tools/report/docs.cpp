#include "tools/report/docs.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <regex>
#include <sstream>

#include "report_files.hpp"
#include "world/text/names.hpp"

namespace mondex::report {
namespace {

/// Drops links and emphasis. The page's script knows only of backquotes.
std::string without_markup(const std::string& text) {
  static const std::regex kMarkup(R"(\[([^\]]*)\]\([^)]*\)|\*)");
  return std::regex_replace(text, kMarkup, "$1");
}

/// Calls `visit(heading, line)` for each line that is no heading.
void for_each_line(std::string_view page, const auto& visit) {
  std::istringstream lines{std::string(page)};
  std::string heading;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("##")) {
      heading = line.substr(line.find(' ') + 1);
    } else {
      visit(heading, line);
    }
  }
}

std::vector<std::string> list_under(std::string_view page,
                                    std::string_view heading) {
  std::vector<std::string> items;
  for_each_line(page, [&](const auto& under, const auto& line) {
    if (under != heading) return;
    if (line.starts_with("- ")) items.push_back(line.substr(2));
    if (line.starts_with("  ")) items.back() += line.substr(1);
  });
  for (std::string& each : items) each = without_markup(each);
  return items;
}

}  // namespace

// A row begins with its words in backquotes, and its next cell explains them.
nlohmann::ordered_json glossary() {
  const std::regex row(R"(^\| (`[^|]*`) \| ([^|]*) \|)");
  const std::regex quoted("`([^`]*)`");
  nlohmann::ordered_json tables;
  for_each_line(files::kGlossary, [&](const auto& heading, const auto& line) {
    std::smatch cells;
    if (!std::regex_search(line, cells, row)) return;
    for (std::sregex_iterator word(cells[1].first, cells[1].second, quoted);
         word != std::sregex_iterator(); ++word) {
      tables[heading][word->str(1)] = without_markup(cells[2]);
    }
  });
  for (const Refusal each : world::every<Refusal>()) {
    if (each == Refusal::none) continue;
    tables["Refusals"][std::string(world::word(each))] =
        fmt::format("The purse refuses, since {}.", world::cause(each));
  }
  for (const spec::Barrier each : world::every<spec::Barrier>()) {
    tables["Refusals"][std::string(world::word(each))] =
        fmt::format("The step cannot happen, since {}.",
                    world::refusal_cause({.barrier = each}));
  }
  return tables;
}

nlohmann::ordered_json limits_of_proofs() {
  return {{"assumed", list_under(files::kAssurance, "Assumed")},
          {"argued", list_under(files::kAssurance, "Argued, not mechanised")},
          {"safe_leaves_out", list_under(files::kSafety, "What it leaves out")},
          {"firmware_leaves_out",
           list_under(files::kFirmware, "What it leaves out")}};
}

}  // namespace mondex::report
