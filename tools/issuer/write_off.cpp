#include "tools/issuer/write_off.hpp"

#include <algorithm>

#include "world/errors.hpp"

namespace mondex::issuer {
namespace {

/// A card that is gone can finish nothing.
void end_what_is_under_way(Scheme& scheme, Native::Name card) {
  Entries ended;
  for (Event each : scheme.books().unfinished(card)) {
    if (each.state != Event::State::under_way) continue;
    each.state = Event::State::unknown;
    ended.events.push_back(each);
  }
  if (!ended.events.empty()) scheme.commit(ended);
}

Receipt close_books(Scheme& scheme, Native::Name card, const Order& order,
                    Consent consent) {
  const Books& books = scheme.books();
  const bool resumed = std::ranges::any_of(
      books.unfinished(card),
      [&](const Event& each) { return order.covers(each); });
  end_what_is_under_way(scheme, card);
  Closing closing(scheme, card, order.id, consent);
  // A later settlement gets this event too, which shows whose order it is.
  const bool is_open = !books.is_written_off(card) && !books.is_retired(card);
  if (is_open || closing.payable_debt() > 0)
    closing.add(Event::Kind::write_off, 0);
  closing.settle();
  closing.commit();
  return {card, books.unfinished(card), resumed};
}

void add_what_the_records_show(const Books& books, Native::Name card,
                               WriteOff& result) {
  for (const Message<>& each : books.records_naming(card)) {
    const Payment<>& p = each.payment;
    if (books.event_of(p)) continue;
    if (!books.is_lost(p)) {
      if (each.name != card) result.unmatched.push_back(each);
    } else if (p.payer != card && books.owed(p.payer) > 0) {
      result.owed_to_others[p.payer] = books.owed(p.payer);
    }
  }
}

}  // namespace

WriteOff write_off(Scheme& scheme, Native::Name card, const std::string& id,
                   Consent consent) {
  const Books& books = scheme.books();
  if (!books.card(card))
    throw world::Refused(fmt::format("the scheme has no card {}", card));
  const Order order{Event::Kind::write_off, id, card};
  const std::optional<Receipt> earlier = earlier_with_id(books, order);
  WriteOff result{earlier && earlier->is_reported()
                      ? *earlier
                      : close_books(scheme, card, order, consent)};
  for (const Event& each : result.receipt.events) {
    if (order.covers(each)) {
      result.due += each.value;
    } else if (each.state == Event::State::done) {
      result.unanswered.push_back(each);
    }
  }
  for (const Event& each : books.events_of(card)) {
    if (each.state == Event::State::unknown && !books.is_retired(card))
      result.unknown.push_back(each);
  }
  add_what_the_records_show(books, card, result);
  return result;
}

}  // namespace mondex::issuer
