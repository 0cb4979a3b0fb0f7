// A bounded world, cut into one local state for each purse and numbered, so
// that the whole world is a few small numbers in one word.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <mutex>
#include <span>
#include <unordered_map>
#include <vector>

#include "props/search/arena.hpp"
#include "props/search/numbering.hpp"
#include "props/search/search.hpp"
#include "props/search/stable_array.hpp"
#include "world/machine/bounds.hpp"
#include "world/machine/world.hpp"

namespace mondex::props {

using Name = Native::Name;
using LocalId = std::uint32_t;
inline constexpr int kLocalIdBits = 24;
inline constexpr LocalId kMaxLocalId = (1U << kLocalIdBits) - 1;

/// A member of the ether, the archive or the ledger. Equal items are one
/// object.
struct Item {
  enum class Type : std::uint8_t { message, clear, record, open };
  Type type{};
  Message<> message;  ///< a record is its result, and an open payment its val
  spec::Clear<> clear;
  /// The items that a purse can be given are numbered from 0.
  std::uint32_t number = 0;

  [[nodiscard]] bool deliverable() const {
    return type == Type::clear ||
           (type == Type::message && message.kind != Kind::result);
  }
};

/// One of 64 bits, which is the same for equal messages.
inline std::uint64_t filter_bit(Item::Type type, const Message<>& m) {
  const Payment<>& p = m.payment;
  const std::uint64_t mix =
      static_cast<std::uint64_t>(m.kind) + static_cast<std::uint64_t>(type) +
      7 * (p.payer + 3 * p.value + 9ULL * p.payer_seq + 5ULL * p.payee_seq) +
      17 * p.payee;
  return std::uint64_t{1} << mix % 64;
}

/// A purse and the items that are filed under it, before they have a number.
struct LocalDraft {
  spec::ModelPurse<> purse;
  /// They are sorted by address, so that equal sets are equal vectors.
  std::vector<const Item*> items;
  /// What it has been asked to pay. Only a search that checks safety keeps it.
  PaymentSet<> asked{};

  void add(const Item* item);
};

// Many local states have the same purse, or the same items, and share these.

struct SharedPurse {
  std::uint32_t number = 0;
  spec::ModelPurse<> purse;
  PaymentSet<> asked;
  Name owner = 0;  ///< A faulty purse may have changed its name.
};

struct SharedItems {
  std::uint32_t number = 0;
  std::span<const Item* const> all;
  /// The `filter_bit` of every item. Most messages that the checks ask about
  /// were never sent, and this usually says so without a search.
  std::uint64_t filter = 0;
};

inline const SharedPurse kBlankPurse;
inline constexpr SharedItems kNoItems;

struct LocalState {
  const SharedPurse* shared_purse = &kBlankPurse;
  const SharedItems* shared_items = &kNoItems;

  [[nodiscard]] const spec::ModelPurse<>& purse() const {
    return shared_purse->purse;
  }
  [[nodiscard]] const PaymentSet<>& asked() const {
    return shared_purse->asked;
  }
  [[nodiscard]] std::span<const Item* const> items() const {
    return shared_items->all;
  }
  [[nodiscard]] std::vector<Payment<>> archive() const;
  [[nodiscard]] LocalDraft draft() const {
    return {purse(), {items().begin(), items().end()}, asked()};
  }
};

/// Says under which purse a message is filed. The place depends only on the
/// message and not on who sent it, so that equal worlds get equal words. For a
/// sound purse it is the sender's.
class Filing {
 public:
  Filing(std::uint32_t purses, const spec::Table& table);

  [[nodiscard]] Name place_of(const Message<>& m) const {
    const spec::Party sender = senders_[static_cast<std::size_t>(m.kind)];
    const Name n = m.kind == Kind::result ? m.name : name_of(sender, m.payment);
    return n - 1 < purses_ ? n : 1;
  }

 private:
  std::uint32_t purses_;
  std::array<spec::Party, UINT8_MAX + 1> senders_{};  ///< by kind
};

/// The purses whose local states a check has looked at.
class PursesRead {
 public:
  void add(Name n) { read_.set(n - 1); }
  [[nodiscard]] bool only(Name a, Name b) const {
    for (Name n = 1; n <= read_.size(); ++n) {
      if (read_[n - 1] && n != a && n != b) return false;
    }
    return true;
  }

 private:
  std::bitset<world::kMaxBoundedPurses> read_;
};

/// The view (spec/step.hpp) of a world that is cut into local states. Nothing
/// is ever hidden: not delivering a message is the same as losing it.
struct PackedView {
  using Domain = Native;

