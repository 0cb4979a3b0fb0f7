// The tester has the key, so it can send a card any message. The graph is
// therefore that of one purse, under steps chosen to sit on its boundaries.
#include "props/conformance/generator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "props/conformance/spoilt.hpp"
#include "props/search/search.hpp"
#include "spec/machines/concrete.hpp"

namespace mondex::props {
namespace {

using spec::Op;
using spec::Takes;
using Step = spec::Step<>;

constexpr Native::Name kCard = kTestCard.name;
constexpr std::uint64_t kTop = std::uint64_t{1} << 63U;
constexpr Native::Seq kTopSeq = Native::Seq{1} << 31U;

const RealRules<> kRules;
constexpr spec::Table kTable;

/// A step, and what is special about it.
struct Try {
  Step step;
  std::string point;
};
using Tries = std::vector<Try>;

/// The payment with each single field changed, at its low end and at its top.
std::vector<std::pair<Payment<>, std::string>> near_misses(const Payment<>& p) {
  const auto [payer, payee, value, from, to] = p;
  return {
      {{payer + 1, payee, value, from, to}, "another payer"},
      {{payer, payee + 1, value, from, to}, "another payee"},
      {{payer, payee, value + 1, from, to}, "another value"},
      {{payer, payee, value, from + 1, to}, "another payer's number"},
      {{payer, payee, value, from, to + 1}, "another payee's number"},
      {{payer ^ kTop, payee, value, from, to}, "another payer, by its top bit"},
      {{payer, payee ^ kTop, value, from, to}, "another payee, by its top bit"},
      {{payer, payee, value ^ kTop, from, to}, "another value, by its top bit"},
      {{payer, payee, value, from ^ kTopSeq, to},
       "another payer's number, by its top bit"},
      {{payer, payee, value, from, to ^ kTopSeq},
       "another payee's number, by its top bit"}};
}

void add_starts(Tries& tries, const Purse<>& purse) {
  for (const Op op : kTable.taking(Takes::start)) {
    const Native::Value most = op == Op::start_from
                                   ? purse.balance
                                   : purse.limits.max_balance - purse.balance;
    const auto add = [&](Native::Value value, const char* point) {
      tries.push_back({{op, kCard, {kOther, value, kOtherSeq}}, point});
    };
    add(most, "the largest value");
    add(0, "value 0");
    add(most + 1, "one above the largest value");
    add(Native::Value{1} << 32U, "a value whose low half is 0");
    add(UINT64_MAX, "a value that would wrap");
    tries.push_back({{op, kCard, {kCard, 0, 0}}});
  }
}

void add_messages(Tries& tries, const Purse<>& purse) {
  const Payment<> p =
      spec::idle(purse) ? Payment<>{kCard, kOther} : purse.payment;
  for (const Op op : kTable.taking(Takes::payment)) {
    tries.push_back({{.op = op, .actor = kCard, .payment = p}});
    for (const auto& [miss, point] : near_misses(p)) {
      tries.push_back({{.op = op, .actor = kCard, .payment = miss}, point});
    }
  }
}

void add_clears(Tries& tries, const Purse<>& purse, Op op) {
  const auto add = [&](Native::Name name, const Log<>& code,
                       std::string point) {
    tries.push_back(
        {{.op = op, .actor = kCard, .clear = {name, code}}, std::move(point)});
  };
  Log<> log = purse.log;
  if (log.size == 0) log.append({kCard, kOther});
  // A code takes the records in the order of their bytes, not of their age.
  const bool sorted =
      std::ranges::is_sorted(records(log), {}, [](const Payment<>& p) {
        return std::tuple(p.payer, p.payee, p.value, p.payer_seq, p.payee_seq);
      });
  add(kCard, log,
      fmt::format("{} records{}", purse.log.size,
                  sorted ? "" : " in descending order"));
  add(kOther, log, "");
  for (const auto& [miss, point] : near_misses(log.records.get(0))) {
    Log<> changed = log;
    changed.records.set(0, miss);
    add(kCard, changed, "a record with " + point);
  }
  Log<> more = log;
  more.append({kOther, kCard});
  add(kCard, more, "a record too many");
  if (--log.size != 0) add(kCard, log, "a record too few");
}

Tries tries_in(const Purse<>& purse) {
  Tries tries;
  for (const Op op : kTable.taking(Takes::nothing))
    tries.push_back({{op, kCard}});
  add_starts(tries, purse);
  add_messages(tries, purse);
  for (const Op op : kTable.taking(Takes::clear)) add_clears(tries, purse, op);
  const auto add = [&](Op op, std::uint32_t number, std::string point) {
    tries.push_back(
        {{.op = op, .actor = kCard, .number = number}, std::move(point)});
  };
  const Native::Seq room = purse.limits.max_seq - purse.next_seq;
  for (const Op op : kTable.taking(Takes::amount)) {
    add(op, room, "up to max_seq");
    add(op, room + 1, "one past max_seq");
    add(op, UINT32_MAX, "an amount that would wrap");
    add(op, 0, "by 0");
  }
  for (const Op op : kTable.taking(Takes::index)) {
    for (std::uint32_t index = 0; index <= purse.limits.log_capacity; ++index) {
      add(op, index, fmt::format("record {}", index));
    }
    add(op, 256, "an index whose low byte is 0");
  }
  return tries;
}

std::vector<std::string> goals_of(const Purse<>& purse, const Try& attempt,
                                  const spec::Effect<>& effect) {
  const std::string base = fmt::format(
      "{} in {}: {}", kTable[attempt.step.op].word, world::word(purse.status),
      effect.accepted() ? "accepted" : world::refusal_word(effect));
  std::vector<std::string> goals{base};
  if (!attempt.point.empty()) goals.push_back(base + ", " + attempt.point);
  if (kTable[attempt.step.op].takes != Takes::start || !effect.accepted())
    return goals;
  const Purse<>& after = effect.purse;
  if (after.next_seq == after.limits.max_seq)
    goals.push_back(base + ", the last number");
  if (after.log.size + 1 == after.limits.log_capacity)
    goals.push_back(base + ", the last log slot");
  return goals;
}

/// One thread searches it, so it notes goals in the order of their depth.
class Generator final : public Model {
 public:
  explicit Generator(const Mac& mac) : mac_(mac) {}

