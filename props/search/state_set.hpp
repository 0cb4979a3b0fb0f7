// An exact, insert-only set of states that threads can share.
#pragma once

#include <memory>
#include <mutex>

#include "props/search/compact_table.hpp"
#include "props/search/successors.hpp"

namespace mondex::props {

/// The set is cut into shards, each with a lock and a table. They grow one at a
/// time, so the set never holds two copies of more than a small part of itself.
class StateSet {
 public:
  /// States on their way in. Each thread keeps one.
  class Batch : public Successors {
    friend class StateSet;
    void drop_recent();

    /// Most states are reached twice in quick succession, by the same two steps
    /// in either order. These are the last to have had each hash.
    std::vector<State> recent_;
    std::vector<std::uint64_t> keys_;    ///< in the order of their shards
    std::vector<std::uint8_t> is_new_;   ///< of each key
    std::vector<std::uint32_t> places_;  ///< of each state's key
    std::vector<std::uint32_t> starts_;  ///< of each shard's keys
    /// For each shard, the keys that came while another thread held it.
    std::vector<std::vector<std::uint64_t>> waiting_;
  };

  using Grant = CompactTable::Grant;

  /// With `memory_to_spare`, a small set grows fourfold, which saves copying.
  StateSet(unsigned threads, Grant grant, bool memory_to_spare = false);

  /// Adds the states, and leaves in the batch those that were new. Some may be
  /// put off to a later call, unless this is the `last` of its depth.
  void insert(Batch& batch, std::size_t depth, bool last);

  /// Visits the states of one depth until `found` is true, and says if it was.
  /// It reads the whole set, which no thread may change meanwhile.
  bool any_of(std::size_t depth, const std::function<bool(State)>& found) const;

 private:
  struct alignas(64) Shard {
    CompactTable table;
    std::mutex mutex;
  };

  [[nodiscard]] std::uint32_t shard_of(State state) const;
  void sort_by_shard(Batch& batch) const;
  [[nodiscard]] State state_of(std::size_t shard, std::uint64_t key) const;
  void insert_keys(CompactTable& table, std::span<const std::uint64_t> keys,
                   std::size_t depth, std::span<std::uint8_t> is_new) const;
  void insert_waiting(Batch& batch, std::size_t depth, bool last);
  void reshape(CompactTable& table, CompactTable::Shape shape) const;

  int shard_bits_;
  bool memory_to_spare_;
  Grant grant_;
  std::vector<std::unique_ptr<Shard>> shards_;
};

}  // namespace mondex::props
