#include "tools/issuer/issuer.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tools/card/dates.hpp"
#include "tools/issuer/blocking.hpp"
#include "tools/issuer/evidence.hpp"
#include "tools/issuer/own_purse.hpp"
#include "world/errors.hpp"
#include "world/terminal/introduction.hpp"
#include "world/terminal/trouble.hpp"

namespace mondex::issuer {
namespace {

using spec::Party;

constexpr auto kDone = Event::State::done;

Party party_of_card(Event::Kind kind) {
  return Event{.kind = kind}.pays_card() ? Party::payee : Party::payer;
}

/// Its tag is right, so only someone who has the card's key can have made it.
void refuse_forged(const Books& books, Native::Name card, const Payment<>& p) {
  const bool is_late = books.is_retired(card) && !books.archived(card, p);
  if (!is_late && keys::other_party(p, card) != card) return;
  throw world::Refused(
      fmt::format("card {} cannot have logged {}, so it has been opened or "
                  "copied; block it",
                  card, world::in_words(p)));
}

std::string explain(const world::TerminalState& state, Event::Kind kind) {
  const bool card = state.to == party_of_card(kind);
  return world::trouble_in(state, card ? "the card" : "the issuer's purse");
}

}  // namespace

Issuer::Issuer(Scheme& scheme, Exchange card, Consent consent, std::string id)
    : scheme_(scheme),
      exchange_(with_proofs(std::move(card), scheme.keys())),
      consent_(consent),
      id_(std::move(id)),
      card_(enquire(exchange_, scheme.id())) {
  if (const auto stranger = unknown_card(books(), card_))
    throw world::Refused(stranger->text);
  // A stolen card can claim any loss, which must not count against this one.
  const Wide owed = scheme_.keys().are_per_card() ? 0 : books().owed_in_all();
  const Wide allowed = std::max<Wide>(books().circulation() - owed, 0);
  if (card_.balance > allowed && !books().is_retired(card_.name) &&
      books().excesses(card_.name).empty()) {
    scheme_.commit({.excesses = {{card_.name, card_.balance, allowed}}});
  }
  give_newest_list(scheme_, exchange_);
}

Log<> Issuer::collect() {
  refuse_blocked();
  return empty_card_log();
}

Log<> Issuer::empty_card_log() {
  const Payment<>& p = card_.payment;
  if (!consent_.abandon && !spec::idle(card_) &&
      (books().is_issuer(p.payer) || books().is_issuer(p.payee))) {
    throw world::Refused(fmt::format(
        "card {} is in a payment with the issuer; run that command again, or "
        "give --abandon",
        card_.name));
  }
  return empty_log(exchange_, consent_.abandon);
}

Receipt Issuer::load(Native::Value amount) {
  return transfer(Event::Kind::load, amount);
}

Receipt Issuer::redeem(Native::Value amount) {
  return transfer(Event::Kind::redeem, amount);
}

Receipt Issuer::transfer(Event::Kind kind, Native::Value amount) {
  if (const auto done = begin(kind, amount)) return *done;
  finish_earlier(kind, amount);
  if (unfinished().empty()) pay(kind, amount);
  return receipt();
}

Receipt Issuer::refund() {
  constexpr auto kRefund = Event::Kind::refund;
  if (const auto done = begin(kRefund)) return *done;
  finish_earlier(kRefund, books().owed(card_.name));
  if (!unfinished().empty()) return receipt();
  // The card's own half of a loss may still be in its log.
  if (card_.log.size > 0 || spec::waiting(card_)) empty_card_log();
  const Wide owed = books().owed(card_.name);
  if (owed > card_.limits.max_balance - card_.balance) {
    throw world::Refused(fmt::format(
        "card {} is owed {}, and has room for only {}; redeem some of its "
        "balance first, or retire it",
        card_.name, owed, card_.limits.max_balance - card_.balance));
  }
  if (owed > 0) pay(kRefund, static_cast<Native::Value>(owed));
  return receipt();
}

Receipt Issuer::retire() {
  if (const auto done = begin(Event::Kind::retire)) return *done;
  Closing closing(scheme_, card_.name, id_, consent_);
  if (!books().is_retired(card_.name)) take_back_and_end(closing);
  // A loss may come to light later, when the other party is collected.
  closing.settle();
  closing.commit();
  return receipt();
}

void Issuer::take_back_and_end(Closing& closing) {
  using enum Event::Kind;
  finish_earlier(take_back, card_.balance);
  empty_card_log();
  look_at_card();
  // Only a payment, even of 0, shows that this is the card that it says it is.
  const auto has_paid = [&] {
    return std::ranges::count(unfinished(), take_back, &Event::kind) > 0;
  };
  if ((card_.balance > 0 || !has_paid()) &&
      card_.next_seq < card_.limits.max_seq)
    pay(take_back, card_.balance);
  const Wide left = card_.balance;
  const bool is_proved =
      scheme_.keys().are_per_card() && !books().is_blocked(card_.name);
  if ((left > 0 || !has_paid()) && !is_proved && !consent_.on_trust) {
    throw world::Refused(fmt::format(
        "card {} shows a balance of {} and no numbers left to pay with, and "
        "nothing authenticates that; if you are sure that it is the real card, "
        "give --on-trust",
        card_.name, left));
  }
  check_books_allow(trust, left);
  use_up_numbers();
  if (left > 0) closing.add(is_proved ? proved : trust, left);
  closing.add(retire, 0);
}

/// Refuses unless this is a new order for the card, or a second try of its
/// unfinished one. Returns the receipt of an order with this id that is over.
std::optional<Receipt> Issuer::begin(Event::Kind kind,
                                     std::optional<Native::Value> amount) {
  const Order order{kind, id_, card_.name, amount};
  std::optional<Receipt> earlier = earlier_with_id(books(), order);
  if (earlier && earlier->is_reported()) return earlier;
  refuse_blocked();
  refuse_copy();
  for (const Event& each : unfinished()) {
    resumed_ = true;
    if (order.covers(each) && each.state != Event::State::unknown) continue;
    if (books().is_blocked(card_.name)) {
      throw world::Refused(
          fmt::format("card {} is blocked, and has an unfinished {} of {}; "
                      "write it off first",
                      card_.name, word(each.kind), each.value));
    }
    throw world::Refused(fmt::format(
        "card {} has an unfinished {} of {}; run that `issuer {}` again "
        "first{}",
        card_.name, word(each.kind), each.value, word(command_to_finish(each)),
        each.id == id_    ? ""
        : each.id.empty() ? ", with no --id"
                          : ", with --id " + each.id));
  }
  if (kind != Event::Kind::retire) refuse_closed();
  return std::nullopt;
}

void Issuer::refuse_closed() const {
  if (books().is_written_off(card_.name)) {
    throw world::Refused(fmt::format(
        "card {} is written off; it can only be collected or retired",
        card_.name));
  }
  if (!books().is_retired(card_.name)) return;
  throw world::Refused(
      fmt::format("card {} is retired{}", card_.name,
                  books().owed(card_.name) > 0
                      ? "; retire it again to settle what it is owed"
                      : ""));
}

void Issuer::refuse_blocked() const {
  if (consent_.on_trust || !books().is_blocked(card_.name)) return;
  throw world::Refused(
      fmt::format("card {} is blocked; if you are sure that nobody has taken "
                  "its keys, collect or retire it with --on-trust",
                  card_.name));
}

void Issuer::refuse_expired() const {
  const std::optional<keys::Date> expiry = books().expiry(card_.name);
  if (!expiry || *expiry >= scheme_.today()) return;
  throw world::Refused(fmt::format(
      "card {} was good until {}; it can still be redeemed or retired",
      card_.name, card::date_text(*expiry)));
}

void Issuer::refuse_copy() const {
  if (const auto copy = older_copy(books(), card_))
    throw world::Refused(copy->text);
}

/// Nothing is paid out that only a clone could have a claim to.
void Issuer::check_books_allow(Event::Kind kind, Wide value) const {
  const auto refuse = [&](const std::string& why) {
    throw world::Refused(why + "; see `issuer reconcile`");
  };
  if (kind == Event::Kind::refund && is_in_doubt(books(), card_.name))
    refuse(fmt::format(
        "the books show that card {} was copied, or are wrong about it",
        card_.name));
  if (kind == Event::Kind::load) return refuse_expired();
  if (value > 0 && value > books().circulation() && !consent_.at_a_loss) {
    refuse(
        fmt::format("{} is more than the {} that is in circulation, and "
                    "would be paid only with --at-a-loss",
                    value, books().circulation()));
  }
}

/// Does the payer of this order still hold the payment of an earlier try?
bool Issuer::can_resume(Event::Kind kind, Wide value) {
  const Purse<> own = own_purse(scheme_);
  const bool card_pays = party_of_card(kind) == Party::payer;
  const Purse<>& payer = card_pays ? card_ : own;
  const Purse<>& payee = card_pays ? own : card_;
  const Payment<>& held = payer.payment;
  if (spec::idle(payer) || held.payer != payer.name || held.payee != payee.name)
    return false;
  if (const std::optional<Event> event = books().event_of(held))
    return event->state == Event::State::under_way;
  // That try was cut off before it had an event, so no value has moved.
  if (payer.status != Status::epr || held.value != value ||
      !unfinished().empty())
    return false;
  check_books_allow(kind, value);
  return true;
}

/// Leaves neither purse in a payment with the other, and no event of this card
/// under way. The payment is finished if both purses still hold it.
void Issuer::finish_earlier(Event::Kind kind, Wide value) {
  const Purse<> own = own_purse(scheme_);
  if (can_resume(kind, value)) run_terminal(kind, {.resume = true});

  // Once the issuer's purse has aborted, the logs have the last word.
  empty_own_log();
  const Payment<>& p = card_.payment;
  if (!spec::idle(card_) && (p.payer == own.name || p.payee == own.name)) {
    empty_log(exchange_, true);
    look_at_card();
  }
  for (const Event& each : unfinished()) {
    if (each.state == Event::State::under_way) decide(each);
  }
}

/// The issuer's purse has logged the event's payment, and the card is no longer
/// in it. A payer that logged it too was debited. A payee that did not was
/// credited.
void Issuer::decide(Event event) {
  if (card_.log.size > 0) {
    empty_card_log();
    look_at_card();
  }
  const bool logged = books().archived(card_.name, event.payment);
  const bool arrived = event.pays_card() ? !logged : logged;
  if (arrived && event.pays_issuer())
    check_books_allow(event.kind, event.value);
  event.state = arrived ? kDone : Event::State::called_off;
  scheme_.commit({.events = {event}});
}

void Issuer::pay(Event::Kind kind, Native::Value value) {
  if (value <= card_.balance || party_of_card(kind) == Party::payee)
    check_books_allow(kind, value);
  const world::TerminalState end =
      run_terminal(kind, {.amount = value, .abandon = consent_.abandon});
  if (end.ending == world::Ending::refused)
    throw world::Refused(explain(end, kind));
  if (end.ending != world::Ending::paid)
    throw std::runtime_error("the payment did not reach its end");
}

// A silence is an error of the exchange, so the terminal never retries.
world::TerminalState Issuer::run_terminal(Event::Kind kind,
                                          const world::Order& order) {
  if (scheme_.keys().are_per_card()) {
    world::meet(exchange_, scheme_.keys().certificate(own_purse(scheme_).name,
                                                      card::kNever));
  }
  const world::Terminal terminal(order);
  world::TerminalState state = terminal.start();
  while (state.ending == world::Ending::none) {
    const Bytes command = state.command.bytes();
    terminal.on_reply(state,
                      state.to == party_of_card(kind)
                          ? exchange_(command)
                          : tell_own_purse(scheme_, command, {kind, id_}));
  }
  if (state.trouble != world::Trouble::none &&
      state.ending != world::Ending::refused)
    throw std::runtime_error(explain(state, kind));
  look_at_card();
  return state;
}

void Issuer::use_up_numbers() {
  const Native::Seq unused = card_.limits.max_seq - card_.next_seq;
  if (unused == 0) return;
  const card::CardMac mac = scheme_.keys().of(card_.name);
  ask(exchange_,
      increase_command(card_.name, card_.next_seq, unused, mac).bytes());
}

void Issuer::look_at_card() {
  const Purse<> now = enquire(exchange_, scheme_.id());
  if (now.name != card_.name)
    throw std::runtime_error("another card has taken the place of this one");
  card_ = now;
}

Log<> Issuer::empty_log(const Exchange& purse, bool abandon) {
  const auto archive = [&](Native::Name name, const Log<>& log) {
    Entries entries;
    for (const Payment<>& p : records(log)) {
      if (scheme_.keys().are_per_card()) refuse_forged(books(), name, p);
      entries.records.push_back({Kind::result, name, p});
    }
    scheme_.commit(entries);
  };
  return issuer::collect(purse, scheme_.keys(), abandon, archive);
}

void Issuer::empty_own_log() {
  empty_log([&](Bytes command) { return tell_own_purse(scheme_, command); },
            true);
}

std::vector<Event> Issuer::unfinished() const {
  std::vector<Event> events = books().unfinished(card_.name);
  std::erase_if(events, [](const Event& each) {
    return each.kind == Event::Kind::issue;
  });
  return events;
}

Receipt Issuer::receipt() const { return {card_.name, unfinished(), resumed_}; }

}  // namespace mondex::issuer
