// The two slots during a call: what they may hold, how a read or a write may
// fail, and what the card may write and answer.
//
// A write may only copy the other slot, which must be whole, or save the rule's
// next state while the other slot holds the purse. So a cut at any moment
// leaves the old purse or the new one, in one of the states from which a call
// begins.
#pragma once

#include "proofs/firmware/reference.hpp"

namespace mondex::firmware {

/// Something that must be true at one point of a call.
struct Claim {
  Concern concern{};
  std::string failure;  ///< It says what has happened if the claim is false.
  Path holds;           ///< All of these must.
};

enum class Holding : std::uint8_t {
  unseen,  ///< The slot may hold any of the next four.
  purse,
  other_purse,
  torn,  ///< The slot holds any bytes with a wrong tag.
  newer,
  next,  ///< The slot holds what this call has saved.
};

struct Slot {
  Holding holding = Holding::unseen;
  Octets bytes;
  /// A read of it has failed since the slots were last made equal.
  bool unreadable = false;
  bool last_read_failed = false;

  [[nodiscard]] bool is_whole() const {
    return holding == Holding::purse || holding == Holding::other_purse ||
           holding == Holding::next;
  }
  friend bool operator==(const Slot&, const Slot&) = default;
};

struct Slots {
  std::array<Slot, 2> slot;
  bool write_failed = false;
  bool saving = false;  ///< The card has begun to write a next state.

  [[nodiscard]] bool both_hold(Holding holding) const {
    return slot[0].holding == holding && slot[1].holding == holding;
  }
  [[nodiscard]] bool are_settled() const {
    return both_hold(Holding::purse) || both_hold(Holding::next);
  }
  /// Has the card met a failure, or slots that it has not made equal?
  [[nodiscard]] bool have_given_trouble() const {
    return write_failed || slot[0].unreadable || slot[1].unreadable ||
           !(are_settled() || both_hold(Holding::unseen));
  }
  friend bool operator==(const Slots&, const Slots&) = default;
};

/// Numbers the reads and writes, since each has symbols of its own. Paths that
/// are joined may have made different numbers of them.
struct Accesses {
  std::vector<Bit> made;
  std::size_t next = 0;

  /// Passes over those that a counterexample does not make.
  std::size_t take();
};

/// The state of one path.
struct StorageState {
  Slots slots;
  Accesses accesses;
};

/// Whatever takes a Decide may fork the path, so it works on a copy of the
/// state that the caller keeps only once it has returned.
class StorageRules {
 public:
  StorageRules(const Case& given, const Reference& reference,
               Unknowns& unknowns)
      : case_(given), reference_(reference), unknowns_(unknowns) {}

  [[nodiscard]] StorageState at_start() const;
  /// What the host returns from the read or write of this number.
  Bits result_of(std::size_t access);

  /// Settles what the slots hold. It comes before each of the calls below.
  void look(Slots& slots, const Decide& decide);

  /// Returns the host's result, and sets what it leaves in the buffer.
  Bits read(StorageState& state, unsigned index, Octets& buffer,
            const Decide& decide);
  /// Returns the host's result, and adds what must be true of the write.
  Bits write(StorageState& state, unsigned index, const Octets& bytes,
             const Decide& decide, std::vector<Claim>& claims);

  /// The response ends with a status word.
  [[nodiscard]] std::vector<Claim> answer(const Slots& slots,
                                          const Octets& response) const;

 private:
  Slot torn(const std::string& name, const Decide& decide);
  [[nodiscard]] Claim may_copy(const Slots& slots, unsigned index) const;
  [[nodiscard]] std::vector<Claim> may_save(const Slots& slots, unsigned index,
                                            const Octets& bytes) const;
  [[nodiscard]] Bit is_excused(const Slots& slots,
                               const Octets& response) const;
  [[nodiscard]] Path always(
      const std::function<Bit(const Outcome&)>& holds) const;

  const Case& case_;
  const Reference& reference_;
  Unknowns& unknowns_;
};

Octets with_status(Octets data, Sw status);

/// The slots hold the other purse, and another path stands for this one.
bool is_mirror_image(const Slots& slots);

/// The path needs no proof: it contradicts the hypotheses, or another stands
/// for it.
struct NeedsNoProof {};

}  // namespace mondex::firmware
