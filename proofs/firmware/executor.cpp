// Within a function, the path that is least far on goes first, so that paths
// which parted meet again and can be joined. Each call is run to its end.
#include "proofs/firmware/executor.hpp"

#include <map>

namespace mondex::firmware {
namespace {

constexpr std::size_t kMaxForks = 200'000;
constexpr std::size_t kMaxUnfinished = 20;
constexpr unsigned kMaxCallDepth = 500;

/// Why a path has stopped running for now.
enum class Stop : std::uint8_t { at_join, called, jumped, returned, sorted };

class Executor {
 public:
  explicit Executor(Setting& setting) : setting_(setting) {}

  Run run(State entry) {
    std::vector<State> returned = run_function(std::move(entry), 0);
    // A program may return where it was not called from, and carry on.
    while (!returned.empty()) {
      State state = take(returned);
      if (state.registers.pc != chip::kReturn) {
        std::ranges::move(run_function(std::move(state), 0),
                          std::back_inserter(returned));
      } else if (attempt(state, returned, kAtEnd, &Machine::finish)) {
        run_.ends.push_back(std::move(state));
      }
    }
    return std::move(run_);
  }

 private:
  /// The paths inside one call of a function. A computed jump leads to code
  /// that the function's Flow lacks, so each path also has the root of its
  /// Flow.
  struct Frame {
    unsigned depth = 0;
    Address back = 0;
    std::multimap<std::pair<Address, std::uint32_t>, State> waiting;
    std::vector<State> returned;
  };

  [[nodiscard]] Address return_address(const State& state) const {
    const Convention& convention = setting_.program.convention();
    return state.registers.r[convention.link].payload - convention.code_mark;
  }

  static State take(std::vector<State>& states) {
    State last = std::move(states.back());
    states.pop_back();
    return last;
  }

  /// Returns false if the path ends in the action, which may move `site` on.
  bool attempt(State& state, std::vector<State>& forks, const Site& site,
               const auto& action) {
    const std::size_t before = forks.size();
    bool goes_on = false;
    try {
      if (run_.unfinished.size() >= kMaxUnfinished)
        throw world::Inconclusive(run_.unfinished.back().second);
      Machine machine(setting_, state, forks);
      std::invoke(action, machine);
      goes_on = true;
    } catch (const NeedsNoProof&) {
      run_.excused.push_back(state.path);
    } catch (const world::Inconclusive& limit) {
      run_.unfinished.emplace_back(state.path, limit.what());
    }
    forks_ += forks.size() - before;
    setting_.watch(state, site, forks.size() - before);
    // The paths under way still run to their ends, since one may be wrong.
    if (forks_ > kMaxForks && forks.size() > before) {
      if (run_.unfinished.empty())
        run_.unfinished.emplace_back(Path(), "the call has too many paths");
      forks.resize(before);
    }
    return goes_on;
  }

  std::vector<State> run_function(State entry, unsigned depth) {
    Frame frame{depth, return_address(entry)};
    if (depth > kMaxCallDepth) {
      run_.unfinished.emplace_back(entry.path, "calls nest more than 500 deep");
      return {};
    }
    const Address root = entry.registers.pc;
    frame.waiting.emplace(std::pair(root, 0), std::move(entry));
    while (!frame.waiting.empty()) {
      auto first = frame.waiting.extract(frame.waiting.begin());
      tidy_after_joins(first.mapped(), setting_.solver);
      std::vector<State> sides;
      sides.push_back(std::move(first.mapped()));
      while (!sides.empty())
        advance(take(sides), first.key().first, frame, sides);
    }
    return std::move(frame.returned);
  }

  void advance(State state, Address root, Frame& frame,
               std::vector<State>& forks) {
    const Flow& flow = setting_.program.flow_from(root);
    Stop stop{};
    Site site{state.registers.pc, frame.back};
    Address& last = site.instruction;
    std::vector<State> sorted;
    const auto stretch = [&](Machine& machine) {
      try {
        stop = run_to_stop(machine, state.registers, flow, last);
      } catch (const BeginsSort&) {
        stop = Stop::sorted;
        sorted = setting_.sort(state);
      }
    };
    if (!attempt(state, forks, site, stretch)) return;
    if (stop == Stop::at_join) {
      wait(std::move(state), root, last, frame);
    } else if (stop == Stop::sorted) {
      for (State& each : sorted) jump(std::move(each), false, frame);
    } else if (stop == Stop::called) {
      const Address next = return_address(state);
      for (State& back : run_function(std::move(state), frame.depth + 1)) {
        if (back.registers.pc == next) {
          wait(std::move(back), root, last, frame);
        } else {
          jump(std::move(back), false, frame);
        }
      }
    } else {
      jump(std::move(state), stop == Stop::returned, frame);
    }
  }

  static Stop run_to_stop(Machine& machine, const Registers& registers,
                          const Flow& flow, Address& last) {
    if (registers.pc >= chip::kHostArea) {
      machine.call_host();
      return Stop::returned;
    }
    while (true) {
      last = registers.pc;
      const Control done = machine.step();
      if (done == Control::calls) return Stop::called;
      if (done == Control::returns) return Stop::returned;
      const auto place = flow.find(registers.pc);
      if (done == Control::jumps || place == flow.end()) return Stop::jumped;
      if (place->second.is_join) return Stop::at_join;
    }
  }

  static void jump(State state, bool returns, Frame& frame) {
    const Address to = state.registers.pc;
    if (returns || to == frame.back || to == chip::kReturn) {
      frame.returned.push_back(std::move(state));
    } else {
      frame.waiting.emplace(std::pair(to, 0), std::move(state));
    }
  }

  void wait(State state, Address root, Address from, Frame& frame) {
    const Flow& flow = setting_.program.flow_from(root);
    const Place& place = flow.at(state.registers.pc);
    const bool again = flow.at(from).rank >= place.rank;
    const std::pair key(root, again ? place.rank_again : place.rank);
    for (auto [each, end] = frame.waiting.equal_range(key); each != end;
         ++each) {
      State& other = each->second;
      if (other.registers.pc == state.registers.pc &&
          join(other, state, place)) {
        forks_ -= std::min<std::size_t>(forks_, 1);
        return;
      }
    }
    frame.waiting.emplace(key, std::move(state));
  }

  Setting& setting_;
  Run run_;
  std::size_t forks_ = 0;  ///< Those that have been joined again do not count.
};

}  // namespace

Run run(Setting& setting, State entry) {
  return Executor(setting).run(std::move(entry));
}

}  // namespace mondex::firmware
