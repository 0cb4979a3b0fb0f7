#include "props/terminal/model.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "props/explore/upper_models.hpp"
#include "props/search/interner.hpp"
#include "props/terminal/card_pair.hpp"
#include "spec/messages.hpp"
#include "world/card/apdus.hpp"
#include "world/machine/hashing.hpp"
#include "world/text/hex.hpp"
#include "world/text/names.hpp"

namespace mondex::props {
namespace {

using world::Ending;
using world::Money;
using world::Party;
using world::Trouble;
using world::word;

constexpr Native::Value kAmount = 3;
constexpr Marks kPaid = 4;

struct Queue {
  std::array<Apdu, kQueueFrames> frames{};
  std::uint16_t size = 0;

  [[nodiscard]] bool full() const { return size == kQueueFrames; }
  void push(const Apdu& frame) {
    if (!full()) frames[size++] = frame;
  }
  Apdu pop() {
    const Apdu head = frames[0];
    std::ranges::rotate(frames, frames.begin() + 1);
    frames.back() = {};
    --size;
    return head;
  }
};

struct Channel {
  Queue commands;
  Queue replies;
};

struct System {
  world::TerminalState terminal;
  std::array<Channel, 2> links{};
  CardPair cards;
  std::uint16_t sent = 0;   ///< commands, in this run
  std::uint8_t starts = 0;  ///< that the payer has accepted
  std::uint8_t resumes = 0;
  std::uint16_t meddled = 0;

  Channel& link(Party party) { return links[static_cast<std::size_t>(party)]; }
  [[nodiscard]] bool running() const { return terminal.ending == Ending::none; }
  [[nodiscard]] bool quiet() const {
    return std::ranges::all_of(links, [](const Channel& each) {
      return each.commands.size == 0 && each.replies.size == 0;
    });
  }

  /// Queues the terminal's latest command. A full queue drops it.
  void send() {
    if (!running()) return;
    link(terminal.to).commands.push(terminal.command);
    ++sent;
  }
};

bool is_true(Money each, bool debited, bool credited) {
  switch (each) {
    case Money::not_debited: return !debited;
    case Money::perhaps_debited: return !credited;
    case Money::debited: return debited && !credited;
    case Money::perhaps_credited: return debited;
    case Money::credited: break;
  }
  return credited;
}

class TerminalModel final : public UpperModel {
 public:
  TerminalModel(const Rules<>& rules, const MakeTerminal& make,
                const TerminalSetting& setting, std::uint8_t retries)
      : rules_(rules),
        setting_(setting),
        retries_(retries),
        paying_(make({.amount = kAmount, .retries = retries, .rules = &rules})),
        resuming_(make({.resume = true, .retries = retries, .rules = &rules})) {
  }

  State initial() override {
    System system{.terminal = paying_->start(),
                  .cards = CardPair(setting_.same_scheme)};
    system.send();
    return number(system);
  }

  /// The first property that a state breaks, or null.
  const char* broken(State state) {
    const System now = system(state);
    const Purse<> payer = now.cards.purse(Party::payer);
    const Purse<> payee = now.cards.purse(Party::payee);
    const Ending ending = now.terminal.ending;
    const bool debited = payer.balance != CardPair::kBalance;
    const bool credited = payee.balance == kAmount;
    const Trouble trouble = now.terminal.trouble;
    const bool clean = !now.running() && trouble == Trouble::none;
    const bool hindered = trouble == Trouble::silence ||
                          trouble == Trouble::torn || now.meddled != 0;
    const bool settled =
        spec::idle(payer) && spec::idle(payee) &&
        (ending == Ending::paid ||
         (ending == Ending::nothing_to_resume && now.resumes != 0));
    const bool matched = setting_.same_scheme && setting_.same_version;
    bool can_move = false;
    moves(now, [&](auto&&...) { can_move = true; });
    // Every move uses up a frame, a retry or a run, or else sends a command.
    const std::array<bool, kTerminalProperties.size()> holds{
        now.sent <= 7 * (retries_ + 1),
        can_move || !now.running(),
        !clean || now.quiet(),
        matched || (payer.next_seq == 0 && payee.next_seq == 1),
        ending != Ending::paid || credited,
        (ending != Ending::not_paid && ending != Ending::refused) || !debited,
        payer.balance >= CardPair::kBalance - kAmount && now.starts <= 1,
        !debited || credited || now.meddled != 0 ||
            spec::waits_on(payee, Status::epv, payer.payment),
        now.running() || now.terminal.payment == Payment<>{} ||
            is_true(now.terminal.money, debited, credited),
        now.running() || !matched || hindered || settled};
    for (std::size_t i = 0; i < holds.size(); ++i) {
      if (!holds[i]) return kTerminalProperties[i];
    }
    return nullptr;
  }

 private:
  State number(const System& system) {
    return states_.number(std::string(world::bytes_of(system)));
  }

