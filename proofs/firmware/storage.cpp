#include "proofs/firmware/storage.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mondex::firmware {
namespace {

using chip::Function;

Bit is_bare(const Octets& response, Sw status) {
  return equal(response, with_status({}, status));
}

}  // namespace

Octets with_status(Octets data, Sw status) {
  const auto word = static_cast<std::uint16_t>(status);
  data.insert(data.end(), {number(word >> 8U, 8), number(word, 8)});
  return data;
}

// Nothing is assumed of `other_purse` that is not of `purse`, so this is a path
// that keeps the purse, with the two names exchanged.
bool is_mirror_image(const Slots& slots) {
  return slots.both_hold(Holding::other_purse);
}

std::size_t Accesses::take() {
  while (next < made.size() && made[next].is(0)) ++next;
  if (next == made.size()) made.push_back(truth(true));
  return next++;
}

StorageState StorageRules::at_start() const {
  if (case_.before != Before::powered_up) return {};
  const Slot slot{Holding::purse, reference_.purse};
  return {{{slot, slot}}};
}

Bits StorageRules::result_of(std::size_t access) {
  return unknowns_.value(fmt::format("access{}.result", access), 32);
}

Slot StorageRules::torn(const std::string& name, const Decide& decide) {
  const Octets bytes = unknowns_.secret_bytes(name, kSlotSize);
  if (decide(has_right_tag(bytes, unknowns_))) throw NeedsNoProof();
  return {Holding::torn, bytes};
}

void StorageRules::look(Slots& slots, const Decide& decide) {
  for (unsigned index = 0; index < 2; ++index) {
    Slot& slot = slots.slot.at(index);
    if (slot.holding != Holding::unseen) continue;
    const std::string name = fmt::format("slot{}", index);
    const Bits choice = unknowns_.value(name, 2);
    if (decide(equal(choice, number(0, 2)))) {
      slot = {Holding::purse, reference_.purse};
    } else if (decide(equal(choice, number(1, 2)))) {
      slot = torn(name, decide);
    } else if (decide(equal(choice, number(2, 2)))) {
      slot = {Holding::other_purse, reference_.other_purse};
    } else {
      slot = {Holding::newer, reference_.newer};
    }
  }
  if (is_mirror_image(slots)) throw NeedsNoProof();
}

Bits StorageRules::read(StorageState& state, unsigned index, Octets& buffer,
                        const Decide& decide) {
  Slot& slot = state.slots.slot.at(index);
  const std::size_t access = state.accesses.take();
  slot.last_read_failed = !decide(equal(result_of(access), number(0)));
  if (!slot.last_read_failed) {
    buffer = slot.bytes;
    return number(0);
  }
  slot.unreadable = true;
  buffer = unknowns_.secret_bytes(fmt::format("access{}", access), kSlotSize);
  return result_of(access);
}

Bits StorageRules::write(StorageState& state, unsigned index,
                         const Octets& bytes, const Decide& decide,
                         std::vector<Claim>& claims) {
  Slots& slots = state.slots;
  Slot& slot = slots.slot.at(index);
  Slot& twin = slots.slot.at(1 - index);
  Slot written{Holding::next, bytes};
  if (twin.is_whole() && decide(unknowns_.same_sealed(bytes, twin.bytes))) {
    claims = {may_copy(slots, index)};
    written = {twin.holding, twin.bytes};
  } else {
    claims = may_save(slots, index, bytes);
    slots.saving = true;
  }
  const std::size_t access = state.accesses.take();
  const bool succeeds = decide(equal(result_of(access), number(0)));
  // A write that fails leaves the old bytes, the new ones, or a torn slot.
  const std::string name = fmt::format("access{}", access);
  const Bits left = unknowns_.value(name + ".leaves", 2);
  if (succeeds || decide(equal(left, number(1, 2)))) {
    slot = written;
  } else if (!decide(equal(left, number(0, 2)))) {
    slot = torn(name, decide);
  }
  slots.write_failed |= !succeeds;
  if (succeeds && slot.holding == twin.holding)
    twin.unreadable = twin.last_read_failed = false;
  return succeeds ? number(0) : result_of(access);
}

Path StorageRules::always(
    const std::function<Bit(const Outcome&)>& holds) const {
  Path each;
  for (const Outcome& outcome : reference_.outcomes)
    each.push_back(implies(outcome.condition, holds(outcome)));
  return each;
}

// No reply has left on the strength of a slot that is alone in being newest, so
// the card may give it up if it cannot read it or did not finish saving it.
Claim StorageRules::may_copy(const Slots& slots, unsigned index) const {
  const Slot& slot = slots.slot.at(index);
  const Slot& twin = slots.slot.at(1 - index);
  Bit allowed = truth(slot.unreadable || slot.holding == Holding::torn ||
                      slot.holding == twin.holding ||
                      (slot.holding == Holding::next && slots.write_failed));
  if (slot.is_whole())
    allowed = allowed | has_earlier_generation(slot.bytes, twin.bytes);
  return {Concern::recovery,
          "the card overwrites a slot with an older one",
          {allowed}};
}

