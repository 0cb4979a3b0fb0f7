// The ways to write a replayed run. docs/playing.md describes each.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <ostream>

#include "world/scenario/replay.hpp"

namespace mondex::formats {

using Json = nlohmann::ordered_json;

/// Writes the harm that the run does, if any, and `change`: what is different
/// about the purse.
void write_explanation(std::ostream& out, const world::Replay& replay,
                       const std::string& change);
/// Writes what a step changed, and then its alarms, a line each.
void write_outcome(std::ostream& out, const world::Scene& scene,
                   std::string_view indent);
void write_text(std::ostream& out, const world::Replay& replay);
void write_itf(std::ostream& out, const world::Replay& replay);
void write_mermaid(std::ostream& out, const world::Replay& replay);

Json to_json(const world::Replay& replay);
Json to_json(const Limits<>& limits);
Json to_json(const world::Labels& labels, const spec::ModelPurse<>& purse);

/// An arrow of a sequence diagram. Lane 0 is the terminal's, the purse named n
/// has lane n, and the issuer's lane comes last.
struct Arrow {
  std::size_t from = 0;
  std::size_t to = 0;
  std::string label;
};

std::vector<std::string> lanes(const world::Replay& replay);
/// Returns an arrow for the command, and one for the reply if there is one.
std::vector<Arrow> arrows(const world::Replay& replay,
                          const world::Scene& scene);
/// Says what the step changed, or why it was refused.
std::string outcome(const world::Scene& scene);
/// Returns a line for each fault, and one more if value appears or vanishes.
std::vector<std::string> alarms(const world::Scene& scene);

}  // namespace mondex::formats
