#include "proofs/firmware/brancher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "purse/store.hpp"

namespace mondex::firmware {
namespace {

constexpr std::size_t kMaxConditions = 800;

}  // namespace

void Brancher::end_comparison() {
  const auto comparison = std::exchange(state_.comparison, std::nullopt);
  if (!comparison) return;
  const auto unchecked = std::span(state_.path).subspan(comparison->start);
  if (!setting_.solver.may_hold_within(comparison->records, state_.path,
                                       conjunction(unchecked))) {
    throw NeedsNoProof();
  }
}

// With the order known, each of the card's comparisons of two records has one
// outcome, and Z3 need not look at a third record to see that.
void Brancher::decide_order_of_records() {
  std::vector<bool> order;
  // An answer that follows from the others is written down too.
  const auto ask = [&](Bit question) {
    order.push_back(branch(question));
    const Bit answer = order.back() ? question : ~question;
    if (std::ranges::count(state_.path, answer) == 0)
      state_.path.push_back(answer);
    return order.back();
  };
  for (const auto& [in_log, questions] : setting_.reference.order_of_records) {
    if (!ask(in_log)) break;
    for (const Bit each : questions) ask(each);
  }
  state_.order = order;
}

bool Brancher::decide(Bit condition) {
  if (condition.is_number()) return condition.is(1);
  const Bit records = setting_.reference.records_compared_in(condition);
  std::optional<Comparison>& comparison = state_.comparison;
  if (comparison && !comparison->goes_on(state_.path, records, condition))
    end_comparison();
  if (records.is_number()) return branch(condition);

  // Within a comparison of records, both sides are followed without asking Z3.
  // That can only add impossible paths, which `end_comparison` drops again.
  if (state_.order.empty()) decide_order_of_records();
  Path& path = state_.path;
  if (std::ranges::count(path, condition) != 0) return true;
  if (std::ranges::count(path, ~condition) != 0) return false;
  if (!comparison) comparison = {records, path.size()};
  fork(~condition);
  path.push_back(condition);
  return true;
}

bool Brancher::branch(Bit condition) {
  Path& path = state_.path;
  condition = setting_.solver.tidied(condition);
  if (std::ranges::count(path, condition) != 0) return true;
  if (std::ranges::count(path, ~condition) != 0) return false;
  if (!may_hold(~condition)) return true;
  if (!may_hold(condition)) return false;
  fork(~condition);
  path.push_back(condition);
  return true;
}

// Only the laws of the MAC say that a torn slot is unlike a whole one. They are
// slow, so they are used only once a path has looked at a slot's worth of
// bytes that may hold a tag.
bool Brancher::may_hold(Bit condition) {
  if (!setting_.solver.may_hold(state_.path, condition)) return false;
  Unknowns& unknowns = setting_.unknowns;
  if (unknowns.count_secrets(condition) == 0) return true;
  Path query = state_.path;
  query.push_back(condition);
  std::size_t secrets = 0;
  for (const Bit each : query) secrets += unknowns.count_secrets(each);
  if (secrets < kSlotSize) return true;
  std::erase_if(query,
                [&](Bit each) { return unknowns.count_secrets(each) == 0; });
  unknowns.add_laws_of_mac(query);
  return setting_.solver.solve(query).has_value();
}

void Brancher::fork(Bit condition) {
  if (state_.path.size() > kMaxConditions) {
    throw world::Inconclusive(
        fmt::format("one path branches more than 800 times, and is at {}",
                    setting_.program.image().describe(state_.registers.pc)));
  }
  forks_.emplace_back(state_).path.push_back(condition);
}

std::uint32_t Brancher::value_of(Bits bits) {
  end_comparison();
  const Bits value = number(setting_.solver.some_value(state_.path, bits));
  if (!decide(equal(bits, value))) {
    // The value may be a guess, so Z3 has to say that no input comes this way.
    if (!setting_.solver.solve(state_.path)) throw NeedsNoProof();
    throw world::Inconclusive("no value was found for an address or a size");
  }
  for (Bits& each : state_.registers.r) {
    const Bits offset = each - bits;
    if (each.is_term && offset.is_number()) each = value + offset;
  }
  return value.payload;
}

}  // namespace mondex::firmware
