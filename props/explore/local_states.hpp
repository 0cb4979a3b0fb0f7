// A bounded world, cut into one local state for each purse and numbered, so
// that the whole world is a few small numbers in one word.
#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "props/search/search.hpp"
#include "props/search/stable_array.hpp"
#include "world/machine/bounds.hpp"
#include "world/machine/world.hpp"

namespace mondex::props {

using Name = Native::Name;
using LocalId = std::uint32_t;

/// A member of the ether or of the archive. Equal items are one object.
struct Item {
  enum class Type : std::uint8_t { message, clear, record };
  Type type{};
  Message<> message;  ///< a record is the result that brought it
  spec::Clear<> clear;
  std::uint32_t number = 0;  ///< counts the items that a purse can be given

  [[nodiscard]] bool deliverable() const {
    return type != Type::record && message.kind != Kind::result;
  }
};

/// A purse and the items that are filed under it.
struct LocalState {
  Purse<> purse;
  std::vector<const Item*> items;  ///< by address

  void add(const Item* item);
};

/// Each item has one place, whoever sent it, so that each world has one code.
/// For the real purse that place is the sender's.
inline Name filed_under(const Message<>& m, std::uint32_t purses) {
  const Name party = m.kind == Kind::val ? m.payment.payer : m.payment.payee;
  const Name n = m.kind == Kind::result ? m.name : party;
  return n - 1 < purses ? n : 1;
}

/// The view (spec/step.hpp) of a world that is cut up so. Nothing is ever
/// hidden: not delivering a message is the same as losing it.
struct PackedView {
  using Domain = Native;

  std::uint32_t purses = 0;
  std::array<const LocalState*, world::kMaxBoundedPurses> locals{};

  [[nodiscard]] bool authentic(Name n) const { return n - 1 < purses; }
  [[nodiscard]] const Purse<>& purse(Name n) const {
    return authentic(n) ? locals[n - 1]->purse : world::kNoPurse;
  }
  [[nodiscard]] bool sent(const Message<>& m) const {
    return has(Item::Type::message, m);
  }
  [[nodiscard]] bool sent(const spec::Clear<>& c) const;
  [[nodiscard]] bool visible(const auto& m) const { return sent(m); }
  [[nodiscard]] bool archived(Name n, const Payment<>& p) const {
    return has(Item::Type::record, spec::result(n, p));
  }

 private:
  [[nodiscard]] bool has(Item::Type type, const Message<>& m) const {
    for (const Item* item : locals[filed_under(m, purses) - 1]->items) {
      if (item->type == type && item->message.kind == m.kind &&
          spec::same(item->message, m)) {
        return true;
      }
    }
    return false;
  }
};

/// Numbers the local states and makes the items. Threads may share it.
class LocalStates {
 public:
  explicit LocalStates(std::uint32_t purses);

  [[nodiscard]] std::uint32_t purses() const { return purses_; }

  const Item* message(const Message<>& m);
  const Item* record(const Message<>& result);
  const Item* clear(const spec::Clear<>& c);

  /// Throws TooLarge if the numbers of n run out.
  LocalId number(Name n, const LocalState& local);

  [[nodiscard]] const LocalState& local(Name n, LocalId id) const {
    return tables_[n - 1].locals[id];
  }

  [[nodiscard]] LocalId id(State state, Name n) const {
    return static_cast<LocalId>(state >> shift(n) & mask_);
  }
  [[nodiscard]] State with(State state, Name n, LocalId id) const {
    return (state & ~(mask_ << shift(n))) | State{id} << shift(n);
  }
  [[nodiscard]] PackedView view(State state) const;

 private:
  struct Table {
    StableArray<LocalState> locals;
    std::unordered_multimap<std::size_t, LocalId> by_hash;
  };
  template <class Key>
  using Items = std::unordered_map<Key, Item, world::Hash, world::Same>;

  [[nodiscard]] State shift(Name n) const { return (n - 1) * bits_; }
  template <class Key>
  const Item* find(Items<Key>& items, const Key& key, const Item& item);

  std::uint32_t purses_;
  State bits_;
  State mask_;
  std::vector<Table> tables_;
  std::mutex mutex_;
  Items<Message<>> messages_;
  Items<Message<>> records_;
  Items<spec::Clear<>> clears_;
  std::uint32_t deliverable_ = 0;
};

}  // namespace mondex::props
