// A replayed run for people: plain text, and Mermaid.
#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cstring>

#include "tools/report/replay_formats.hpp"

namespace mondex::formats {
namespace {

using spec::Op;
using world::Replay;
using world::Scene;

bool by_issuer(const Replay& replay, const Scene& scene) {
  return replay.labels.table()[scene.step.op].by == spec::Performer::issuer;
}

/// Prints rows whose columns are wide enough for every total in the run.
class Table {
 public:
  Table(std::ostream& out, const Replay& replay) : out_(out) {
    fit(replay.first_totals);
    for (const Scene& scene : replay.scenes) fit(scene.totals);
  }

  void row(const std::string& number, std::string_view action,
           const world::TotalsText& totals) const {
    out_ << fmt::format("{:>4}  {:<42} {:>{}} {:>{}} {:>{}}\n", number, action,
                        totals.in_purses, widths_.in_purses, totals.in_transit,
                        widths_.in_transit, totals.lost, widths_.lost);
  }

 private:
  void fit(const world::TotalsText& totals) {
    widths_ = {std::max(widths_.in_purses, totals.in_purses.size()),
               std::max(widths_.in_transit, totals.in_transit.size()),
               std::max(widths_.lost, totals.lost.size())};
  }

  std::ostream& out_;
  spec::abstract::Totals<std::size_t> widths_{9, 10, 5};
};

void write_purses(std::ostream& out, const world::Labels& labels,
                  const world::Purses& purses) {
  for (const auto& [n, purse] : purses) {
    out << fmt::format("        {}: {}\n", labels.text(n), labels.text(purse));
  }
}

/// Mermaid reads most punctuation as syntax or markup, but shows an entity
/// code as its character.
std::string mermaid_text(std::string_view text) {
  std::string safe;
  for (std::size_t i = 0; i < text.size(); ++i) {
    const auto c = static_cast<unsigned char>(text[i]);
    const bool in_payment = (c == ':' || c == '@') && i + 1 < text.size() &&
                            text[i + 1] >= '0' && text[i + 1] <= '9';
    const bool plain = c >= 0x80 || std::isalnum(c) != 0 || in_payment ||
                       std::strchr(" ,>()-", c) != nullptr;
    safe += plain ? std::string(1, static_cast<char>(c))
                  : fmt::format("#{};", int{c});
  }
  return safe;
}

}  // namespace

std::string outcome(const Scene& scene) {
  if (scene.refusal.empty()) {
    return scene.changes.empty() ? "nothing changes" : scene.changes;
  }
  return fmt::format("refused ({}): {}{}{}", scene.refusal, scene.cause,
                     scene.changes.empty() ? "" : "; yet ", scene.changes);
}

std::vector<std::string> alarms(const Scene& scene) {
  std::vector<std::string> lines;
  if (scene.created != 0) {
    const bool only_by_totals =
        scene.harm && scene.harm->breaks == world::Harm::Breaks::totals;
    lines.push_back(fmt::format("MONEY {}{}",
                                scene.created > 0 ? "IS CREATED" : "VANISHES",
                                only_by_totals ? ", by Mondex's totals" : ""));
  }
  for (const auto& fault : scene.faults) lines.push_back("VIOLATED " + fault);
  return lines;
}

std::vector<std::string> lanes(const Replay& replay) {
  std::vector<std::string> names{"terminal"};
  for (const auto& entry : replay.labels.by_name())
    names.push_back(entry.second);
  if (std::ranges::any_of(replay.scenes, [&](const Scene& each) {
        return by_issuer(replay, each);
      }))
    names.emplace_back("issuer");
  return names;
}

std::vector<Arrow> arrows(const Replay& replay, const Scene& scene) {
  if (scene.step.op == Op::lose) return {{0, 0, scene.action}};
  const auto& names = replay.labels.by_name();
  const auto lane = static_cast<std::size_t>(
      1 + std::distance(names.begin(), by_issuer(replay, scene)
                                           ? names.end()
                                           : names.find(scene.step.actor)));
  std::vector<Arrow> list{
      {0, lane, scene.action.substr(scene.action.find(' ') + 1)}};
  if (!spec::is_blank(scene.sent)) {
    list.push_back({lane, 0, replay.labels.text(scene.sent)});
  } else if (scene.step.op == Op::authorise && scene.refusal.empty()) {
    list.push_back({lane, 0, replay.labels.text(scene.step.clear)});
  }
  return list;
}

void write_outcome(std::ostream& out, const Scene& scene,
                   std::string_view indent) {
  out << indent << outcome(scene) << '\n';
  for (const auto& line : alarms(scene)) out << indent << line << '\n';
}

void write_explanation(std::ostream& out, const Replay& replay,
                       const std::string& change) {
  const std::vector<std::string> lines = replay.explanation();
  if (lines.empty()) return;
  for (const std::string& line : lines) out << line << '\n';
  if (!change.empty()) out << "The variant: " << change << '\n';
  out << '\n';
}

void write_text(std::ostream& out, const Replay& replay) {
  const Table table(out, replay);
  table.row("step", "", {"in purses", "in transit", "lost"});
  table.row("", "at first", replay.first_totals);
  write_purses(out, replay.labels, replay.first);
  for (const Native::Name n : replay.stolen)
    out << "        " << replay.labels.text(n) << " is stolen\n";
  for (const std::string& fault : replay.first_faults) {
    out << "        VIOLATED " << fault << '\n';
  }
  std::size_t number = 0;
  for (const Scene& scene : replay.scenes) {
    table.row(std::to_string(++number), scene.action, scene.totals);
    write_outcome(out, scene, "        ");
  }
  table.row("", "at the end", replay.totals());
  write_purses(out, replay.labels, replay.last);
}

void write_mermaid(std::ostream& out, const Replay& replay) {
  out << "sequenceDiagram\n";
  std::size_t lane = 0;
  for (const std::string& name : lanes(replay)) {
    out << fmt::format("  participant p{} as {}\n", lane++, mermaid_text(name));
  }
  const auto note = [&](std::size_t over, const std::string& text) {
    out << fmt::format("  Note over p{}: {}\n", over, mermaid_text(text));
  };
  for (const auto& fault : replay.first_faults) note(0, "VIOLATED " + fault);
  const world::TotalsText* shown = &replay.first_totals;
  for (const Scene& scene : replay.scenes) {
    const std::vector<Arrow> list = arrows(replay, scene);
    const char* style = scene.refusal.empty() ? "->>" : "-x";
    for (const Arrow& arrow : list) {
      out << fmt::format("  p{}{}p{}: {}\n", arrow.from, style, arrow.to,
                         mermaid_text(arrow.label));
      style = "-->>";
    }
    if (!scene.refusal.empty()) note(list[0].to, outcome(scene));
    if (!(scene.totals == *shown)) {
      shown = &scene.totals;
      note(0, fmt::format("in purses {}, in transit {}, lost {}",
                          shown->in_purses, shown->in_transit, shown->lost));
    }
    for (const auto& line : alarms(scene)) note(list[0].to, line);
  }
}

}  // namespace mondex::formats
