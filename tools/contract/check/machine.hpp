// A transition system as a file gives it: a model, or a contract automaton.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "tools/contract/language/contract.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::contract {

inline constexpr std::size_t kMaxMachineBytes = 8U << 20U;

/// Takes a word without the comma, semicolon or full stop that may end it, as
/// in a list. It would otherwise make a name of its own.
std::string_view take_name(world::LineReader& in, std::string_view what);
/// Skips any such punctuation that stands alone, and says if a word is left.
bool has_more_names(world::LineReader& in);

struct Machine {
  struct Edge {
    std::string label;
    Id to = 0;
  };
  using CheckLabel = std::function<void(std::string_view)>;

  Names states;  ///< the initial one is first
  std::set<Id> finals;
  std::vector<std::vector<Edge>> edges;

  /// Reads a line `initial S`, `final S...` or `S: label>S...`.
  void read_line(world::LineReader& in, const CheckLabel& check_label);
  Id state(std::string_view name);
  /// Reads a state that this line refers to but does not create. `check_states`
  /// makes sure that some edge has it.
  Id mention(world::LineReader& in) {
    return mention(take_name(in, "a state"), in.line());
  }
  Id mention(std::string_view name, std::size_t line);
  void add_edge(std::string_view from, std::string_view label,
                std::string_view to, std::size_t line);
  /// Throws BadInput if a mentioned state does not exist, or if no run can take
  /// some edge. Either slip could make a clause hold for the wrong reason.
  void check_states(std::string_view file, bool all_reachable = true) const;
  /// Describes each state that is not final and has no edge, as a misspelt
  /// target would be.
  [[nodiscard]] std::vector<std::string> dead_ends() const;

  std::map<Id, std::size_t> line_of_mention;
  std::map<Id, std::size_t> line_of_edges;
};

/// A party makes an internal move by itself, whatever the agreement.
inline bool is_internal(std::string_view label) {
  return label.starts_with("tau_");
}

}  // namespace mondex::contract