  const Filing* filing = nullptr;
  std::uint32_t purses = 0;
  std::array<const LocalState*, world::kMaxBoundedPurses> locals{};
  PursesRead* read = nullptr;  ///< It may be null.

  [[nodiscard]] const LocalState& local(Name n) const {
    if (read != nullptr) read->add(n);
    return *locals[n - 1];
  }
  [[nodiscard]] bool authentic(Name n) const { return n - 1 < purses; }
  [[nodiscard]] const spec::ModelPurse<>& purse(Name n) const {
    return authentic(n) ? local(n).purse() : world::kNoPurse;
  }
  [[nodiscard]] bool sent(const Message<>& m) const {
    return has(Item::Type::message, m);
  }
  [[nodiscard]] bool sent(const spec::Clear<>& c) const;
  [[nodiscard]] bool visible(const auto& m) const { return sent(m); }
  [[nodiscard]] bool archived(Name n, const Payment<>& p) const {
    return has(Item::Type::record, spec::result(n, p));
  }
  [[nodiscard]] bool open(const Payment<>& p) const {
    return authentic(p.payer) && has(Item::Type::open, spec::val(p));
  }
  [[nodiscard]] bool asked(const Payment<>& p) const {
    return authentic(p.payer) &&
           local(p.payer).asked().contains(spec::request_for(p));
  }

 private:
  [[nodiscard]] bool has(Item::Type type, const Message<>& m) const {
    const LocalState& place = local(filing->place_of(m));
    if ((place.shared_items->filter & filter_bit(type, m)) == 0) return false;
    for (const Item* item : place.items()) {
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
  LocalStates(std::uint32_t purses, const spec::Table& table);

  [[nodiscard]] std::uint32_t purses() const { return purses_; }

  [[nodiscard]] const Filing& filing() const { return filing_; }

  const Item* message(const Message<>& m);
  const Item* record(const Message<>& result);
  const Item* open(const Payment<>& p);
  const Item* clear(const spec::Clear<>& c);

  /// Throws Inconclusive if the numbers of n run out.
  LocalId number(Name n, const LocalDraft& draft);

  [[nodiscard]] const LocalState& local(Name n, LocalId id) const {
    return tables_[n - 1].locals[id];
  }

  /// What 1 in the number of n's local state is worth in a state.
  [[nodiscard]] State unit(Name n) const { return State{1} << shift(n); }
  [[nodiscard]] LocalId id(State state, Name n) const {
    return static_cast<LocalId>(state >> shift(n) & mask_);
  }
  [[nodiscard]] State with(State state, Name n, LocalId id) const {
    return (state & ~(mask_ << shift(n))) | State{id} << shift(n);
  }
  /// The state with the item added where it is filed.
  State with_item(State state, const Item& item);
  [[nodiscard]] PackedView view(State state, PursesRead* read = nullptr) const;
  /// A world in which only n has done anything. That is enough to tell this
  /// purse's side of any payment.
  [[nodiscard]] PackedView alone(Name n, const LocalState& local) const;

  /// The deliverable item of this number.
  [[nodiscard]] const Item& item(std::uint32_t number) const {
    return *numbered_[number];
  }

 private:
  struct Table {
    StableArray<LocalState> locals;
    Numbering numbers;
  };
  template <class Key>
  using Items = std::unordered_map<Key, Item, world::Hash, world::Same>;

  [[nodiscard]] State shift(Name n) const { return (n - 1) * bits_; }
  const SharedPurse* shared_purse(Name n, const LocalDraft& draft,
                                  std::size_t hash);
  const SharedItems* shared_items(const LocalDraft& draft, std::size_t hash);
  template <class Key>
  const Item* find(Items<Key>& items, const Key& key, const Item& item);

  std::uint32_t purses_;
  Filing filing_;
  State bits_;
  State mask_;
  std::vector<Table> tables_;
  alignas(64) std::mutex mutex_;
  Arena arena_;
  StableArray<SharedPurse> shared_purses_;
  Numbering purse_numbers_;
  StableArray<SharedItems> shared_items_;
  Numbering list_numbers_;
  Items<Message<>> messages_;
  Items<Message<>> records_;
  Items<Message<>> open_;
  Items<spec::Clear<>> clears_;
  std::uint32_t deliverable_ = 0;
  StableArray<const Item*> numbered_;
};

}  // namespace mondex::props
