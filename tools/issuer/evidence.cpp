#include "tools/issuer/evidence.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "world/text/labels.hpp"

namespace mondex::issuer {
namespace {

using Found = std::vector<Evidence>;

void find_reused_numbers(const Books& books, Found& found) {
  for (const auto& [card, number, payments] : books.reuses()) {
    found.push_back(
        {"number-reused",
         fmt::format("two payments share card {}'s number {}: {} and {}", card,
                     number, world::Labels().text(payments[0]),
                     world::Labels().text(payments[1]))});
  }
}

// A terminal can make a payee log any payer, so that name proves nothing.
void find_strangers(const Books& books, Found& found) {
  std::set<Native::Name> told;
  books.each_record([&](const Message<>& record) {
    const Native::Name name = record.name;
    const Payment<>& p = record.payment;
    for (const Native::Name party : {name, p.payee}) {
      if (books.is_taken(party) || !told.insert(party).second) continue;
      found.push_back(
          {"never-issued",
           fmt::format("card {} was never issued, but took part in {}", party,
                       world::Labels().text(p))});
    }
    if (name == p.payer && books.is_issuer(p.payee) && !books.event_of(p)) {
      found.push_back(
          {"not-in-books",
           fmt::format("card {} paid the issuer {}, which no event has", name,
                       world::Labels().text(p))});
    }
  });
}

void find_too_much(const Books& books, Found& found) {
  if (books.owed_in_all() > books.circulation()) {
    found.push_back({"too-much-owed",
                     fmt::format("{} is owed, but only {} is in circulation",
                                 books.owed_in_all(), books.circulation())});
  }
  for (const Excess& excess : books.excesses()) {
    found.push_back(
        {"too-much-held",
         fmt::format("card {} showed a balance of {}, when all the cards "
                     "together could hold only {}",
                     excess.card, excess.balance, excess.allowed)});
  }
  books.each_debt([&](Native::Name name, Wide owed) {
    if (owed >= 0) return;
    found.push_back({"repaid-twice",
                     fmt::format("card {} has been repaid {} more than it lost",
                                 name, -owed)});
  });
}

/// The purse logs a payment to it that it was not credited with, unless it is
/// still waiting.
void check_own_purse(const Books& books, Found& found) {
  const Purse<> own = books.purse().value_or(Purse<>{.balance = kReserve});
  Wide expected = kReserve;
  books.each_event([&](const Event& each) {
    if (each.pays_card()) expected -= each.value;
    if (each.pays_issuer() && each.state == Event::State::done &&
        !books.archived(own.name, each.payment)) {
      expected += each.value;
    }
  });
  if (expected == own.balance) return;
  found.push_back(
      {"not-in-books",
       fmt::format("the issuer's purse holds {} {} than its events account for",
                   std::max(expected - own.balance, own.balance - expected),
                   own.balance < expected ? "less" : "more")});
}

/// No command writes an event that fails this, so it has been edited.
bool fits_the_books(const Event& event, const Books& books) {
  const Payment<>& p = event.payment;
  const bool called_off = event.state == Event::State::called_off;
  if (event.pays_card()) {
    return books.is_issuer(p.payer) && p.payee == event.card &&
           p.value == event.value && (!called_off || books.is_lost(p));
  }
  if (event.pays_issuer()) {
    return books.is_issuer(p.payee) && p.payer == event.card &&
           p.value == event.value;
  }
  if (event.kind == Event::Kind::block) return event.value == 0;
  if (event.kind != Event::Kind::issue) {
    const bool is_of_write_off = event.kind == Event::Kind::write_off ||
                                 event.kind == Event::Kind::settle;
    return books.is_retired(event.card) ||
           (is_of_write_off && books.is_written_off(event.card));
  }
  const std::optional<Purse<>> card = books.card(event.card);
  return called_off || (card && card->balance == event.value);
}

void find_edits(const Books& books, Found& found) {
  books.each_event([&](const Event& each) {
    if (fits_the_books(each, books)) return;
    found.push_back(
        {"event-edited",
         fmt::format("event {}, a {} of {} for card {}, does not fit the rest "
                     "of the books",
                     each.number, word(each.kind), each.value, each.card)});
  });
  if (books.counted() == books.totals()) return;
  found.push_back({"totals-edited",
                   "the table `totals` does not follow from the other rows; "
                   "delete its row, and the next command counts again"});
}

}  // namespace

std::vector<Evidence> evidence_in(const Books& books) {
  Found found;
  find_reused_numbers(books, found);
  find_strangers(books, found);
  find_too_much(books, found);
  check_own_purse(books, found);
  find_edits(books, found);
  return found;
}

bool is_in_doubt(const Books& books, Native::Name card) {
  return !books.reuses(card).empty() ||
         std::ranges::any_of(books.events_of(card), [&](const Event& each) {
           return !fits_the_books(each, books);
         });
}

std::optional<Evidence> unknown_card(const Books& books, const Purse<>& card) {
  const std::optional<Purse<>> issued = books.card(card.name);
  if (!issued) {
    return {{"never-issued",
             fmt::format("this database never issued card {}; it may be an old "
                         "backup",
                         card.name)}};
  }
  const std::string limits = world::text(issued->limits);
  if (limits == world::text(card.limits)) return std::nullopt;
  return {{"never-issued",
           fmt::format("this database issued another card {}, with {}",
                       card.name, limits)}};
}

std::optional<Evidence> older_copy(const Books& books, const Purse<>& card) {
  const auto because = [&](const std::string& reason) {
    return Evidence{"older-copy",
                    fmt::format("this is a copy or a twin of card {}, which {}",
                                card.name, reason)};
  };
  if (books.is_retired(card.name) &&
      (card.next_seq != card.limits.max_seq ||
       card.balance != books.left_on(card.name))) {
    return because("is retired");
  }
  const std::uint64_t least = books.least_next_seq(card.name);
  if (card.next_seq >= least) return std::nullopt;
  return because(fmt::format("has used its number {}; this one's next is {}",
                             least - 1, card.next_seq));
}

}  // namespace mondex::issuer
