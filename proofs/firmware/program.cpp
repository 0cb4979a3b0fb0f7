#include "proofs/firmware/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace mondex::firmware {
namespace {

using Addresses = std::vector<Address>;
using Edges = std::map<Address, Addresses>;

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
      const Instruction* instruction = program.at(address);
      after_[address] = instruction == nullptr
                            ? Addresses()
                            : instruction->successors(address);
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
    const Convention& convention = program_.convention();
    const RegisterSet result = RegisterSet().set(convention.arguments[0]);
    StackWords stored;
    for (const auto& [address, next] : after_) {
      if (const Instruction* instruction = program_.at(address))
        stored |= instruction->spills;
    }
    for (auto& [address, place] : flow) place.spent = stored;

    for (bool changed = true; std::exchange(changed, false);) {
      for (const auto& [address, successors] : std::views::reverse(after_)) {
        const Instruction* instruction = program_.at(address);
        if (instruction == nullptr) continue;
        RegisterSet live = successors.empty() ? result : RegisterSet();
        StackWords spent = stored;
        for (const Address next : successors) {
          live |= flow[next].live;
          spent &= flow[next].spent;
        }
        live &= instruction->control == Control::calls ? convention.kept
                                                       : ~instruction->writes;
        live |= instruction->reads;
        spent |= instruction->spills;
        spent &= ~instruction->reloads;
        Place& place = flow[address];
        changed |= place.live != live || place.spent != spent;
        place.live = live;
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

const Instruction* Program::at(Address address) {
  const auto [entry, is_new] = instructions_.try_emplace(address);
  std::optional<Instruction>& instruction = entry->second;
  if (is_new) {
    instruction = image_.instruction_at(address);
    has_code_in_ram_ |= instruction && image_.section_at(address)->writable;
  }
  return instruction ? &*instruction : nullptr;
}

std::string Program::why_not(Address address) const {
  const std::string place = image_.describe(address);
  const Processor::Code code = image_.code_at(address);
  if (code.empty())
    return fmt::format("the code at {} is in memory that nothing loads", place);
  const Processor& processor = image_.processor();
  return fmt::format(
      "`{}` at {} is not supported: it is not in {}, which the file's "
      "attributes give, or the proof leaves it out",
      processor.disassemble(code, address), place, processor.name);
}

const Flow& Program::flow_from(Address root) {
  const auto [entry, is_new] = flows_.try_emplace(root);
  if (is_new) entry->second = FlowBuilder(*this, root).flow;
  return entry->second;
}

}  // namespace mondex::firmware
