#include "props/explore/local_states.hpp"

#include <algorithm>

namespace mondex::props {
namespace {

std::size_t hash_of_purse(const LocalDraft& local) {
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
  return hash;
}

std::size_t hash_of_items(const LocalDraft& local) {
  std::size_t hash = 0;
  for (const Item* item : local.items)
    hash = hash * 1000003 + std::hash<const Item*>{}(item);
  return hash;
}

void require_room(std::uint64_t number, std::uint64_t most) {
  static_assert(kMaxLocalId < StableArray<LocalState>::kMaxSize);
  if (number < std::min<std::uint64_t>(most, kMaxLocalId)) return;
  throw world::Inconclusive(
      "the purses have too many local states (try smaller bounds)");
}

}  // namespace

void LocalDraft::add(const Item* item) {
  const auto place = std::ranges::lower_bound(items, item);
  if (place == items.end() || *place != item) items.insert(place, item);
}

std::vector<Payment<>> LocalState::archive() const {
  std::vector<Payment<>> archive;
  for (const Item* item : items()) {
    if (item->type == Item::Type::record)
      archive.push_back(item->message.payment);
  }
  return archive;
}

bool PackedView::sent(const spec::Clear<>& c) const {
  return authentic(c.name) &&
         std::ranges::any_of(local(c.name).items(), [&](const Item* item) {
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

const SharedPurse* LocalStates::shared_purse(Name n, const LocalDraft& draft,
                                             std::size_t hash) {
  const auto is_it = [&](std::uint32_t i) {
    return shared_purses_[i].owner == n &&
           shared_purses_[i].asked == draft.asked &&
           spec::identical(shared_purses_[i].purse, draft.purse);
  };
  return &shared_purses_[purse_numbers_.number_of(
      hash, is_it, [&](std::uint32_t i) {
        require_room(i, UINT32_MAX);
        shared_purses_[i].number = i;
        shared_purses_[i].purse = draft.purse;
        shared_purses_[i].asked = draft.asked;
        shared_purses_[i].owner = n;
      })];
}

const SharedItems* LocalStates::shared_items(const LocalDraft& draft,
                                             std::size_t hash) {
  const auto is_it = [&](std::uint32_t i) {
    return std::ranges::equal(shared_items_[i].all, draft.items);
  };
  return &shared_items_[list_numbers_.number_of(
      hash, is_it, [&](std::uint32_t i) {
        require_room(i, UINT32_MAX);
        std::uint64_t filter = 0;
        for (const Item* item : draft.items)
          filter |= filter_bit(item->type, item->message);
        shared_items_[i] = {i, arena_.keep(draft.items), filter};
      })];
}

LocalId LocalStates::number(Name n, const LocalDraft& draft) {
  const std::size_t of_purse = hash_of_purse(draft) + n;
  const std::size_t of_items = hash_of_items(draft);
  Table& table = tables_[n - 1];
  const std::scoped_lock lock(mutex_);
  const LocalState local{shared_purse(n, draft, of_purse),
                         shared_items(draft, of_items)};
  const auto is_it = [&](LocalId id) {
    return table.locals[id].shared_purse == local.shared_purse &&
           table.locals[id].shared_items == local.shared_items;
  };
  return table.numbers.number_of(of_purse * 1000003 + of_items, is_it,
                                 [&](LocalId id) {
                                   require_room(id, mask_);
                                   table.locals[id] = local;
                                 });
}

State LocalStates::with_item(State state, const Item& item) {
  const Name n = filing_.place_of(item.message);
  LocalDraft draft = local(n, id(state, n)).draft();
  draft.add(&item);
  return with(state, n, number(n, draft));
}

PackedView LocalStates::view(State state, PursesRead* read) const {
  PackedView view{.filing = &filing_, .purses = purses_, .read = read};
  for (Name n = 1; n <= purses_; ++n) {
    view.locals[n - 1] = &local(n, id(state, n));
  }
  return view;
}

PackedView LocalStates::alone(Name n, const LocalState& local) const {
  static constexpr LocalState kNothing;
  PackedView view{&filing_, purses_};
  view.locals.fill(&kNothing);
  view.locals[n - 1] = &local;
  return view;
}

}  // namespace mondex::props
