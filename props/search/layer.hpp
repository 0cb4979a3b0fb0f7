// The states of one depth, which wait in blocks to be expanded.
#pragma once

#include "props/search/successors.hpp"

namespace mondex::props {

/// The unit of a thread's work. Its two lists have one length.
struct Block {
  static constexpr std::size_t kStates = 4096;

  std::vector<State> states;
  std::vector<Hint> hints;
};

using Layer = std::vector<Block>;

inline void append_to(Layer& layer, std::span<const Successor> rest) {
  while (!rest.empty()) {
    if (layer.empty() || layer.back().states.size() == Block::kStates) {
      layer.emplace_back().states.reserve(Block::kStates);
      layer.back().hints.reserve(Block::kStates);
    }
    Block& block = layer.back();
    const std::span some =
        rest.first(std::min(rest.size(), Block::kStates - block.states.size()));
    const auto append = [&](auto& to, auto member) {
      to.resize(to.size() + some.size());
      std::ranges::transform(some, to.end() - std::ssize(some), member);
    };
    append(block.states, &Successor::state);
    append(block.hints, &Successor::hint);
    rest = rest.subspan(some.size());
  }
}

}  // namespace mondex::props
