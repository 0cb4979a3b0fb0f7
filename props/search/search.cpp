// Every state is kept twice: in the set, and in the list of its depth. Those
// lists are the queue. They also let the set grow without its old copy, and
// give paths without a parent pointer in each state.
#include "props/search/search.hpp"

#include <algorithm>
#include <bit>
#include <chrono>
#include <future>
#include <mutex>
#include <numeric>

#include "props/search/memory_usage.hpp"

namespace mondex::props {
namespace {

/// Some states of one depth: the unit of work.
using Block = std::vector<State>;
using Layer = std::vector<Block>;

constexpr std::size_t kBlockStates = 2048;
constexpr std::size_t kBatchStates = 2048;
constexpr std::size_t kFirstSlots = 1U << 16U;
constexpr double kLookSeconds = 0.002;
constexpr double kProgressSeconds = 0.25;

struct Sighting {
  State state;
  std::size_t depth;
};

/// A worker keeps its place when it stops for the set to grow.
struct alignas(64) Worker {
  std::span<const State> todo;
  std::vector<State> batch;  ///< successors that are not yet in the set
  Layer found;
  Tally fired{};
  Marks seen = 0;

  void keep(State state) {
    if (found.empty() || found.back().size() == kBlockStates) {
      found.emplace_back().reserve(kBlockStates);
    }
    found.back().push_back(state);
  }
};

}  // namespace

class Search::Engine {
 public:
  Engine(Model& model, Budget budget)
      : model_(model),
        budget_(std::move(budget)),
        workers_(std::max(budget_.threads, 1U)) {
    if (budget_.memory_bytes == 0) budget_.memory_bytes = free_bytes() / 5 * 4;
    guarded([&] { search(); });
    statistics_.states = count_;
    statistics_.seconds = seconds();
    measure_memory();
    for (const Worker& worker : workers_) {
      std::ranges::transform(worker.fired, statistics_.fired,
                             statistics_.fired.begin(), std::plus{});
    }
    set_ = {};
  }

  [[nodiscard]] const Statistics& statistics() const { return statistics_; }

  [[nodiscard]] std::vector<State> path_to(Marks mark) const {
    const auto& sighting = sightings_.at(bit_of(mark));
    if (!sighting) return {};
    std::vector<State> path{sighting->state};
    for (std::size_t depth = sighting->depth; depth-- > 0;) {
      path.push_back(parent(path.back(), layers_[depth]));
    }
    std::ranges::reverse(path);
    return path;
  }

 private:
  static std::size_t bit_of(Marks mark) {
    return static_cast<std::size_t>(std::countr_zero(mark));
  }

  void search() {
    workers_[0].batch = {model_.initial()};
    flush(workers_[0]);
    while (next_layer()) {
      do {
        in_parallel(layers_.back().size() > workers_.size(),
                    [&](Worker& worker) { work(worker); });
      } while (!stop_ && full_ && grow());
      if (!stop_) statistics_.checked_depth = layers_.size() - 1;
    }
  }

  bool next_layer() {
    Layer layer;
    for (Worker& worker : workers_) {
      if (!worker.found.empty()) worker.found.back().shrink_to_fit();
      std::ranges::move(worker.found, std::back_inserter(layer));
      worker.found.clear();
    }
    if (layer.empty()) return false;
    statistics_.depth = layers_.size();
    layers_.push_back(std::move(layer));
    next_block_ = 0;
    return !stop_ && !bad_step_;
  }

  void in_parallel(bool worthwhile, auto&& job) {
    std::vector<std::future<void>> running;
    for (Worker& worker : workers_) {
      const bool thread = worthwhile && &worker != &workers_.front();
      running.push_back(
          std::async(thread ? std::launch::async : std::launch::deferred,
                     [&] { guarded([&] { job(worker); }); }));
    }
    for (auto& each : running) each.get();
  }

  void guarded(auto&& job) {
    try {
      job();
    } catch (const TooLarge& error) {
      cut_off(error.what());
    } catch (const std::bad_alloc&) {
      cut_off("the system has no more memory");
    }
  }

  void work(Worker& worker) {
    const Layer& layer = layers_.back();
    while (flush(worker) && look_around()) {
      if (worker.todo.empty()) {
        const std::size_t block = next_block_++;
        if (block >= layer.size()) return;
        worker.todo = layer[block];
      }
      // A slow model may take long to fill a batch, so Ctrl-C cuts it short.
      while (!worker.todo.empty() && worker.batch.size() < kBatchStates &&
             !interrupted()) {
        const State state = worker.todo.front();
        worker.todo = worker.todo.subspan(1);
        const Marks marks = model_.expand(state, worker.batch, worker.fired);
        if ((marks & ~worker.seen) != 0) sight(worker, state, marks);
      }
    }
  }

