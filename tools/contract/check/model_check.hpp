// Checks a clause on every run of a transition system.
#pragma once

#include <string>

#include "props/search/graph.hpp"
#include "tools/contract/language/contract.hpp"

namespace mondex::contract {

/// A transition system. Its states are numbered from 0, the initial one.
class System {
 public:
  struct Edge {
    std::uint32_t label;  ///< says which step this is, in a trace
    std::uint32_t to;
    Id step;  ///< in `steps`
  };

  virtual ~System() = default;
  virtual std::vector<Edge> edges(std::uint32_t state) = 0;
  virtual Props props(std::uint32_t state) = 0;
  virtual bool is_final(std::uint32_t state) = 0;

  Numbering<Step> steps;
};

/// These are ordered from best to worst, so that they can be compared.
enum class Outcome : std::uint8_t {
  holds,
  inconclusive,
  stuck,
  unmet,
  violated
};

std::string_view word(Outcome outcome);

struct Judgement {
  Outcome outcome = Outcome::holds;
  std::vector<std::uint32_t> trace;  ///< the labels of a shortest one
  std::string why;                   ///< if it is inconclusive
};

inline constexpr std::uint64_t kMaxPairs = 2'000'000;

Judgement model_check(Clauses& clauses, Clause clause, System& system,
                      const props::Budget& budget);

}  // namespace mondex::contract