  std::vector<ConformanceTest> tests;

  State initial() override { return reach(kTestCard, 0, {}); }

  Marks expand(State state, std::vector<State>& next,
               Tally& /*fired*/) override {
    const Purse<> purse = nodes_[state].purse;
    // Refusals change nothing, so those of one state share a test.
    std::vector<std::pair<Step, std::set<std::string>>> accepted;
    std::vector<Step> refused;
    std::set<std::string> refusal_goals;
    for (const Try& attempt : tries_in(purse)) {
      const spec::Effect<> effect =
          spec::effect_of(kRules, purse, attempt.step);
      std::set<std::string> fresh;
      for (const std::string& goal : goals_of(purse, attempt, effect)) {
        if (covered_.insert(goal).second) fresh.insert(goal);
      }
      if (effect.accepted())
        next.push_back(reach(effect.purse, state, attempt.step));
      if (fresh.empty()) continue;
      if (effect.accepted()) {
        accepted.emplace_back(attempt.step, fresh);
      } else {
        refused.push_back(attempt.step);
        refusal_goals.merge(fresh);
      }
    }
    if (!refused.empty()) add_test(state, refused, refusal_goals);
    for (const auto& [step, goals] : accepted) add_test(state, {step}, goals);
    return 0;
  }

 private:
  struct Node {
    Purse<> purse;
    State parent;
    Step step;
  };

  State reach(const Purse<>& purse, State parent, const Step& step) {
    const auto [found, added] =
        numbers_.try_emplace(world::Labels().text(purse), nodes_.size());
    if (added) nodes_.push_back({purse, parent, step});
    return found->second;
  }

  void add_test(State state, const std::vector<Step>& steps,
                const std::set<std::string>& goals) {
    const Purse<>& at = nodes_[state].purse;
    Script script(steps.size() == 1
                      ? *goals.rbegin()
                      : fmt::format("refusals in {}", world::word(at.status)),
                  kTestCard, mac_);
    std::vector<Step> path;
    for (; state != 0; state = nodes_[state].parent)
      path.insert(path.begin(), nodes_[state].step);
    for (const Step& step : path) script.play(step);
    // A terminal that resumes through PC/SC selects the card mid-payment.
    script.select();
    for (const Step& step : steps) {
      const bool accepted = script.would_accept(step);
      if (accepted) send_unauthentic(script, step);
      script.play(step);
      if (accepted) script.cut_power();
    }
    tests.push_back(std::move(script).finish());
    tests.back().goals = goals;
  }

  const Mac& mac_;
  std::vector<Node> nodes_;
  std::map<std::string, State> numbers_;
  std::set<std::string> covered_;
};

}  // namespace

std::vector<ConformanceTest> tests_for_goals(const Mac& mac) {
  Generator generator(mac);
  const Search search(generator, {.threads = 1});
  if (!search.statistics().cut_off.empty())
    throw world::Inconclusive(search.statistics().cut_off);
  return std::move(generator.tests);
}

}  // namespace mondex::props
