#include "props/explore/local_states.hpp"

#include <algorithm>

namespace mondex::props {
namespace {

std::size_t hash_of(const LocalState& local) {
  const spec::ModelPurse<>& purse = local.purse;
  std::size_t hash = world::Hash{}(purse.payment);
  const auto mix = [&](std::size_t word) { hash = hash * 1000003 + word; };
  mix(purse.balance);
  mix(purse.next_seq);
  mix(static_cast<std::size_t>(purse.status));
  for (const Payment<>& p : purse.log.records.items) mix(world::Hash{}(p));
  mix(world::Hash{}(purse.card));
  mix(world::Hash{}(purse.account));
  for (const Payment<>& p : local.asked.items()) mix(world::Hash{}(p));
  for (const Item* item : local.items) mix(std::hash<const Item*>{}(item));
  return hash;
}

}  // namespace

void LocalState::add(const Item* item) {
  const auto place = std::ranges::lower_bound(items, item);
  if (place == items.end() || *place != item) items.insert(place, item);
  filter |= filter_bit(item->type, item->message);
}

bool PackedView::sent(const spec::Clear<>& c) const {
  return authentic(c.name) &&
         std::ranges::any_of(locals[c.name - 1]->items, [&](const Item* item) {
           return item->type == Item::Type::clear &&
                  world::Same{}(item->clear, c);
         });
}

Filing::Filing(std::uint32_t purses, const spec::Table& table)
    : purses_(purses) {
  for (const spec::MessageKind& row : table.kinds) {
    senders_[static_cast<std::size_t>(row.kind)] = row.sender;
  }
}

LocalStates::LocalStates(std::uint32_t purses, const spec::Table& table)
    : purses_(purses),
      filing_(purses, table),
      bits_(64 / purses),
      mask_((State{1} << bits_) - 1),
      tables_(purses) {}

template <class Key>
const Item* LocalStates::find(Items<Key>& items, const Key& key,
                              const Item& item) {
  const std::scoped_lock lock(mutex_);
  if (deliverable_ == StableArray<const Item*>::kMaxSize)
    throw world::Inconclusive(
        "there are too many messages (try smaller bounds)");
  const auto [found, added] = items.try_emplace(key, item);
  if (added && item.deliverable()) {
    found->second.number = deliverable_;
    numbered_[deliverable_++] = &found->second;
  }
  return &found->second;
}

const Item* LocalStates::message(const Message<>& m) {
  return find(messages_, m, {Item::Type::message, m});
}

const Item* LocalStates::record(const Message<>& result) {
  return find(records_, result, {Item::Type::record, result});
}

const Item* LocalStates::open(const Payment<>& p) {
  return find(open_, spec::val(p), {Item::Type::open, spec::val(p)});
}

const Item* LocalStates::clear(const spec::Clear<>& c) {
  return find(clears_, c, {.type = Item::Type::clear, .clear = c});
}

LocalId LocalStates::number(Name n, const LocalState& local) {
  const std::size_t hash = hash_of(local);
  Table& table = tables_[n - 1];
  const std::scoped_lock lock(mutex_);
  for (auto [at, end] = table.by_hash.equal_range(hash); at != end; ++at) {
    const LocalState& known = table.locals[at->second];
    if (known.items == local.items && known.asked == local.asked &&
        spec::identical(known.purse, local.purse)) {
      return at->second;
    }
  }
  const auto id = static_cast<LocalId>(table.by_hash.size());
  if (id == std::min<State>(mask_, StableArray<LocalState>::kMaxSize)) {
    throw world::Inconclusive(
        "one purse has too many local states (try smaller bounds)");
  }
  table.locals[id] = local;
  table.by_hash.emplace(hash, id);
  return id;
}

PackedView LocalStates::view(State state) const {
  PackedView view{&filing_, purses_};
  for (Name n = 1; n <= purses_; ++n) {
    view.locals[n - 1] = &local(n, id(state, n));
  }
  return view;
}

PackedView LocalStates::alone(Name n, const LocalState& local) const {
  static const LocalState kNothing;
  PackedView view{&filing_, purses_};
  view.locals.fill(&kNothing);
  view.locals[n - 1] = &local;
  return view;
}

}  // namespace mondex::props
