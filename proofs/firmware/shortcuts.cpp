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
    if (use == Use::needs || next->jumps_indirectly()) return true;
    if (next->mnemonic == Mnemonic::b) open.push_back(next->operands[0].value);
    if (next->mnemonic != Mnemonic::b || next->condition != Condition::always)
      open.push_back(pc + next->size);
  }
  return false;
}

Use use_of_register(const Instruction& instruction, unsigned index) {
  const unsigned bit = 1U << index;
  if ((instruction.reads & bit) != 0 || (instruction.is_call() && index < 4))
    return Use::needs;
  return (instruction.writes & bit) != 0 ? Use::ends : Use::none;
}

/// A compiler spills a register to a fixed offset from the stack pointer.
bool spills_or_reloads(const Instruction& instruction) {
  const Mnemonic mnemonic = instruction.mnemonic;
  return (mnemonic == Mnemonic::ldr || mnemonic == Mnemonic::str) &&
         instruction.operands[1].is_register &&
         instruction.operands[1].value == kSp;
}

Use use_of_spill(const Instruction& instruction, Address offset) {
  if (spills_or_reloads(instruction) && instruction.operands[2].value == offset)
    return instruction.mnemonic == Mnemonic::ldr ? Use::needs : Use::ends;
  return instruction.mnemonic == Mnemonic::pop ? Use::ends : Use::none;
}

/// Other functions use the same part of the stack for other things.
bool are_in_one_call(Program& program, Shortcuts::Site from,
                     Shortcuts::Site to) {
  const auto arrives = [&](const Instruction& at) {
    if (&at == program.at(to.first)) return Use::needs;
    return at.jumps_indirectly() ? Use::ends : Use::none;
  };
  return from.second == to.second &&
         may_be_needed(program, from.first, arrives);
}

}  // namespace

const Shortcuts::Dead& Shortcuts::dead_at(Site site) {
  const auto [entry, is_first] = dead_.try_emplace(site);
  Dead& dead = entry->second;
  if (!is_first) return dead;
  for (unsigned i = 0; i < kSp; ++i) {
    const auto use = [&](const auto& at) { return use_of_register(at, i); };
    if (!may_be_needed(program_, site.first, use)) dead.registers.push_back(i);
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
  if (program_.at(site.first)->mnemonic == Mnemonic::push) return false;
  accesses_[site].insert(place);
  stored_[place].insert(value);
  const auto element = elements_.find(place);
  if (element != elements_.end()) element->second.insert(value);
  return element != elements_.end();
}

bool Shortcuts::varies(Place place) const {
  return stored_.at(place).size() > 1;
}

void Shortcuts::find_more() {
  const auto is_varying = [&](Place place) { return varies(place); };
  std::set<Address> words_pointed_to;
  for (const auto& [site, places] : accesses_) {
    const Instruction& instruction = *program_.at(site.first);
    if (spills_or_reloads(instruction) || instruction.mnemonic == Mnemonic::pop)
      continue;
    for (const Place& place : places) words_pointed_to.insert(place.first / 4);
    // An array is where one instruction comes to several places that vary.
    if (std::ranges::count_if(places, is_varying) < 2) continue;
    for (const Place& place : places) elements_.try_emplace(place);
  }
  for (const auto& [site, places] : accesses_) {
    const Place place = *places.begin();
    if (spills_or_reloads(*program_.at(site.first)) && varies(place) &&
        !words_pointed_to.contains(place.first / 4))
      spills_.emplace(place.first, site);
  }
  dead_.clear();
}

std::size_t Shortcuts::size() const {
  std::size_t size = 0;
  for (const auto& element : elements_) size += 1 + element.second.size();
  return size;
}

}  // namespace mondex::firmware