std::vector<Claim> StorageRules::may_save(const Slots& slots, unsigned index,
                                          const Octets& bytes) const {
  const bool issuing = case_.call.function == Function::issue;
  const Holding before = issuing ? Holding::torn : Holding::purse;
  const bool again = slots.saving && slots.write_failed;
  if (slots.slot.at(1 - index).holding != before ||
      (slots.slot.at(index).holding != before && !again)) {
    if (slots.saving) {
      return {{Concern::commit,
               "the card writes two different slots",
               {truth(false)}}};
    }
    return {{issuing ? Concern::issue : Concern::recovery,
             issuing ? "the card overwrites storage that holds a purse"
                     : "the card writes something new to slots that differ",
             {truth(false)}}};
  }
  const std::size_t size = kSlotSize - sizeof(Tag);
  return {
      {Concern::authenticity, "the card takes a message that is not authentic",
       always([](const Outcome& o) { return truth(o.status != Sw::bad_mac); })},
      {Concern::behaviour,
       case_.own ? "the card saves a purse in a command of its own"
                 : "the card saves after a command that the rules refuse, or "
                   "that only reads",
       always([](const Outcome& o) { return truth(!o.next.empty()); })},
      {Concern::behaviour, "the card saves another purse than the rules give",
       always([&](const Outcome& o) {
         if (o.next.empty()) return truth(true);
         return equal(std::span(bytes).first(size),
                      std::span(o.next).first(size));
       })},
      {Concern::authenticity,
       "the card saves a slot with a wrong tag",
       {unknowns_.is_sealed(bytes)}}};
}

/// Is the response a true report that the storage has failed?
Bit StorageRules::is_excused(const Slots& slots, const Octets& response) const {
  const auto some = [&](auto test) {
    return std::ranges::any_of(slots.slot, test);
  };
  const bool unreadable = some(&Slot::unreadable);
  // A cut can leave a slot unreadable, and that alone must not stop the card.
  const bool none_read =
      (unreadable && !some(&Slot::is_whole)) ||
      some([](const Slot& each) { return each.unreadable && each.is_whole(); });
  const bool newer =
      some([](const Slot& each) { return each.holding == Holding::newer; });
  const bool blank =
      slots.both_hold(Holding::torn) && !some(&Slot::last_read_failed);
  const bool issuing = case_.call.function == Function::issue;
  const auto if_so = [&](bool fact, Sw status) {
    return truth(fact) & is_bare(response, status);
  };
  return if_so(slots.write_failed, Sw::write_failed) |
         (truth(!slots.saving) &
          (if_so(none_read, Sw::read_failed) | if_so(newer, Sw::newer_storage) |
           if_so(blank && !issuing, Sw::damaged) |
           if_so(issuing && some(&Slot::is_whole), Sw::already_issued)));
}

std::vector<Claim> StorageRules::answer(const Slots& slots,
                                        const Octets& response) const {
  if (case_.own) return {};
  const Bit excused = is_excused(slots, response);
  const auto unless_excused = [&](const std::function<Bit(const Outcome&)>& f) {
    return always([&](const Outcome& o) {
      return (truth(o.needs_purse) & excused) | f(o);
    });
  };
  const auto data = std::span(response).first(response.size() - 2);
  const auto status = std::span(response).last(2);
  const bool issuing = case_.call.function == Function::issue;
  const Bit settled =
      truth(issuing ? slots.both_hold(Holding::next) : slots.are_settled());
  const Bit accepted = equal(status, with_status({}, Sw::ok));
  const Claim equal_slots{slots.saving
                              ? Concern::commit
                              : (issuing ? Concern::issue : Concern::recovery),
                          "the card's answer does not fit what its slots hold",
                          unless_excused([&](const Outcome& o) {
                            return truth(!o.needs_purse) | settled;
                          })};
  return {
      equal_slots,
      {Concern::authenticity, "the card takes a message that is not authentic",
       always([&](const Outcome& o) {
         return truth(o.status != Sw::bad_mac) | ~accepted;
       })},
      {Concern::behaviour, "the card gives a wrong status word",
       unless_excused([&](const Outcome& o) {
         return equal(status, with_status({}, o.status));
       })},
      {Concern::commit, "the card answers without saving the change",
       unless_excused([&](const Outcome& o) {
         return truth(slots.both_hold(Holding::next)) | ~o.changed;
       })},
      {Concern::behaviour, "the card gives wrong data",
       unless_excused([&](const Outcome& o) {
         if (data.size() != o.data.size()) return truth(false);
         const std::size_t size = data.size() - (o.is_sealed ? sizeof(Tag) : 0);
         return equal(data.first(size), std::span(o.data).first(size));
       })},
      {Concern::authenticity, "the card sends a message with a wrong tag",
       unless_excused([&](const Outcome& o) {
         return o.is_sealed ? unknowns_.is_sealed(data) : truth(true);
       })}};
}

}  // namespace mondex::firmware
