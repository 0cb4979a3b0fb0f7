#include "proofs/firmware/shortcuts.hpp"

#include <algorithm>
#include <functional>

namespace mondex::firmware {
namespace {

enum class Use : std::uint8_t { none, needs, ends };

/// Does any path from the start come to a need before it comes to an end?
bool may_be_needed(Program& program, Address start,
                   const std::function<Use(const Instruction&)>& use_in) {
  std::set<Address> seen;
  for (std::vector<Address> open{start}; !open.empty();) {
    const Address pc = open.back();
    open.pop_back();
    if (!seen.insert(pc).second) continue;
    const Instruction* next = program.at(pc);
    const Use use = next == nullptr ? Use::needs : use_in(*next);
    if (use == Use::ends) continue;
    if (use == Use::needs) return true;
    const std::vector<Address> successors = next->successors(pc);
    if (successors.empty()) return true;
    open.insert(open.end(), successors.begin(), successors.end());
  }
  return false;
}

Use use_of_register(const Instruction& instruction, unsigned index,
                    const Convention& convention) {
  const bool calls = instruction.control == Control::calls;
  if (instruction.reads[index] ||
      (calls && std::ranges::count(convention.arguments, index) != 0))
    return Use::needs;
  const bool links = calls && index == convention.link;
  return links || instruction.writes[index] ? Use::ends : Use::none;
}

bool spills_or_reloads(const Instruction& instruction) {
  return instruction.spills.any() || instruction.reloads.any();
}

bool follows_pointer(const Instruction& instruction) {
  return !spills_or_reloads(instruction) && !instruction.pops;
}

Use use_of_spill(const Instruction& instruction, Address offset) {
  const StackWords word = StackWords(1) << offset / 4;
  if ((instruction.reloads & word).any()) return Use::needs;
  const bool ends = instruction.pops || (instruction.spills & word).any();
  return ends ? Use::ends : Use::none;
}

/// Other functions use the same part of the stack for other things.
bool are_in_one_call(Program& program, Shortcuts::Site from,
                     Shortcuts::Site to) {
  const auto arrives = [&](const Instruction& at) {
    if (&at == program.at(to.first)) return Use::needs;
    return at.successors(0).empty() ? Use::ends : Use::none;
  };
  return from.second == to.second &&
         may_be_needed(program, from.first, arrives);
}

}  // namespace

const Shortcuts::Dead& Shortcuts::dead_at(Site site) {
  const auto [entry, is_first] = dead_.try_emplace(site);
  Dead& dead = entry->second;
  if (!is_first) return dead;
  const Convention& convention = program_.convention();
  for (unsigned i = 0; i < convention.widths.size(); ++i) {
    const auto use = [&](const auto& at) {
      return use_of_register(at, i, convention);
    };
    if (convention.general[i] && !may_be_needed(program_, site.first, use))
      dead.registers.push_back(i);
  }
  for (const auto& [spill, spilled_at] : spills_) {
    const Address offset = spill - site.second;
    const auto use = [&](const auto& at) { return use_of_spill(at, offset); };
    if (!are_in_one_call(program_, spilled_at, site) ||
        may_be_needed(program_, site.first, use))
      continue;
    for (unsigned i = 0; i < 4; ++i) dead.bytes.push_back(spill + i);
  }
  return dead;
}

void Shortcuts::note_load(Site site, Place place) {
  if (stored_.contains(place)) accesses_[site].insert(place);
}

bool Shortcuts::note_store(Site site, Place place, std::uint32_t value) {
  if (program_.at(site.first)->pushes) return false;
  accesses_[site].insert(place);
  stored_[place].insert(value);
  const auto element = elements_.find(place);
  if (element != elements_.end()) element->second.insert(value);
  return element != elements_.end();
}

bool Shortcuts::varies(Place place) const {
  return stored_.at(place).size() > 1;
}

void Shortcuts::find_spills() {
  std::set<Address> words_pointed_to;
  for (const auto& [site, places] : accesses_) {
    if (!follows_pointer(*program_.at(site.first))) continue;
    for (const Place& place : places) words_pointed_to.insert(place.first / 4);
  }
  const std::size_t known = spills_.size();
  for (const auto& [site, places] : accesses_) {
    if (!spills_or_reloads(*program_.at(site.first))) continue;
    for (const Place& place : places) {
      if (varies(place) && !words_pointed_to.contains(place.first / 4))
        spills_.emplace(place.first, site);
    }
  }
  if (spills_.size() != known) dead_.clear();
}

// An array is where one instruction comes to several places that vary.
void Shortcuts::find_arrays() {
  const auto is_varying = [&](Place place) { return varies(place); };
  for (const auto& [site, places] : accesses_) {
    if (!follows_pointer(*program_.at(site.first)) ||
        std::ranges::count_if(places, is_varying) < 2)
      continue;
    for (const Place& place : places) elements_.try_emplace(place);
  }
}

std::size_t Shortcuts::size() const {
  std::size_t size = 0;
  for (const auto& element : elements_) size += 1 + element.second.size();
  return size;
}

}  // namespace mondex::firmware