  // A bad step is one step further than a bad state of the same depth, so the
  // rest of the layer is still checked.
  void sight(Worker& worker, State state, Marks marks) {
    const std::scoped_lock lock(mutex_);
    worker.seen |= marks;
    for (std::size_t bit = 0; bit < sightings_.size(); ++bit) {
      if ((marks >> bit & 1) != 0 && !sightings_[bit]) {
        sightings_[bit] = {state, layers_.size() - 1};
      }
    }
    if ((marks & kBadState) != 0) stop_ = true;
    if ((marks & kBadStep) != 0) bad_step_ = true;
  }

  /// Returns false if the set must grow first.
  bool flush(Worker& worker) {
    if (bad_step_) worker.batch.clear();
    const std::size_t size = worker.batch.size();
    // A batch goes in only once there is room reserved for all of it, so the
    // set never overfills. A refused batch is not taken off reserved_: that is
    // too high only while full_ is set, and grow() resets the two together.
    if (full_) return false;
    if (reserved_.fetch_add(size) + size > set_.capacity()) {
      full_ = true;
      return false;
    }
    std::size_t added = 0;
    set_.insert(worker.batch, [&](State state) {
      worker.keep(state);
      ++added;
    });
    worker.batch.clear();
    reserved_ -= size - added;
    count_ += added;
    return true;
  }

  bool grow() {
    // Small steps keep the set dense; they matter only once it is large.
    const std::size_t old = set_.slots();
    const std::size_t slots = old < (1U << 22U) ? old * 4 : old / 5 * 8;
    if (!can_afford((slots - old) * sizeof(State))) return false;
    set_ = {};
    set_ = StateSet(slots);
    std::vector<const Block*> blocks;
    const auto gather = [&](const Layer& layer) {
      for (const Block& block : layer) blocks.push_back(&block);
    };
    std::ranges::for_each(layers_, gather);
    std::ranges::for_each(workers_, gather, &Worker::found);
    std::atomic<std::size_t> next = 0;
    in_parallel(true, [&](Worker&) {
      for (std::size_t i = next++; i < blocks.size(); i = next++) {
        set_.insert(*blocks[i], [](State) {});
      }
    });
    reserved_ = count_.load();
    full_ = false;
    return true;
  }

  [[nodiscard]] bool interrupted() const {
    return budget_.interrupted != nullptr &&
           budget_.interrupted->load(std::memory_order_relaxed);
  }

  /// Keeps to the budget and reports progress. False if it is time to stop.
  bool look_around() {
    if (interrupted()) cut_off("interrupted");
    if (count_ > budget_.max_states) cut_off("the limit on states was reached");
    const double now = seconds();
    double due = next_look_;
    if (now >= due &&
        next_look_.compare_exchange_strong(due, now + kLookSeconds)) {
      if (can_afford(0)) report(now);
    }
    return !stop_;
  }

  std::uint64_t measure_memory() {
    const std::uint64_t used = std::max(resident_bytes(), base_) - base_;
    const std::scoped_lock lock(mutex_);
    statistics_.peak_bytes = std::max(statistics_.peak_bytes, used);
    return used;
  }

  bool can_afford(std::uint64_t bytes) {
    if (measure_memory() + bytes <= budget_.memory_bytes) return true;
    cut_off("the memory limit was reached");
    return false;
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

  [[nodiscard]] State parent(State child, const Layer& layer) const {
    std::vector<State> next;
    Tally unused{};
    for (const Block& block : layer) {
      for (const State state : block) {
        next.clear();
        model_.expand(state, next, unused);
        if (std::ranges::count(next, child) != 0) return state;
      }
    }
    throw std::logic_error("the model is not deterministic");
  }

  using Clock = std::chrono::steady_clock;

  Model& model_;
  Budget budget_;
  Clock::time_point start_ = Clock::now();
  std::uint64_t base_ = resident_bytes();
  StateSet set_{kFirstSlots};
  std::vector<Layer> layers_;
  std::vector<Worker> workers_;

  std::atomic<std::size_t> next_block_ = 0;
  std::atomic<std::size_t> count_ = 0;
  std::atomic<std::size_t> reserved_ = 0;  ///< count_ and batches going in
  std::atomic<bool> full_ = false;
  std::atomic<bool> bad_step_ = false;
  std::atomic<bool> stop_ = false;
  std::atomic<double> next_look_ = 0;

  std::mutex mutex_;  ///< for what follows
  std::array<std::optional<Sighting>, 8> sightings_;
  Statistics statistics_;
  double next_report_ = kProgressSeconds;
};

std::uint64_t Statistics::steps() const {
  return std::accumulate(fired.begin(), fired.end(), std::uint64_t{0});
}

Search::Search(Model& model, const Budget& budget)
    : engine_(std::make_unique<Engine>(model, budget)) {}

Search::~Search() = default;

const Statistics& Search::statistics() const { return engine_->statistics(); }

std::vector<State> Search::path_to(Marks mark) const {
  return engine_->path_to(mark);
}

}  // namespace mondex::props
