#include "proofs/firmware/thumb/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace mondex::firmware {
namespace {

using Addresses = std::vector<Address>;
using Edges = std::map<Address, Addresses>;

Addresses successors(const Instruction* instruction, Address address) {
  if (instruction == nullptr || instruction->jumps_indirectly()) return {};
  const Address next = address + instruction->size;
  if (instruction->mnemonic != Mnemonic::b) return {next};
  const Address target = instruction->operands[0].value;
  if (instruction->condition == Condition::always) return {target};
  return {next, target};
}

/// The word that the instruction reaches as [sp, #offset], if it is of this
/// kind.
StackWords stack_word(const Instruction& instruction, Mnemonic kind) {
  StackWords words;
  if (instruction.mnemonic == kind && instruction.operands[1].value == kSp)
    words.set(instruction.operands[2].value / 4);
  return words;
}

/// Takes out of `unseen` all that `start` reaches within it, and lists each
/// after all that it leads to.
Addresses search(Edges& edges, Address start, std::set<Address>& unseen) {
  Addresses finished;
  std::vector<std::pair<Address, std::size_t>> open;
  if (unseen.erase(start) != 0) open.emplace_back(start, 0);
  while (!open.empty()) {
    auto& [address, followed] = open.back();
    if (followed == edges[address].size()) {
      finished.push_back(address);
      open.pop_back();
    } else if (const Address next = edges[address][followed++];
               unseen.erase(next) != 0) {
      open.emplace_back(next, 0);
    }
  }
  return finished;
}

class FlowBuilder {
 public:
  FlowBuilder(Program& program, Address root) : program_(program) {
    for (Addresses open{root}; !open.empty();) {
      const Address address = open.back();
      open.pop_back();
      if (!flow.try_emplace(address).second) continue;
      after_[address] = successors(program.at(address), address);
      for (const Address next : after_[address]) {
        before_[next].push_back(address);
        open.push_back(next);
      }
    }
    std::set<Address> all;
    for (auto& [address, place] : flow) {
      place.is_join = before_[address].size() > (address == root ? 0 : 1);
      all.insert(address);
    }
    rank({root}, all);
    find_what_is_live();
  }

  Flow flow;

 private:
  /// Kosaraju's algorithm gives the loops in order. Taking the head out of a
  /// loop shows those inside it, as in Bourdoncle's weak topological order.
  void rank(const Addresses& starts, std::set<Address> part) {
    std::set<Address> unseen = part;
    Addresses order;
    for (const Address start : starts)
      std::ranges::copy(search(after_, start, unseen), back_inserter(order));
    std::ranges::reverse(order);
    for (const Address head : order) {
      Addresses loop = search(before_, head, part);
      if (loop.empty()) continue;
      loop.pop_back();
      flow[head].rank = ranked_++;
      if (!loop.empty()) rank(after_[head], {loop.begin(), loop.end()});
      flow[head].rank_again = ranked_++;
    }
  }

  /// A call is taken to read none of its arguments, since how many it has is
  /// not known. A return is taken to read its result.
  void find_what_is_live() {
    constexpr unsigned kResult = 1;
    constexpr unsigned kLostInCall = 0x500F;
    StackWords stored;
    for (const auto& [address, next] : after_) {
      if (const Instruction* instruction = program_.at(address))
        stored |= stack_word(*instruction, Mnemonic::str);
    }
    for (auto& [address, place] : flow) place.spent = stored;

    for (bool changed = true; std::exchange(changed, false);) {
      for (const auto& [address, successors] : std::views::reverse(after_)) {
        const Instruction* instruction = program_.at(address);
        if (instruction == nullptr) continue;
        unsigned live = successors.empty() ? kResult : 0;
        StackWords spent = stored;
        for (const Address next : successors) {
          live |= flow[next].live;
          spent &= flow[next].spent;
        }
        live &= ~(instruction->is_call() ? kLostInCall : instruction->writes);
        live |= instruction->reads;
        spent |= stack_word(*instruction, Mnemonic::str);
        spent &= ~stack_word(*instruction, Mnemonic::ldr);
        Place& place = flow[address];
        changed |= place.live != live || place.spent != spent;
        place.live = static_cast<std::uint16_t>(live);
        place.spent = spent;
      }
    }
  }

  Program& program_;
  Edges after_;
  Edges before_;
  std::uint32_t ranked_ = 0;
};

}  // namespace

std::span<const std::uint8_t> Program::code_at(Address address) const {
  const chip::Section* section = image_.section_at(address);
  if (section == nullptr || section->writable || !section->is_initialised)
    return {};
  return std::span(section->bytes).subspan(address - section->start);
}

const Instruction* Program::at(Address address) {
  const auto [entry, is_new] = instructions_.try_emplace(address);
  std::optional<Instruction>& instruction = entry->second;
  if (is_new) instruction = decoder_.decode(code_at(address), address);
  return instruction ? &*instruction : nullptr;
}

std::string Program::why_not(Address address) const {
  const std::string place = image_.describe(address);
  if (code_at(address).empty())
    return fmt::format("the code at {} is in writable or unset memory", place);
  return fmt::format(
      "`{}` at {} is not supported: it is not for a Cortex-M0, or is one of "
      "the system instructions that the proof leaves out",
      Decoder::text(code_at(address), address), place);
}

const Flow& Program::flow_from(Address root) {
  const auto [entry, is_new] = flows_.try_emplace(root);
  if (is_new) entry->second = FlowBuilder(*this, root).flow;
  return entry->second;
}

}  // namespace mondex::firmware