  System system(State state) {
    System system = blank_;
    std::memcpy(static_cast<void*>(&system), states_.bytes(state).data(),
                sizeof system);
    return system;
  }

  Marks visit_steps(State state, const Visit& visit) override {
    const System now = system(state);
    moves(now, [&](const System& next, const Describe& describe) {
      visit({0, number(next), 0}, describe);
    });
    return (broken(state) == nullptr ? 0 : kBadState) |
           (now.terminal.ending == Ending::paid ? kPaid : 0);
  }

  using OnSuccessor = std::function<void(const System&, const Describe&)>;

  void moves(const System& now, const OnSuccessor& move) const {
    for (const Party party : {Party::payer, Party::payee})
      link_moves(now, party, move);
    if (now.running()) {
      terminal_moves(now, move);
    } else if (setting_.faults && now.quiet() && now.resumes < kResumes) {
      moves_between_runs(now, move);
    }
  }

  void link_moves(const System& now, Party party,
                  const OnSuccessor& move) const {
    System next = now;
    Channel& link = next.link(party);
    const bool has_command = link.commands.size != 0;
    if (has_command && !link.replies.full()) {
      const Apdu command = link.commands.pop();
      Apdu reply = next.cards.transmit(party, command.bytes(), rules_);
      if (party == Party::payee && !setting_.same_version) ++reply.data[0];
      if (Ins{command.data[1]} == Ins::start_from &&
          Response(reply.bytes()).status == Sw::ok) {
        ++next.starts;
      }
      link.replies.push(reply);
      move(next, [&] {
        return fmt::format("the {} takes {} and answers {}", word(party),
                           world::hex(command.bytes().first(4)),
                           world::describe(Response(reply.bytes()).status));
      });
    }
    for (Queue Channel::* queue : {&Channel::commands, &Channel::replies}) {
      next = now;
      if (!setting_.faults || (link.*queue).size == 0) continue;
      (link.*queue).pop();
      move(next, [&] {
        return fmt::format(
            "a {} the {} is lost",
            queue == &Channel::commands ? "command to" : "reply from",
            word(party));
      });
    }
  }

  void terminal_moves(const System& now, const OnSuccessor& move) const {
    const world::Terminal& terminal = now.resumes == 0 ? *paying_ : *resuming_;
    const Party awaited = now.terminal.to;
    System next = now;
    if (next.link(awaited).replies.size != 0) {
      if (terminal.on_reply(next.terminal,
                            next.link(awaited).replies.pop().bytes()))
        next.send();
      move(next, [&] {
        return fmt::format("the terminal reads the {}'s reply", word(awaited));
      });
    }
    if (!setting_.faults) return;
    // A time-out can come at any moment, so a reply may be late and not lost.
    next = now;
    terminal.on_silence(next.terminal);
    next.send();
    move(next, [] { return "the terminal times out"; });
    next = now;
    world::Terminal::on_tear(next.terminal);
    move(next, [] { return "the terminal is torn away"; });
  }

  void moves_between_runs(const System& now, const OnSuccessor& move) const {
    System next = now;
    next.terminal = resuming_->start();
    next.sent = 0;
    ++next.resumes;
    next.send();
    move(next, [] { return "a terminal resumes"; });
    if (now.meddled != 0 || !setting_.same_scheme || !setting_.same_version)
      return;

    // The verdict of the last run was about the cards as they were then.
    System meddled = now;
    meddled.meddled = 1;
    meddled.terminal = {.ending = Ending::interrupted,
                        .trouble = Trouble::torn};
    for (const Party party : {Party::payer, Party::payee}) {
      next = meddled;
      next.cards.transmit(party, abort_command().bytes(), rules_);
      move(next,
           [&] { return fmt::format("someone aborts the {}", word(party)); });
    }
    meddled.cards.interpose(rules_);
    move(meddled, [] { return "the payee takes another payment"; });
  }

  const Rules<>& rules_;
  TerminalSetting setting_;
  int retries_;
  std::unique_ptr<world::Terminal> paying_;
  std::unique_ptr<world::Terminal> resuming_;
  System blank_;
  Interner states_;
};

}  // namespace

TerminalCheck check_terminal(const Rules<>& rules, const MakeTerminal& make,
                             const TerminalSetting& setting,
                             std::uint8_t retries, const Budget& budget) {
  TerminalModel model(rules, make, setting, retries);
  const Search search(model, budget);
  TerminalCheck result{.statistics = search.statistics(),
                       .can_pay = !search.path_to(kPaid).empty()};
  const std::vector<State> path = search.path_to(kBadState);
  if (!path.empty()) {
    result.verdict = world::Verdict::violated;
    result.broken = model.broken(path.back());
    result.steps = model.steps_along(path, 0);
  } else if (!result.statistics.cut_off.empty()) {
    result.verdict = world::Verdict::inconclusive;
  }
  return result;
}

}  // namespace mondex::props
