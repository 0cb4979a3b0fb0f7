#include "proofs/firmware/brancher.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace mondex::firmware {
namespace {

constexpr std::size_t kMaxConditions = 800;
constexpr std::size_t kLongComparison = 24;
/// Only a comparison of slots has more. The checks of a few tags have fewer.
constexpr std::size_t kManySecrets = 200;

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
  if (state_.order.empty()) condition = setting_.solver.tidied(condition);
  if (std::ranges::count(path, condition) != 0) return true;
  if (std::ranges::count(path, ~condition) != 0) return false;
  if (const std::optional<bool> side = only_side_of(condition)) return *side;
  fork(~condition);
  path.push_back(condition);
  return true;
}

// To follow a side that no input takes is safe. So the solver is spared what a
// comparison of two slots would cost it: a question at each byte, and those
// bytes' conditions in each later question about the purse.
std::optional<bool> Brancher::only_side_of(Bit condition) {
  Unknowns& unknowns = setting_.unknowns;
  const std::vector<Bits>& secrets = unknowns.secret_bytes_in(condition);
  if (secrets.empty()) {
    Path known = state_.path;
    std::erase_if(known, [&](Bit each) {
      return unknowns.secret_bytes_in(each).size() > kManySecrets;
    });
    return only_side_on(known, condition);
  }

  Terms& terms = Terms::current();
  const auto is_seen = [&](Bits each) { return terms.is_marked(each); };
  terms.forget_marks();
  for (const Bit each : state_.path) terms.mark(unknowns.secret_bytes_in(each));
  // A wider symbol is the result of an access, by which joined paths differ.
  const bool is_new =
      std::ranges::none_of(secrets, is_seen) &&
      std::ranges::all_of(terms.symbols_in(condition),
                          [](Bits each) { return each.width == 8; });
  terms.mark(secrets);
  const auto& [first, second] = state_.storage.slots.slot;
  const Slot& torn = first.holding == Holding::torn ? first : second;
  const Slot& twin = first.holding == Holding::torn ? second : first;
  if (torn.holding == Holding::torn && twin.is_whole() &&
      std::ranges::all_of(torn.bytes, is_seen))
    return only_side_unless(equal(torn.bytes, twin.bytes), condition);
  if (!is_new) return only_side_on(state_.path, condition);
  shorten_path();
  return std::nullopt;
}

std::optional<bool> Brancher::only_side_on(const Path& known, Bit condition) {
  if (!setting_.solver.may_hold(known, ~condition)) return true;
  if (!setting_.solver.may_hold(known, condition)) return false;
  return std::nullopt;
}

// Each step looks through the path, so that of a long comparison is kept short.
void Brancher::shorten_path() {
  Path& path = state_.path;
  const auto has_secrets = [&](Bit each) {
    return !setting_.unknowns.secret_bytes_in(each).empty();
  };
  if (state_.comparison || path.size() < kLongComparison ||
      !std::ranges::all_of(std::span(path).last(kLongComparison), has_secrets))
    return;
  const Bit last = path.back();
  path.pop_back();
  path.back() = path.back() & last;
}

// A slot with a wrong tag is unlike one with a right tag. That follows from the
// laws of the MAC, but Z3 takes seconds to see it.
std::optional<bool> Brancher::only_side_unless(Bit impossible, Bit condition) {
  Path known = state_.path;
  for (const bool side : {true, false}) {
    if (setting_.solver.plainly_implies(known, side ? ~condition : condition,
                                        impossible))
      return side;
  }
  std::erase_if(known, [&](Bit each) {
    return setting_.unknowns.secret_bytes_in(each).empty();
  });
  known.push_back(~impossible);
  return only_side_on(known, condition);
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
    if (each.is_number() || each.width != bits.width) continue;
    const Bits offset = each - bits;
    if (offset.is_number()) each = value + offset;
  }
  return value.payload;
}

}  // namespace mondex::firmware
