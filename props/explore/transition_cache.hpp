// Remembers what the real rules answer in each local state, so that a search
// calls them once for each and not once for each world.
#pragma once

#include <memory_resource>
#include <optional>

#include "props/explore/local_states.hpp"
#include "props/explore/witnesses.hpp"
#include "purse/rules.hpp"
#include "world/lockstep/lockstep.hpp"

namespace mondex::props {

/// A step, and what checking it needs. Many local states share one.
struct Label {
  spec::Step<> step;
  std::vector<Payment<>> touched;
  const Item* stray = nullptr;  ///< sent, but filed under another purse
};

/// A step that is accepted, or that is at fault although it is refused.
struct Move {
  const Label* label = nullptr;
  LocalId target = 0;
  spec::Op op{};
  Marks marks = 0;
  bool accepted = false;
  bool strays = false;
};

/// A payment that a purse awaits, and what it adds to the totals once its payer
/// has debited it.
struct Claim {
  const Item* payment = nullptr;  ///< as its req
  Name payer = 0;
  spec::Wide missing = 0;  ///< in transit or lost
  bool lost = false;
};

/// All that a search reads of one local state.
struct Digest {
  Native::Value balance = 0;
  std::span<const Move> moves;  ///< those that need no other purse's message
  std::span<const Item* const> outbox;   ///< what others can be given
  std::span<const Item* const> debited;  ///< payments, as their reqs
  std::span<const Claim> claims;
};

class Moves {
 public:
  Moves(const Rules<>& rules, const world::Bounds& bounds, world::Checks checks,
        Locals& locals);

  const Digest& digest(Name n, LocalId id) {
    Entry& entry = entries_[n - 1][id];
    if (!entry.ready.load(std::memory_order_acquire)) make_digest(n, id);
    return entry.digest;
  }

  /// What the local state does with an item of some outbox, if anything.
  std::optional<Move> reaction(Name n, LocalId id, const Item& item) {
    const Entry& entry = entries_[n - 1][id];
    if (item.number < kQuietBits &&
        (entry.quiet[item.number / 64].load(std::memory_order_relaxed) >>
             item.number % 64 &
         1U) != 0) {
      return std::nullopt;
    }
    return find_reaction(n, id, item);
  }

 private:
  /// Nearly every delivery is refused. For this many items one bit remembers
  /// so; the rules are simply asked again about any others.
  static constexpr std::uint32_t kQuietBits = 256;

  struct Reaction {
    const Item* item = nullptr;
    Move move;
    const Reaction* next = nullptr;
  };

  struct alignas(64) Entry {
    std::atomic<bool> ready;
    Digest digest;
    std::atomic<const Reaction*> reactions;
    std::array<std::atomic<std::uint64_t>, kQuietBits / 64> quiet;
  };

  void make_digest(Name n, LocalId id);
  std::vector<Move> own_moves(Name n, const Local& local);
  std::optional<Move> find_reaction(Name n, LocalId id, const Item& item);
  std::optional<Move> try_step(const Local& local, const spec::Step<>& step);
  const Label* label(Label&& wanted);
  template <class T>
  std::span<const T> keep(const std::vector<T>& items);

  const Rules<>& rules_;
  world::Bounds bounds_;
  world::Checks checks_;
  Locals& locals_;
  std::vector<std::vector<spec::Step<>>> unprotected_;
  std::vector<Shelf<Entry>> entries_;

  std::mutex mutex_;  ///< for writing to entries, and for what follows
  std::pmr::monotonic_buffer_resource arena_;
  std::unordered_map<std::string, Label> labels_;
};

}  // namespace mondex::props
