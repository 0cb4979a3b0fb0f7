// The search is breadth first. A step that changes no purse only adds to what
// the terminal and the issuer know, so it is taken at once and makes no branch.
#include "world/lockstep/recovery.hpp"

#include <fmt/ranges.h>

#include <deque>
#include <set>

#include "world/errors.hpp"
#include "world/scenario/moves.hpp"

namespace mondex::world {
namespace {

constexpr std::size_t kMaxRecoveryStates = 2000;

/// Two worlds with the same key have the same ways to close p.
std::string key_of(const spec::Table& table, const World& world,
                   const Payment<>& p) {
  std::set<std::string> parts{
      std::to_string(std::ranges::count(world.open_payments(), p))};
  const Labels labels(table);
  for (const auto& [name, purse] : world.purses()) {
    // The text does not tell apart the choices that have no word.
    parts.insert(fmt::format("{} {} {} {} {} {} {}", name, labels.text(purse),
                             text(purse.limits), static_cast<int>(purse.status),
                             purse.card.words, purse.account.words,
                             bytes_of(purse.log.records.items)));
  }
  for (const auto& [m, visible] : world.messages())
    parts.insert(std::to_string(static_cast<int>(m.kind)) + labels.text(m));
  for (const auto& [clear, visible] : world.clears())
    parts.insert(labels.text(clear));
  for (const Message<>& record : world.archive())
    parts.insert("archived " + labels.text(record));
  std::string key;
  for (const std::string& each : parts) key += each + '\n';
  return key;
}

class RecoverySearch {
 public:
  RecoverySearch(const spec::Protocol<>& protocol, const Payment<>& p,
                 bool only_about_it)
      : protocol_(protocol), p_(p), only_about_it_(only_about_it) {}

  std::optional<spec::Recovery> from(const World& parties) {
    for (std::deque<Node> open{{parties}}; !open.empty(); open.pop_front()) {
      Node& node = open.front();
      while (node.world.open(p_) && learns(node)) continue;
      if (!node.world.open(p_)) return node.steps;
      if (!seen_.insert(key_of(protocol_.table, node.world, p_)).second)
        continue;
      if (seen_.size() > kMaxRecoveryStates)
        throw Inconclusive(kTooManyRecoveryStates);
      for (const spec::Step<>& step : steps_in(node.world)) {
        const spec::Effect<> effect = perform(protocol_, node.world, step);
        if (changes_purse(node.world, step, effect))
          take(open.emplace_back(node), step, effect);
      }
    }
    return std::nullopt;
  }

 private:
  struct Node {
    World world;
    spec::Recovery steps;
  };

  /// Takes each step that adds a message or a record and leaves the purses
  /// alone.
  bool learns(Node& node) const {
    const auto known = [&] {
      const World& world = node.world;
      return world.messages().size() + world.clears().size() +
             world.archive().size();
    };
    const std::size_t at_first = known();
    for (const spec::Step<>& step : steps_in(node.world)) {
      const spec::Effect<> effect = perform(protocol_, node.world, step);
      if (effect.barrier != spec::Barrier::none ||
          changes_purse(node.world, step, effect))
        continue;
      const std::size_t before = known();
      take(node, step, effect);
      if (known() == before) node.steps.pop_back();
    }
    return known() > at_first;
  }

  void take(Node& node, const spec::Step<>& step,
            const spec::Effect<>& effect) const {
    World& world = node.world;
    world.enter(spec::entry_for(protocol_.table, world, world.purse(step.actor),
                                step, effect));
    world.apply(step.actor, effect);
    node.steps.push_back(
        {step.actor == p_.payer ? spec::Party::payer : spec::Party::payee,
         step.op});
  }

  static bool changes_purse(const World& world, const spec::Step<>& step,
                            const spec::Effect<>& effect) {
    return !spec::identical(world.purse(step.actor), effect.purse);
  }

  [[nodiscard]] std::vector<spec::Step<>> steps_in(const World& world) const {
    std::vector<spec::Step<>> steps;
    if (!only_about_it_) steps = moves_in(protocol_, world);
    for (const spec::Party party : {spec::Party::payer, spec::Party::payee}) {
      for (const spec::Operation& row : protocol_.table.operations) {
        if (!spec::can_recover_by(row)) continue;
        steps.push_back(spec::step_about(protocol_.table, p_, {party, row.op},
                                         world.purse(name_of(party, p_))));
      }
    }
    std::erase_if(steps, [&](const spec::Step<>& step) {
      return spec::begins_another(protocol_.table, p_, world.purse(step.actor),
                                  step, perform(protocol_, world, step));
    });
    return steps;
  }

  const spec::Protocol<>& protocol_;
  Payment<> p_;
  bool only_about_it_;
  std::set<std::string> seen_;
};

/// An operation with which an honest payment begins is of no use afterwards.
bool has_unknown_arguments(const spec::Table& table) {
  const auto is_unknown = [&](const spec::FieldRow& each) {
    return spec::source_of(table, each) == nullptr;
  };
  return std::ranges::any_of(table.operations, [&](const spec::Operation& row) {
    const bool begins =
        row.op == table.honest_payment.front().op &&
        (row.takes == spec::Takes::start || spec::names_payee_and_value(row));
    return !begins && ((row.takes == spec::Takes::amount && !is_ours(row.op)) ||
                       std::ranges::any_of(row.arguments, is_unknown));
  });
}

}  // namespace

std::optional<spec::Recovery> find_recovery(const spec::Protocol<>& protocol,
                                            const World& parties,
                                            const Payment<>& p) {
  std::optional<spec::Recovery> found =
      RecoverySearch(protocol, p, true).from(parties);
  if (!found) return found;
  for (std::size_t i = found->size(); i-- > 0;) {
    spec::Recovery shorter = *found;
    shorter.erase(shorter.begin() + static_cast<std::ptrdiff_t>(i));
    if (closes(protocol, parties, p, shorter)) found = shorter;
  }
  return found;
}

bool can_be_closed(const spec::Protocol<>& protocol, const World& parties,
                   const Payment<>& p) {
  constexpr std::size_t kRecent = 12;
  const std::optional<spec::Recovery> found =
      find_recovery(protocol, parties, p);
  if (!found) {
    return has_unknown_arguments(protocol.table) ||
           RecoverySearch(protocol, p, false).from(parties).has_value();
  }
  std::vector<spec::Recovery>& recent = recent_recoveries();
  recent.insert(recent.begin(), *found);
  recent.resize(std::min(recent.size(), kRecent));
  return true;
}

bool RecoveryMemory::can_be_closed(const spec::Protocol<>& protocol,
                                   const World& parties, const Payment<>& p) {
  const std::string key =
      key_of(protocol.table, parties, p).append(bytes_of(p));
  std::unique_lock lock(mutex_);
  if (answers_.contains(key)) return answers_[key];
  lock.unlock();
  const bool answer = world::can_be_closed(protocol, parties, p);
  lock.lock();
  return answers_[key] = answer;
}

std::vector<spec::Recovery>& recent_recoveries() {
  thread_local std::vector<spec::Recovery> recent;
  return recent;
}

}  // namespace mondex::world
