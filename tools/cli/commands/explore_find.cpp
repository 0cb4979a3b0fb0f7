#include "tools/cli/commands/explore_find.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "props/explore/find_state.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/trace.hpp"
#include "tools/variants/variant.hpp"

namespace mondex::cli {
namespace {

using props::StateSearch;

/// The usual two worlds have one record in each log, which is too few for many
/// questions. So the world of the flags' own defaults comes first.
std::vector<world::Bounds> worlds_to_search(const FindRequest& request) {
  if (request.bounds) return {*request.bounds};
  std::vector<world::Bounds> worlds = default_bounds(props::Level::concrete);
  worlds.insert(worlds.begin(), world::Bounds{});
  return worlds;
}

class Finder {
 public:
  explicit Finder(const FindRequest& request) : request_(request) {
    const std::vector<world::Bounds> worlds = worlds_to_search(request);
    read_conditions(std::ranges::max(worlds, {}, &world::Bounds::purses));
    for (const world::Bounds& bounds : worlds) {
      if (has_purses_named(bounds) && may_go_on()) search(bounds);
    }
    if (!shortest_.run) return;
    trace_ = Trace::save(*shortest_.run, request.variant, request.trace);
  }

  [[nodiscard]] Exit status() const {
    if (trace_) return Exit::done;
    return is_cut_off() ? Exit::inconclusive : Exit::refused;
  }

  void print() const {
    for (const auto& [bounds, statistics, run] : searches_) {
      fmt::print("{}\n  searched   {}, depth {}\n", bounds.flags(),
                 counted(statistics.states, "state"), statistics.depth);
    }
    fmt::print("\n");
    if (trace_) trace_->print();
    fmt::print("{}: {}\n", answer(), summary());
  }

  [[nodiscard]] Json to_json() const {
    Json report{{"verdict", answer()},
                {"summary", summary()},
                {"conditions", request_.conditions},
                {"states", states()}};
    for (const auto& [bounds, s, run] : searches_) {
      report["scenarios"].push_back(
          {{"flags", bounds.flags()},
           {"states", s.states},
           {"depth", s.depth},
           {"checked_depth", s.checked_depth ? Json(*s.checked_depth) : Json()},
           {"found", run.has_value()}});
    }
    if (trace_) trace_->add_to(report);
    return report;
  }

 private:
  void read_conditions(const world::Bounds& largest) {
    const world::Scenario setting =
        largest.scenario(variants::find(request_.variant).native.table, {});
    for (const std::string& text : request_.conditions) {
      conditions_.push_back(world::parse_condition(text, setting));
    }
  }

  [[nodiscard]] bool has_purses_named(const world::Bounds& bounds) const {
    return std::ranges::all_of(conditions_, [&](const world::Expectation& e) {
      return e.purse <= bounds.purses;
    });
  }

  void search(const world::Bounds& bounds) {
    const spec::Protocol<> protocol = variants::find(request_.variant).native;
    props::ExploreOptions options = request_.options;
    const ProgressWatch watch(options.budget);
    const StateSearch& last = searches_.emplace_back(
        props::find_state(protocol, bounds, conditions_, options));
    if (length(last) < length(shortest_)) shortest_ = last;
  }

  static std::size_t length(const StateSearch& search) {
    return search.run ? search.run->lines.size() : SIZE_MAX;
  }

  /// The last search that was cut off, if any was.
  [[nodiscard]] const props::Statistics* cut_off() const {
    const props::Statistics* last = nullptr;
    for (const StateSearch& each : searches_) {
      if (!each.statistics.cut_off.empty()) last = &each.statistics;
    }
    return last;
  }

  [[nodiscard]] bool is_cut_off() const { return cut_off() != nullptr; }

  [[nodiscard]] bool may_go_on() const {
    return !is_cut_off() || cut_off()->ended_at_max_depth();
  }

  [[nodiscard]] std::uint64_t states() const {
    std::uint64_t sum = 0;
    for (const StateSearch& each : searches_) sum += each.statistics.states;
    return sum;
  }

  [[nodiscard]] const char* answer() const {
    if (trace_) return "found";
    return is_cut_off() ? "inconclusive" : "none";
  }

  [[nodiscard]] std::string summary() const {
    if (trace_) {
      return fmt::format("after {}, with {}",
                         counted(length(shortest_), "step"),
                         shortest_.bounds.flags());
    }
    if (is_cut_off()) return how_far(*cut_off());
    return fmt::format("no such state among all {} within these bounds{}",
                       grouped(states()),
                       request_.options.symmetry ? ", up to purse names" : "");
  }

  const FindRequest& request_;
  std::vector<world::Expectation> conditions_;
  std::vector<StateSearch> searches_;
  StateSearch shortest_;
  std::optional<Trace> trace_;
};

}  // namespace

Exit explore_find(const FindRequest& request, bool json) {
  const Finder finder(request);
  if (json) {
    print_json(finder.to_json());
  } else {
    finder.print();
  }
  return finder.status();
}

}  // namespace mondex::cli
