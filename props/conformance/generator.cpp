// The tester has the key, so it can send a card any message. The graph is
// therefore that of one purse, under steps chosen to sit on its boundaries.
#include "props/conformance/generator.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "props/search/search.hpp"
#include "world/card/apdus.hpp"
#include "world/machine/concrete.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::props {
namespace {

using spec::Op;
using spec::Takes;
using Step = spec::Step<>;

// Every byte differs, to catch a card that reads them in the wrong order.
constexpr Native::Name kOther = 0x1122334455667788;
constexpr Native::Seq kOtherSeq = 0xA1B2C3D4;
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

/// A command that the card must answer with only a status, and change nothing.
Probe idle_probe(const std::string& what, const Apdu& command, Sw status) {
  Probe probe{"# " + what, command};
  probe.expected.put(static_cast<std::uint16_t>(status));
  return probe;
}

/// Ways to spoil a protected command that the card would accept.
void add_spoilt(std::vector<Probe>& probes, const Apdu& command,
                const Mac& mac) {
  constexpr std::size_t kData = 5;  // past the header and Lc
  const std::size_t tag = kData + command.data[4] - sizeof(Tag);
  const auto add = [&](const std::string& what, std::size_t at, unsigned bits,
                       Sw status) {
    Apdu spoilt = command;
    spoilt.data.at(at) ^= static_cast<std::uint8_t>(bits);
    if (at < tag) {
      std::ranges::copy(mac.tag(spoilt.bytes().first(tag).subspan(kData)),
                        &spoilt.data.at(tag));
    }
    probes.push_back(idle_probe("the next step, with " + what, spoilt, status));
  };
  add("a tag whose first byte is wrong", tag, 1, Sw::bad_mac);
  add("a tag whose last byte is wrong", tag + sizeof(Tag) - 1, 1, Sw::bad_mac);
  add("another version", kData, 3, Sw::bad_field);
  // A req, a val and an ack each carry one payment. A payee that took its own
  // req for the val would create money.
  for (const auto& [kind, word, sender] : kTable.kinds) {
    if (kind == Kind::result) continue;
    const unsigned bits = command.data[kData + 1] ^ static_cast<unsigned>(kind);
    if (bits != 0)
      add(fmt::format("the kind of a {}", word), kData + 1, bits, Sw::bad_mac);
  }
}

/// Authentic permits that are not for this card as it stands.
void add_wrong_permits(std::vector<Probe>& probes, const Purse<>& purse,
                       Native::Seq amount, const Mac& mac) {
  const auto add = [&](const std::string& what, Native::Name name,
                       Native::Seq seq, Sw status) {
    probes.push_back(idle_probe("a permit for " + what,
                                increase_command(name, seq, amount, mac),
                                status));
  };
  add("another card", kOther, purse.next_seq, status_word(Refusal::wrong_name));
  add("the number before", kCard, purse.next_seq - 1, Sw::stale_permit);
  add("the number after", kCard, purse.next_seq + 1, Sw::stale_permit);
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
          world::effect_of(kRules, purse, attempt.step);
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
        numbers_.try_emplace(labels_.text(purse), nodes_.size());
    if (added) nodes_.push_back({purse, parent, step});
    return found->second;
  }

  void add_test(State state, std::vector<Step> steps,
                const std::set<std::string>& goals) {
    ConformanceTest test{.goals = goals};
    const Purse<>& at = nodes_[state].purse;
    test.name = fmt::format(
        "{:03} {}", tests.size() + 1,
        steps.size() == 1
            ? *goals.rbegin()
            : fmt::format("refusals in {}", world::word(at.status)));
    const std::size_t probing = steps.size();
    for (; state != 0; state = nodes_[state].parent)
      steps.insert(steps.begin(), nodes_[state].step);
    Purse<> purse = kTestCard;
    enquire(test, purse);
    for (std::size_t i = 0; i < steps.size(); ++i) {
      // A terminal that resumes through PC/SC selects the card mid-payment.
      if (i + probing == steps.size())
        test.probes.push_back(idle_probe("select", select_command(), Sw::ok));
      play(test, purse, steps[i], i + probing >= steps.size());
    }
    // An enquiry does not show the records, so each test ends by reading them.
    for (std::uint32_t i = 0; i < purse.log.size; ++i) {
      play(test, purse, {.op = Op::read, .actor = kCard, .number = i}, false);
    }
    tests.push_back(std::move(test));
  }

  void play(ConformanceTest& test, Purse<>& purse, const Step& step,
            bool probing) const {
    const spec::Effect<> effect = world::effect_of(kRules, purse, step);
    const Apdu command = world::command_for(step, purse, mac_);
    const Instruction instruction = instruction_of(kTable[step.op].ins);
    if (probing && instruction.is_protected() && effect.accepted()) {
      if (instruction.purpose == Purpose::increase)
        add_wrong_permits(test.probes, purse, step.number, mac_);
      add_spoilt(test.probes, command, mac_);
      enquire(test, purse);
    }
    test.probes.push_back(
        {labels_.text(step), command, world::response_for(effect, mac_)});
    purse = effect.purse;
    enquire(test, purse);
  }

  static void enquire(ConformanceTest& test, const Purse<>& purse) {
    const auto mark = static_cast<std::uint8_t>(test.probes.size());
    test.probes.push_back({"", enquire_command(mark),
                           world::enquiry_for(kTestScheme, purse, mark)});
  }

  const Mac& mac_;
  world::Labels labels_ = suite_labels();
  std::vector<Node> nodes_;
  std::map<std::string, State> numbers_;
  std::set<std::string> covered_;
};

}  // namespace

std::vector<ConformanceTest> conformance_suite(const Mac& mac) {
  Generator generator(mac);
  const Search search(generator, {.threads = 1});
  if (!search.statistics().cut_off.empty())
    throw TooLarge(search.statistics().cut_off);
  return std::move(generator.tests);
}

world::Labels suite_labels() {
  world::Labels names;
  names.add(kCard, "card");
  names.add(kCard + 1, "card+1");
  names.add(kOther, "other");
  names.add(kOther + 1, "other+1");
  names.add(kCard ^ kTop, "card+top");
  names.add(kOther ^ kTop, "other+top");
  return names;
}

std::string suite_declarations() {
  return write_scenario(world::Scenario{
      kTestCard.limits, suite_labels(), {{kCard, kTestCard.balance}}});
}

}  // namespace mondex::props
