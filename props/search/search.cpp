// The set has each state with its depth, and the queue has only the states that
// are still to be expanded. A path is found backwards: some state of the depth
// before leads to the one in hand.
#include "props/search/search.hpp"

#include <malloc.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <chrono>
#include <mutex>
#include <numeric>
#include <utility>

#include "props/search/layer.hpp"
#include "props/search/memory_usage.hpp"
#include "world/parallel.hpp"

namespace mondex::props {
namespace {

/// The first layers are kept up to this size, so that a short path is found
/// without reading the whole set.
constexpr std::size_t kKeptStates = 1U << 16U;
constexpr std::size_t kBytesWorthALook = 1U << 18U;
constexpr std::uint64_t kAmpleBytes = 1U << 29U;
constexpr double kLookSeconds = 0.002;
constexpr double kProgressSeconds = 0.25;

constexpr const char* kMaxDepthReached = "the limit on depth was reached";

Budget with_memory_limit(Budget budget) {
  if (budget.memory_bytes == 0) budget.memory_bytes = free_bytes() / 5 * 4;
  return budget;
}

struct Sighting {
  State state;
  std::size_t depth;
};

struct alignas(64) Worker {
  StateSet::Batch batch;  ///< successors that are not yet in the set
  Layer found;
  Tally fired{};
  Marks seen = 0;
};

}  // namespace

class Search::Engine {
 public:
  Engine(Model& model, Budget budget)
      : model_(model),
        budget_(with_memory_limit(std::move(budget))),
        workers_(std::max(budget_.threads, 1U)),
        set_(
            std::max(budget_.threads, 1U),
            [this](std::size_t bytes) {
              if (bytes >= kBytesWorthALook) require_memory(bytes);
            },
            budget_.memory_bytes >= kAmpleBytes) {
    guarded([&] { search(); });
    statistics_.states = count_;
    statistics_.seconds = seconds();
    measure_memory();
    for (const Worker& worker : workers_) {
      std::ranges::transform(worker.fired, statistics_.fired,
                             statistics_.fired.begin(), std::plus{});
    }
  }

  [[nodiscard]] const Statistics& statistics() const { return statistics_; }

  [[nodiscard]] std::vector<State> path_to(Marks mark) const {
    const auto& sighting = sightings_.at(bit_of(mark));
    if (!sighting) return {};
    std::vector<State> path{sighting->state};
    for (std::size_t depth = sighting->depth; depth-- > 0;) {
      path.push_back(parent(path.back(), depth));
    }
    std::ranges::reverse(path);
    return path;
  }

 private:
  static std::size_t bit_of(Marks mark) {
    return static_cast<std::size_t>(std::countr_zero(mark));
  }

  void search() {
    const State initial = model_.initial();
    StateSet::Batch first;
    first.add({initial});
    set_.insert(first, 0, true);
    layer_ = {{{initial}, {0}}};
    count_ = 1;
    do {
      if (count_ <= kKeptStates) first_layers_.push_back(layer_);
      for_each_worker(layer_.size() > workers_.size(),
                      [&](Worker& worker) { work(worker); });
      if (!stop_) statistics_.checked_depth = statistics_.depth;
    } while (next_layer());
    if (goes_deeper_) cut_off(kMaxDepthReached);
  }

  bool next_layer() {
    // The blocks that were freed would otherwise stay with the process.
    if (layer_.size() * Block::kStates > kKeptStates) malloc_trim(0);
    layer_.clear();
    for (Worker& worker : workers_) {
      std::ranges::move(worker.found, std::back_inserter(layer_));
      worker.found.clear();
    }
    if (layer_.empty()) return false;
    ++statistics_.depth;
    next_block_ = 0;
    return !stop_ && !bad_step_;
  }

  void for_each_worker(bool worth_threads, auto&& job) {
    world::in_parallel(
        workers_.size(), worth_threads ? workers_.size() : 1,
        [&](std::size_t i) { guarded([&] { job(workers_[i]); }); });
  }

  /// Returns false if the job was cut off.
  bool guarded(auto&& job) {
    try {
      job();
      return true;
    } catch (const world::Inconclusive& error) {
      cut_off(error.what());
    } catch (const std::bad_alloc&) {
      cut_off("the system has no more memory");
    }
    return false;
  }

  /// A large batch finds more of the set's pages in the processor's cache. A
  /// small search is better served by less memory and an earlier stop.
  [[nodiscard]] std::size_t batch_size() const {
    return std::clamp<std::size_t>(count_ / 32 / workers_.size(), 1U << 12U,
                                   1U << 16U);
  }

  void work(Worker& worker) {
    const std::size_t enough = batch_size();
    for (std::size_t i = next_block_++; i < layer_.size(); i = next_block_++) {
      const Block block = std::exchange(layer_[i], {});
      for (std::size_t at = 0; at < block.states.size();
           at += FewStates::kMost) {
        if (!expand_few(worker, block, at)) return;
        if (worker.batch.all().size() >= enough && !flush(worker, false))
          return;
      }
    }
    flush(worker, true);
  }

  /// Returns false if the search was cut off.
  bool expand_few(Worker& worker, const Block& block, std::size_t first) {
    const std::size_t count =
        std::min(FewStates::kMost, block.states.size() - first);
    std::array<Marks, FewStates::kMost> marks{};
    const FewStates few{{&block.states[first], count},
                        {&block.hints[first], count},
                        {marks.data(), count}};
    const bool finished =
        guarded([&] { model_.expand_leanly(few, worker.batch, worker.fired); });
    for (std::size_t i = 0; i < count; ++i) {
      if ((marks[i] & ~worker.seen) != 0)
        sight(worker, few.states[i], marks[i]);
    }
    return finished;
  }

