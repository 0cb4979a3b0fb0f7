#include "tools/issuer/audit.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "spec/properties/accounting.hpp"

namespace mondex::issuer {
namespace {

/// The scheme as a view for the specification. A purse that was not seen is
/// idle with an empty log, so nothing is counted that is not there.
struct SeenScheme {
  using Domain = Native;

  const Books& books;
  std::map<Native::Name, Purse<>> purses;

  static bool authentic(Native::Name /*name*/) { return true; }
  [[nodiscard]] Purse<> purse(Native::Name name) const {
    const auto found = purses.find(name);
    return found == purses.end() ? Purse<>{name} : found->second;
  }
  [[nodiscard]] bool archived(Native::Name name, const Payment<>& p) const {
    return books.archived(name, p);
  }
};

void add_card(const SeenCard& card, SeenScheme& seen, Audit& result) {
  const Books& books = seen.books;
  Purse<> purse = card.purse;
  for (const auto& each :
       {unknown_card(books, purse), older_copy(books, purse)}) {
    if (each)
      result.evidence.push_back({each->kind, card.address + ": " + each->text});
  }
  result.held +=
      purse.balance - std::min<Wide>(purse.balance, books.left_on(purse.name));
  if (!card.has_records) {
    result.unread.push_back(purse.name);
    purse.log = {};
  }
  seen.purses.emplace(purse.name, purse);
}

void find_twins(const std::vector<SeenCard>& cards, Audit& result) {
  std::map<Native::Name, std::string> first;
  for (const auto& [address, purse, has_records] : cards) {
    const auto [earlier, is_first] = first.emplace(purse.name, address);
    if (is_first) continue;
    result.evidence.push_back(
        {"twins", fmt::format("{} and {} are both card {}", earlier->second,
                              address, purse.name)});
  }
}

/// The books as they would be if each card aborted and was collected.
Books with_logs_of(const std::vector<SeenCard>& cards, const Books& books) {
  Entries logs;
  for (const auto& [address, purse, has_records] : cards) {
    if (spec::waiting(purse))
      logs.records.push_back({Kind::result, purse.name, purse.payment});
    if (!has_records) continue;
    for (const Payment<>& p : records(purse.log))
      logs.records.push_back({Kind::result, purse.name, p});
  }
  return books.supposing(logs.records);
}

/// An event that has ended has put its payment's value with the card or with
/// the issuer, unless it leaves a debt.
void add_outstanding(const SeenScheme& seen, const Books& collected,
                     Audit& result) {
  const auto add = [&](const Payment<>& p) {
    const std::optional<Event> event = collected.event_of(p);
    if (event && event->state != Event::State::under_way &&
        !collected.creditor(p)) {
      return;
    }
    const auto standing = spec::standing(spec::AsIntermediate(seen), p);
    if (standing.outstanding())
      (standing.lost() ? result.lost : result.in_transit) += p.value;
  };
  collected.each_record([&](const Message<>& each) {
    if (each.name == each.payment.payer) add(each.payment);
  });
  result.lost -= collected.totals().repaid;
}

/// A card that is not seen hides its balance, its payment and its records.
Wide most_hidden_by(const Limits<>& limits) {
  return Wide{limits.max_balance} * (2 + limits.log_capacity);
}

void compare_sums(const Books& books, Wide most_gone, Audit& result) {
  const Wide found = result.held + result.in_transit + result.lost;
  const Wide expected = books.circulation();
  const bool whole = result.missing.empty() && result.unread.empty();
  if (found < expected && whole && expected - found <= most_gone) {
    result.written_off = expected - found;
    return;
  }
  if (found == expected || (found < expected && !whole)) return;
  result.evidence.push_back(
      {found > expected ? "too-much-held" : "too-little-held",
       fmt::format("{} is held, in transit or lost, but {} is in circulation",
                   found, expected)});
}

}  // namespace

world::Verdict Audit::verdict() const {
  if (!evidence.empty()) return world::Verdict::violated;
  return missing.empty() && unread.empty() && unreached.empty()
             ? world::Verdict::holds
             : world::Verdict::inconclusive;
}

Audit audit(const Books& books, const std::vector<SeenCard>& cards) {
  SeenScheme seen{books};
  std::vector<SeenCard> with_issuer = cards;
  if (const auto own = books.purse()) {
    seen.purses.emplace(own->name, *own);
    with_issuer.push_back({"", *own});
  }
  const Books collected = with_logs_of(with_issuer, books);
  Audit result{.evidence = evidence_in(collected)};
  find_twins(cards, result);
  for (const SeenCard& card : cards) add_card(card, seen, result);
  Wide most_gone = 0;
  books.each_card([&](const Purse<>& card) {
    if (seen.purses.contains(card.name) || books.is_retired(card.name)) return;
    if (books.is_written_off(card.name)) {
      most_gone += most_hidden_by(card.limits);
    } else {
      result.missing.push_back(card.name);
    }
  });
  add_outstanding(seen, collected, result);
  compare_sums(books, most_gone, result);
  return result;
}

}  // namespace mondex::issuer
