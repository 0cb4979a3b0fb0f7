#include "tools/issuer/issuing.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "tools/card/card_file.hpp"
#include "tools/io/protect.hpp"
#include "tools/issuer/blocking.hpp"
#include "tools/issuer/evidence.hpp"
#include "tools/transport/link.hpp"
#include "world/errors.hpp"
#include "world/terminal/terminal.hpp"

namespace mondex::issuer {
namespace {

constexpr std::size_t kCardFileSize =
    card::CardFile::size_for(card::Keying::per_card);
constexpr keys::Date kDaysOfLife = 3 * 365;

/// Is it a file that was made for a card, in which none has been written? What
/// is in the cache alone could still be lost, so the file is synced first.
bool is_blank(const io::Path& path) {
  if (!is_regular_file(symlink_status(path)) || file_size(path) > kCardFileSize)
    return false;
  const io::Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  std::array<std::uint8_t, kCardFileSize> bytes{};
  if (fdatasync(file.get()) != 0 ||
      read(file.get(), bytes.data(), bytes.size()) < 0) {
    io::fail("read", path, errno);
  }
  return std::ranges::count(bytes, 0) == std::ssize(bytes);
}

/// An issue to this file that has not been reported, if there is one.
std::optional<Event> earlier_try(const Database& scheme, const io::Path& file) {
  for (const Event& each : scheme.books().unfinished_issues()) {
    std::error_code unreadable;
    if (weakly_canonical(scheme.folder() / each.file, unreadable) == file)
      return each;
  }
  return std::nullopt;
}

/// An order that names no expiry is met by any.
bool is_booked_on(const card::Terms& terms, const Books& books) {
  return !unknown_card(books,
                       new_purse(terms.name, terms.balance, terms.limits)) &&
         (!terms.expiry || terms.expiry == books.expiry(terms.name));
}

/// Opening the card also mends a half that was not written.
bool holds_card_of(const Event& issue, const Database& scheme,
                   const io::Path& file, const card::Terms& wanted) {
  if (issue.card != wanted.name || issue.value != wanted.balance) return false;
  const card::CardFile card(file, world::kRealRules);
  const CardState& found = card.state();
  return found.scheme == scheme.id() && found.purse.name == wanted.name &&
         is_booked_on(wanted, scheme.books());
}

Receipt book_and_write(Database& scheme, const io::Descriptor& blank,
                       const io::Path& file, const card::Terms& card,
                       const std::string& id) {
  card::CardFile::reserve(blank, file, scheme.keys().keying());
  if (!io::sync_folder_of(file)) io::fail("create", file, errno);
  const Event event{.number = scheme.books().count_of_events() + 1,
                    .kind = Event::Kind::issue,
                    .card = card.name,
                    .value = card.balance,
                    .file = relative(file, scheme.folder()),
                    .id = id};
  Entries entries{.cards = {new_purse(card.name, card.balance, card.limits)},
                  .events = {event}};
  if (card.expiry) entries.expiries[card.name] = *card.expiry;
  scheme.commit(entries);
  card::CardFile::create(file, file, scheme.keys(), card);
  return {card.name, {event}};
}

/// A commit that failed may have been kept, so the books are read again before
/// the file that decides the issue is removed. Returns false if there may be a
/// card.
bool undo_issue(Database& scheme, const io::Path& file) try {
  scheme.reopen();
  if (is_blank(file)) remove(file);
  return !exists(file);
} catch (const std::runtime_error&) {
  return false;
}

Receipt make_card_file(Database& scheme, const io::Path& file,
                       const card::Terms& card, const std::string& id) {
  const io::Descriptor blank = io::claim_private_file(file);
  if (blank.get() < 0) io::fail("create", file, errno);
  if (!is_blank(file)) io::fail("create", file, EEXIST);
  try {
    return book_and_write(scheme, blank, file, card, id);
  } catch (const std::runtime_error& error) {
    if (undo_issue(scheme, file)) throw;
    throw std::runtime_error(error.what());
  }
}

/// The card may have been handed out since, so its file is not needed.
Receipt issued_already(const Database& scheme, const Receipt& earlier,
                       const card::Terms& wanted) {
  const Event& event = earlier.events.front();
  if (!is_booked_on(wanted, scheme.books())) {
    throw world::Refused(
        fmt::format("that id belongs to event {}, which issued a card with "
                    "other limits or another expiry",
                    event.number));
  }
  if (event.state == Event::State::under_way)
    throw std::runtime_error("the file of an earlier try cannot be read: " +
                             event.file);
  return earlier;
}

/// The card has been made, so no error may pass for a refusal.
Receipt with_list(Database& scheme, const io::Path& file, Receipt issued) try {
  if (!scheme.keys().are_per_card()) return issued;
  const auto link = transport::open_link(absolute(file), {});
  give_newest_list(scheme,
                   [&](Bytes command) { return link->exchange(command); });
  return issued;
} catch (const std::runtime_error& error) {
  throw std::runtime_error(error.what());
}

std::optional<keys::Date> expiry_for(const Database& scheme,
                                     std::optional<keys::Date> asked) {
  if (!scheme.keys().are_per_card()) {
    if (!asked) return std::nullopt;
    throw world::BadInput("--expires needs a scheme with --keys per-card");
  }
  if (asked && *asked < scheme.today())
    throw world::BadInput("--expires is before today, " +
                          card::date_text(scheme.today()));
  return asked.value_or(scheme.today() + kDaysOfLife);
}

void refuse_taken(const Books& books, Native::Name name) {
  if (!books.is_taken(name)) return;
  throw world::Refused(fmt::format(
      "the scheme has {} named {} already",
      books.is_issuer(name) ? "the issuer's purse" : "a card", name));
}

}  // namespace

Receipt issue_card(Database& scheme, const io::Path& file,
                   std::optional<Native::Name> name, card::Terms terms,
                   const std::string& id) {
  if (terms.balance > terms.limits.max_balance)
    throw world::BadInput("--balance is above --max-balance");
  transport::check_card_file_name(file);
  io::check_not_a_journal(file);
  const std::optional<Receipt> with_id = earlier_with_id(
      scheme.books(), {Event::Kind::issue, id, name, terms.balance});
  const auto earlier = earlier_try(scheme, weakly_canonical(absolute(file)));
  if (earlier && earlier->id == id && exists(file)) {
    terms.name = name.value_or(earlier->card);
    if (holds_card_of(*earlier, scheme, file, terms))
      return with_list(scheme, file, {earlier->card, {*earlier}, true});
  }
  if (with_id) {
    terms.name = with_id->card;
    return issued_already(scheme, *with_id, terms);
  }
  // The earlier card has been moved away, so this is a new order.
  if (earlier && !exists(file))
    mark_reported(scheme, {earlier->card, {*earlier}});
  if (name) refuse_taken(scheme.books(), *name);
  terms.name = name.value_or(scheme.books().totals().least_unused_name);
  terms.expiry = expiry_for(scheme, terms.expiry);
  return with_list(scheme, file, make_card_file(scheme, file, terms, id));
}

// The file goes only after the commit, since a missing one may be a card that
// its owner has moved.
void settle_issues(Database& scheme) {
  for (Event event : scheme.books().unfinished_issues()) {
    if (event.state != Event::State::under_way) continue;
    const io::Path file = scheme.folder() / event.file;
    bool blank = false;
    try {
      blank = is_blank(file);
    } catch (const std::runtime_error&) {
      continue;
    }
    event.state = blank ? Event::State::called_off : Event::State::done;
    scheme.commit({.events = {event}});
    if (blank) remove(file);
  }
}

}  // namespace mondex::issuer
