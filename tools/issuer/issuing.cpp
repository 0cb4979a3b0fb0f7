#include "tools/issuer/issuing.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "tools/card/card_file.hpp"
#include "tools/io/protect.hpp"
#include "tools/issuer/evidence.hpp"
#include "tools/transport/link.hpp"
#include "world/errors.hpp"

namespace mondex::issuer {
namespace {

constexpr std::size_t kCardFileSize = 2 * io::kCardHalfSize;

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

Native::Name least_unused_name(const Books& books) {
  Native::Name name = 1;
  while (books.is_taken(name)) ++name;
  return name;
}

/// An issue to this file that has not been reported, if there is one.
std::optional<Event> earlier_try(const Database& scheme, const io::Path& file) {
  for (const Event& each : scheme.books().unfinished()) {
    if (each.kind != Event::Kind::issue) continue;
    if (weakly_canonical(scheme.folder() / each.file) == file) return each;
  }
  return std::nullopt;
}

/// Opening the card also mends a half that was not written.
bool holds_card_of(const Event& issue, const Database& scheme,
                   const io::Path& file, const Purse<>& wanted) {
  if (issue.card != wanted.name || issue.value != wanted.balance) return false;
  const card::CardFile card(file, world::kRealRules);
  const CardState& found = card.state();
  return found.scheme == scheme.id() && found.purse.name == wanted.name &&
         !unknown_card(scheme.books(), wanted);
}

Receipt book_and_write(Database& scheme, const io::Descriptor& blank,
                       const io::Path& file, const Purse<>& card) {
  card::CardFile::reserve(blank, file);
  if (!io::sync_folder_of(file)) io::fail("create", file, errno);
  const Event event{.number = scheme.books().events().size() + 1,
                    .kind = Event::Kind::issue,
                    .card = card.name,
                    .value = card.balance,
                    .file = relative(file, scheme.folder())};
  scheme.commit({.cards = {card}, .events = {event}});
  card::CardFile::create(file, file, scheme.key(),
                         {scheme.id(), card.name, card.balance, card.limits});
  return {card.name, {event}};
}

Receipt make_card_file(Database& scheme, const io::Path& file,
                       const Purse<>& card) {
  const io::Descriptor blank = io::claim_private_file(file);
  if (blank.get() < 0) io::fail("create", file, errno);
  if (!is_blank(file)) io::fail("create", file, EEXIST);
  try {
    return book_and_write(scheme, blank, file, card);
  } catch (const std::runtime_error& error) {
    // A commit that failed may have been kept, so the books are read again
    // before the file that decides the issue is removed.
    scheme.reopen();
    if (is_blank(file)) remove(file);
    if (!exists(file)) throw;
    throw std::runtime_error(error.what());
  }
}

}  // namespace

Receipt issue_card(Database& scheme, const io::Path& file,
                   std::optional<Native::Name> name, Native::Value balance,
                   const Limits<>& limits) {
  if (balance > limits.max_balance)
    throw world::BadInput("--balance is above --max-balance");
  transport::check_card_file_name(file);
  io::check_not_a_journal(file);
  const auto earlier = earlier_try(scheme, weakly_canonical(absolute(file)));
  if (earlier && exists(file) &&
      holds_card_of(*earlier, scheme, file,
                    new_purse(name.value_or(earlier->card), balance, limits))) {
    return {earlier->card, {*earlier}, true};
  }
  // The earlier card has been moved away, so this is a new order.
  if (earlier && !exists(file))
    mark_reported(scheme, {earlier->card, {*earlier}});
  if (name && scheme.books().is_taken(*name)) {
    throw world::Refused(fmt::format(
        "the scheme has {} named {} already",
        scheme.books().is_issuer(*name) ? "the issuer's purse" : "a card",
        *name));
  }
  const Native::Name given = name ? *name : least_unused_name(scheme.books());
  return make_card_file(scheme, file, new_purse(given, balance, limits));
}

// The file goes only after the commit, since a missing one may be a card that
// its owner has moved.
void settle_issues(Database& scheme) {
  for (Event event : scheme.books().unfinished()) {
    if (event.kind != Event::Kind::issue ||
        event.state != Event::State::under_way) {
      continue;
    }
    const io::Path file = scheme.folder() / event.file;
    const bool blank = is_blank(file);
    event.state = blank ? Event::State::called_off : Event::State::done;
    scheme.commit({.events = {event}});
    if (blank) remove(file);
  }
}

}  // namespace mondex::issuer
