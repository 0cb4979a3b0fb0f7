#include "tools/issuer/order.hpp"

#include <algorithm>

#include "tools/issuer/evidence.hpp"
#include "world/errors.hpp"

namespace mondex::issuer {

bool Order::covers(const Event& event) const {
  const bool is_its_kind =
      command_of(event.kind) == command ||
      (event.kind == Event::Kind::settle && command == Event::Kind::write_off);
  return is_its_kind && event.id == id &&
         event.card == card.value_or(event.card) &&
         event.value == value.value_or(event.value);
}

Wide Receipt::total(Event::Kind kind) const {
  Wide sum = 0;
  for (const Event& each : events) sum += each.kind == kind ? each.value : 0;
  return sum;
}

bool Receipt::is_reported() const {
  return std::ranges::all_of(events, &Event::reported);
}

std::optional<Receipt> earlier_with_id(const Books& books, const Order& order) {
  std::vector<Event> events = books.events_with_id(order.id);
  std::erase_if(events, [](const Event& each) {
    return each.state == Event::State::called_off;
  });
  if (events.empty()) return std::nullopt;
  for (const Event& each : events) {
    if (each.state == Event::State::unknown || !order.covers(each)) {
      throw world::Refused(fmt::format(
          "that id belongs to event {}, the {} of {} for card {}, which is {}",
          each.number, word(each.kind), each.value, each.card,
          word(each.state)));
    }
  }
  return Receipt{events.front().card, events, true};
}

void mark_reported(Scheme& scheme, const Receipt& receipt) {
  if (receipt.is_reported()) return;
  Entries entries{.events = receipt.events};
  for (Event& each : entries.events) {
    if (each.state == Event::State::under_way) each.state = Event::State::done;
    each.reported = true;
  }
  scheme.commit(entries);
}

void Closing::add(Event::Kind kind, Wide value) {
  events_.push_back(
      {.number = scheme_.books().count_of_events() + events_.size() + 1,
       .kind = kind,
       .state = Event::State::done,
       .card = card_,
       .value = value,
       .id = id_});
  handed_back_ += value;
}

void Closing::settle() {
  const Books& books = scheme_.books();
  const Wide owed = books.owed(card_);
  if (owed > 0 && !is_in_doubt(books, card_) &&
      handed_back_ + owed <= books.circulation())
    add(Event::Kind::settle, owed);
}

void Closing::commit() {
  if (!events_.empty()) scheme_.commit({.events = events_});
}

}  // namespace mondex::issuer
