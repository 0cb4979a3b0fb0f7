#include "world/machine/world.hpp"

namespace mondex::world {
namespace {

template <class M>
void update(World::Ether<M>& ether, const M& sent, const M& hidden) {
  if (!spec::is_blank(sent)) ether[sent] = true;
  if (spec::is_blank(hidden)) return;
  if (const auto found = ether.find(hidden); found != ether.end()) {
    found->second = false;
  }
}

template <class M>
bool is_visible(const World::Ether<M>& ether, const M& message) {
  const auto found = ether.find(message);
  return found != ether.end() && found->second;
}

}  // namespace

void World::apply(Name actor, const spec::Effect<>& effect) {
  if (const auto found = purses_.find(actor); found != purses_.end()) {
    found->second = effect.purse;
  } else if (stolen(actor)) {
    stolen_[actor] = effect.purse;
  }
  update(messages_, effect.sent, effect.hidden);
  update(clears_, effect.authorised, effect.hidden_clear);
  if (!spec::is_blank(effect.sent)) maybe_sent_.add(effect.sent);
  if (spec::is_blank(effect.archived)) return;
  archive_.insert(effect.archived);
  maybe_archived_.add(effect.archived);
}

void World::enter(const spec::Entry<>& entry) {
  if (entry.opens || entry.reopens) open_.push_back(entry.payment);
  if (entry.closes) open_.erase(std::ranges::find(open_, entry.payment));
  for (const auto& [made, request] : entry.requests) {
    if (made) asked_.insert(request);
  }
}

const spec::ModelPurse<>* World::find(Name n) const {
  // The purses are usually named 1, 2, 3 and so on.
  const bool in_place =
      n - 1 < purses_.size() && purses_.nth(n - 1)->first == n;
  const auto found = in_place ? purses_.nth(n - 1) : purses_.find(n);
  return found == purses_.end() ? nullptr : &found->second;
}

bool World::authentic(Name n) const { return find(n) != nullptr; }

const spec::ModelPurse<>& World::purse(Name n) const {
  if (const auto* found = find(n)) return *found;
  return stolen(n) ? stolen_.at(n) : kNoPurse;
}

bool World::sent(const Message<>& m) const {
  return maybe_sent_.may_have(m) && messages_.contains(m);
}

bool World::sent(const spec::Clear<>& c) const { return clears_.contains(c); }

bool World::visible(const Message<>& m) const {
  return maybe_sent_.may_have(m) && is_visible(messages_, m);
}

bool World::visible(const spec::Clear<>& c) const {
  return is_visible(clears_, c);
}

bool World::archived(Name n, const Payment<>& p) const {
  const Message<> record = spec::result(n, p);
  return maybe_archived_.may_have(record) && archive_.contains(record);
}

std::vector<Payment<>> World::payments() const {
  std::unordered_set<Payment<>, Hash> all;
  for (const auto& [name, purse] : purses_) {
    if (!spec::idle(purse)) all.insert(purse.payment);
    for (const Payment<>& p : records(purse.log)) all.insert(p);
  }
  for (const auto& [message, visible] : messages_) all.insert(message.payment);
  for (const Message<>& record : archive_) all.insert(record.payment);
  return {all.begin(), all.end()};
}

}  // namespace mondex::world
