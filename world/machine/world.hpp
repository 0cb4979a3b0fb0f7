// A concrete world in memory: the native view that spec/step.hpp describes.
#pragma once

#include <algorithm>
#include <bitset>
#include <boost/container/flat_map.hpp>

#include <cstdint>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "spec/properties/ledger.hpp"
#include "world/machine/hashing.hpp"

namespace mondex::world {

/// What a view returns for a name that is no authentic purse.
inline const spec::ModelPurse<> kNoPurse{};

using Purses = boost::container::flat_map<Native::Name, spec::ModelPurse<>>;

class World {
 public:
  using Domain = Native;
  using Name = Native::Name;
  /// Each message ever sent, and whether it is still visible.
  template <class M>
  using Ether = std::unordered_map<M, bool, Hash, Same>;
  /// Each record as the result message that brought it.
  using Archive = std::unordered_set<Message<>, Hash, Same>;

  /// Makes the purse authentic, in place of any other of its name.
  void put(const spec::ModelPurse<>& purse) { purses_[purse.name] = purse; }

  /// Gives a thief the card's keys. All that is left of it is its account.
  void put_stolen(const spec::ModelPurse<>& card) { stolen_[card.name] = card; }

  /// Makes this world what `spec::After` shows.
  void apply(Name actor, const spec::Effect<>& effect);

  /// Writes a step into the ledger, which only a run that checks safety keeps.
  void enter(const spec::Entry<>& entry);
  [[nodiscard]] bool open(const Payment<>& p) const {
    return std::ranges::find(open_, p) != open_.end();
  }
  [[nodiscard]] bool asked(const Payment<>& p) const {
    return asked_.contains(spec::request_for(p));
  }
  /// The oldest comes first. One that was debited twice is there twice.
  [[nodiscard]] const std::vector<Payment<>>& open_payments() const {
    return open_;
  }

  // The checks repeat these look-ups, and `pure` lets the compiler share them.
  [[nodiscard, gnu::pure]] bool authentic(Name n) const;
  [[nodiscard, gnu::pure]] const spec::ModelPurse<>& purse(Name n) const;
  [[nodiscard, gnu::pure]] bool sent(const Message<>& m) const;
  [[nodiscard, gnu::pure]] bool sent(const spec::Clear<>& c) const;
  [[nodiscard, gnu::pure]] bool visible(const Message<>& m) const;
  [[nodiscard, gnu::pure]] bool visible(const spec::Clear<>& c) const;
  [[nodiscard, gnu::pure]] bool archived(Name n, const Payment<>& p) const;

  [[nodiscard]] bool stolen(Name n) const { return stolen_.contains(n); }
  [[nodiscard]] bool has_thief() const { return !stolen_.empty(); }

  [[nodiscard]] const auto& purses() const { return purses_; }
  [[nodiscard]] const Ether<Message<>>& messages() const { return messages_; }
  [[nodiscard]] const Ether<spec::Clear<>>& clears() const { return clears_; }
  [[nodiscard]] const Archive& archive() const { return archive_; }

  /// Each payment that a purse, a message or the archive mentions, once.
  [[nodiscard]] std::vector<Payment<>> payments() const;

 private:
  /// Most messages that the checks ask about were never sent, and one bit for
  /// each hash usually says so without a search.
  class Filter {
   public:
    void add(const Message<>& m) { bits_.set(place_of(m)); }
    [[nodiscard]] bool may_have(const Message<>& m) const {
      return bits_[place_of(m)];
    }

   private:
    static constexpr unsigned kBits = 11;
    static std::size_t place_of(const Message<>& m) {
      return Hash{}(m)*Hash::kOdd >> (64 - kBits);
    }

    std::bitset<1U << kBits> bits_;
  };

  [[nodiscard]] const spec::ModelPurse<>* find(Name n) const;

  Purses purses_;
  Purses stolen_;
  Ether<Message<>> messages_;
  Ether<spec::Clear<>> clears_;
  Archive archive_;
  std::vector<Payment<>> open_;
  std::unordered_set<Payment<>, Hash> asked_;
  Filter maybe_sent_;
  Filter maybe_archived_;
};

}  // namespace mondex::world
