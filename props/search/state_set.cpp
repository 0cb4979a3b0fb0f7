// A state's lowest bits, mixed with a hash of the others, choose its shard. The
// other bits are its key there, so that shard and key give the state back.
#include "props/search/state_set.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace mondex::props {
namespace {

constexpr std::uint64_t kSpread = 0xD6E8FEB86659FD93;
/// With this many keys put off for one shard, a thread waits for it.
constexpr std::size_t kMaxWaiting = 1U << 16U;
/// A set with fewer buckets is small: it takes some tens of megabytes.
constexpr std::size_t kSmallBuckets = 1U << 20U;

}  // namespace

StateSet::StateSet(unsigned threads, Grant grant, bool memory_to_spare)
    : shard_bits_(std::clamp(static_cast<int>(std::bit_width(4 * threads - 1)),
                             64 - CompactTable::kKeyBits, 8)),
      memory_to_spare_(memory_to_spare),
      grant_(std::move(grant)) {
  // Tables double, and these sizes spread the moments at which they do. So a
  // large set is always about three fifths full.
  const int count = 1 << shard_bits_;
  for (int i = 0; i < count; ++i) {
    const double buckets = 64 * std::exp2(static_cast<double>(i) / count);
    shards_.push_back(std::make_unique<Shard>(
        CompactTable({static_cast<std::size_t>(buckets)}, grant_)));
  }
}

std::uint32_t StateSet::shard_of(State state) const {
  const std::uint64_t hash = (state >> shard_bits_) * kSpread >> 56U;
  return static_cast<std::uint32_t>(state ^ hash) & ((1U << shard_bits_) - 1);
}

State StateSet::state_of(std::size_t shard, std::uint64_t key) const {
  const State high = key << shard_bits_;
  return high | shard_of(high | shard);
}

void StateSet::Batch::drop_recent() {
  constexpr int kBits = 12;
  const auto place = [](State state) {
    return state * kSpread >> (64 - kBits);
  };
  if (recent_.empty()) {
    // Each place starts with a state that does not belong there.
    recent_.resize(1U << kBits);
    recent_[place(0)] = 1;
  }
  keep_if([recent = recent_.data(), place](State state) {
    return std::exchange(recent[place(state)], state) != state;
  });
}

void StateSet::sort_by_shard(Batch& batch) const {
  const std::span<const Successor> all = batch.all();
  batch.keys_.resize(all.size());
  batch.places_.resize(all.size());
  batch.is_new_.assign(all.size(), 0);
  batch.starts_.assign(shards_.size() + 1, 0);
  const std::span places(batch.places_);
  const std::span starts(batch.starts_);
  for (std::size_t i = 0; i < all.size(); ++i)
    ++starts[places[i] = shard_of(all[i].state)];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::size_t i = all.size(); i-- > 0;) {
    places[i] = --starts[places[i]];
    batch.keys_[places[i]] = all[i].state >> shard_bits_;
  }
}

void StateSet::reshape(CompactTable& table, CompactTable::Shape shape) const {
  for (;; shape.buckets *= 2) {
    CompactTable copy(shape, grant_);
    if (!copy.insert(table)) continue;
    table = std::move(copy);
    return;
  }
}

/// The caller holds the table's lock.
void StateSet::insert_keys(CompactTable& table,
                           std::span<const std::uint64_t> keys,
                           std::size_t depth,
                           std::span<std::uint8_t> is_new) const {
  CompactTable::Shape shape = table.shape_for(
      keys.size(),
      std::reduce(keys.begin(), keys.end(), State{0}, std::bit_or{}), depth);
  if (memory_to_spare_ && shape.buckets > table.shape().buckets &&
      shape.buckets * shards_.size() < kSmallBuckets)
    shape.buckets *= 2;
  for (;; shape.buckets = 2 * table.shape().buckets) {
    if (shape != table.shape()) reshape(table, shape);
    if (table.insert(keys, depth, is_new)) return;
  }
}

void StateSet::insert_waiting(Batch& batch, std::size_t depth, bool last) {
  for (std::size_t shard = 0; shard < shards_.size(); ++shard) {
    std::vector<std::uint64_t>& keys = batch.waiting_[shard];
    if (keys.empty()) continue;
    std::unique_lock lock(shards_[shard]->mutex, std::try_to_lock);
    if (!lock && !last && keys.size() < kMaxWaiting) continue;
    if (!lock) lock.lock();
    batch.is_new_.assign(keys.size(), 0);
    insert_keys(shards_[shard]->table, keys, depth, batch.is_new_);
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (batch.is_new_[i] != 0) batch.add({state_of(shard, keys[i])});
    }
    keys = std::vector<std::uint64_t>();
  }
}

// The new states keep their order, in which neighbours have much in common.
void StateSet::insert(Batch& batch, std::size_t depth, bool last) {
  batch.drop_recent();
  sort_by_shard(batch);
  batch.waiting_.resize(shards_.size());
  for (std::size_t shard = 0; shard < shards_.size(); ++shard) {
    const std::size_t start = batch.starts_[shard];
    const auto keys =
        std::span(batch.keys_).subspan(start, batch.starts_[shard + 1] - start);
    if (keys.empty()) continue;
    const std::unique_lock lock(shards_[shard]->mutex, std::try_to_lock);
    if (lock) {
      insert_keys(shards_[shard]->table, keys, depth,
                  std::span(batch.is_new_).subspan(start));
    } else {
      std::ranges::copy(keys, std::back_inserter(batch.waiting_[shard]));
    }
  }
  const std::uint32_t* place = batch.places_.data();
  batch.keep_if([&place, is_new = batch.is_new_.data()](State) {
    return is_new[*place++] != 0;
  });
  insert_waiting(batch, depth, last);
}

bool StateSet::any_of(std::size_t depth,
                      const std::function<bool(State)>& found) const {
  for (std::size_t shard = 0; shard < shards_.size(); ++shard) {
    const auto as_state = [&](std::uint64_t key) {
      return found(state_of(shard, key));
    };
    if (shards_[shard]->table.any_of(depth, as_state)) return true;
  }
  return false;
}

}  // namespace mondex::props
