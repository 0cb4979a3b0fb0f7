#include "tools/issuer/blocking.hpp"

#include "world/errors.hpp"
#include "world/terminal/introduction.hpp"

namespace mondex::issuer {
namespace {

/// Lists go by their numbers and not their dates, so the next one mends the
/// harm of a wrong clock.
card::Signed next_list(const Scheme& scheme, std::vector<Native::Name> names) {
  names.resize(std::min(names.size(), keys::kMaxBlocked));
  const std::uint32_t last =
      keys::BlockList::in(scheme.books().block_list()).number;
  return scheme.keys().block_list(last + 1, scheme.today(), names);
}

}  // namespace

card::Signed newest_list(Scheme& scheme) {
  if (!scheme.keys().are_per_card()) return {};
  card::Signed list = scheme.books().block_list();
  if (!list.empty() && keys::BlockList::in(list).date == scheme.today())
    return list;
  list = next_list(scheme, scheme.books().blocked_on(scheme.today()));
  scheme.commit({.block_list = list});
  return list;
}

void give_newest_list(Scheme& scheme, const world::Exchange& card) {
  world::give_list(card, newest_list(scheme));
}

bool block(Scheme& scheme, Native::Name card) {
  const Books& books = scheme.books();
  if (!books.card(card))
    throw world::Refused(fmt::format("the scheme has no card {}", card));
  if (books.is_blocked(card)) return false;
  // An issue that is called off frees its name for another card.
  for (const Event& each : books.unfinished(card)) {
    if (each.kind != Event::Kind::issue ||
        each.state != Event::State::under_way)
      continue;
    throw world::Refused(
        fmt::format("card {} may never have been made; run its `issuer issue` "
                    "again, or write it off first",
                    card));
  }
  // No cash depends on the answer, so no second try is asked for.
  Entries entries{.events = {{.number = books.count_of_events() + 1,
                              .kind = Event::Kind::block,
                              .state = Event::State::done,
                              .card = card,
                              .reported = true}}};
  const std::optional<keys::Date> expiry = books.expiry(card);
  if (expiry && *expiry >= scheme.today()) {
    std::vector<Native::Name> names = books.blocked_on(scheme.today());
    names.push_back(card);
    entries.block_list = next_list(scheme, names);
  }
  scheme.commit(entries);
  return true;
}

}  // namespace mondex::issuer