  [[nodiscard]] bool at_max_depth() const {
    return statistics_.depth == budget_.max_depth;
  }

  // A bad step is one step further than a bad state of the same depth, so the
  // rest of the layer is still checked.
  void sight(Worker& worker, State state, Marks marks) {
    const std::scoped_lock lock(mutex_);
    worker.seen |= marks;
    if (at_max_depth() && (marks & kBadStep) != 0) {
      goes_deeper_ = true;
      marks &= static_cast<Marks>(~kBadStep);
    }
    for (std::size_t bit = 0; bit < sightings_.size(); ++bit) {
      if ((marks >> bit & 1) != 0 && !sightings_[bit]) {
        sightings_[bit] = {state, statistics_.depth};
      }
    }
    if ((marks & kBadState) != 0) stop_ = true;
    if ((marks & kBadStep) != 0) bad_step_ = true;
  }

  /// Returns false if it is time to stop.
  bool flush(Worker& worker, bool last) {
    if (bad_step_ || goes_deeper_) worker.batch.clear();
    set_.insert(worker.batch, statistics_.depth + 1, last);
    if (!at_max_depth()) {
      append_to(worker.found, worker.batch.all());
      count_ += worker.batch.all().size();
    } else if (!worker.batch.all().empty()) {
      goes_deeper_ = true;
    }
    worker.batch.clear();
    look_around();
    return !stop_;
  }

  /// Keeps to the budget and reports progress.
  void look_around() {
    if (count_ > budget_.max_states) cut_off("the limit on states was reached");
    const double now = seconds();
    double due = next_look_;
    if (now >= due &&
        next_look_.compare_exchange_strong(due, now + kLookSeconds)) {
      require_memory(0);
      report(now);
    }
  }

  std::uint64_t measure_memory() {
    const std::uint64_t used = std::max(resident_bytes(), base_) - base_;
    const std::scoped_lock lock(mutex_);
    statistics_.peak_bytes = std::max(statistics_.peak_bytes, used);
    return used;
  }

  void require_memory(std::uint64_t bytes) {
    if (measure_memory() + bytes > budget_.memory_bytes)
      throw world::Inconclusive("the memory limit was reached");
  }

  void report(double now) {
    const std::scoped_lock lock(mutex_);
    if (!budget_.on_progress || now < next_report_) return;
    next_report_ = now + kProgressSeconds;
    budget_.on_progress(
        {count_, statistics_.depth, now, statistics_.peak_bytes});
  }

  void cut_off(const char* why) {
    const std::scoped_lock lock(mutex_);
    if (!stop_.exchange(true)) statistics_.cut_off = why;
  }

  [[nodiscard]] double seconds() const {
    return std::chrono::duration<double>(Clock::now() - start_).count();
  }

  bool any_at(std::size_t depth,
              const std::function<bool(State)>& found) const {
    if (depth >= first_layers_.size()) return set_.any_of(depth, found);
    return std::ranges::any_of(first_layers_[depth], [&](const Block& block) {
      return std::ranges::any_of(block.states, found);
    });
  }

  [[nodiscard]] State parent(State child, std::size_t depth) const {
    std::vector<State> next;
    Tally unused{};
    State tried = 0;
    const auto leads_to_child = [&](State state) {
      next.clear();
      model_.expand(tried = state, next, unused);
      return std::ranges::count(next, child) != 0;
    };
    const auto is_near_parent = [&](State state) {
      return model_.are_near(state, child) && leads_to_child(state);
    };
    if (any_at(depth, is_near_parent) || any_at(depth, leads_to_child))
      return tried;
    throw std::logic_error("the model is not deterministic");
  }

  using Clock = std::chrono::steady_clock;

  Model& model_;
  Budget budget_;
  Clock::time_point start_ = Clock::now();
  std::uint64_t base_ = resident_bytes();
  std::vector<Worker> workers_;
  StateSet set_;
  Layer layer_;  ///< Its blocks are freed as they are expanded.
  std::vector<Layer> first_layers_;

  std::atomic<std::size_t> next_block_ = 0;
  std::atomic<std::size_t> count_ = 0;
  std::atomic<bool> goes_deeper_ = false;  ///< than the budget allows
  std::atomic<bool> bad_step_ = false;
  std::atomic<bool> stop_ = false;
  std::atomic<double> next_look_ = 0;

  std::mutex mutex_;  ///< for what follows
  std::array<std::optional<Sighting>, 8> sightings_;
  Statistics statistics_;
  double next_report_ = kProgressSeconds;
};

void Model::expand_leanly(const FewStates& few, Successors& next,
                          Tally& fired) {
  std::vector<State> found;
  few.mark_each(
      [&](std::size_t i) { return expand(few.states[i], found, fired); });
  for (const State each : found) next.add({each});
}

std::uint64_t Statistics::steps() const {
  return std::accumulate(fired.begin(), fired.end(), std::uint64_t{0});
}

bool Statistics::ended_at_max_depth() const {
  return cut_off == kMaxDepthReached;
}

Search::Search(Model& model, const Budget& budget)
    : engine_(std::make_unique<Engine>(model, budget)) {}

Search::~Search() = default;

const Statistics& Search::statistics() const { return engine_->statistics(); }

std::vector<State> Search::path_to(Marks mark) const {
  return engine_->path_to(mark);
}

}  // namespace mondex::props
