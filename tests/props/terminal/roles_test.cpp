#include <cmath>
#include <map>
#include "tests/support/catch.hpp"

#include "props/terminal/card_pair.hpp"
#include "props/terminal/estimate.hpp"
#include "tests/support/steps.hpp"
#include "tools/contract/check/compose.hpp"
#include "tools/io/text_file.hpp"

namespace mondex::test {
namespace {

using world::Party;

/// Who gives what to whom, read off the APDUs. Enquiries change nothing, and
/// are no part of the roles.
std::vector<std::string> fault_free_run() {
  const std::map<Ins, std::string> actions{{Ins::start_from, "startFrom"},
                                           {Ins::start_to, "startTo"},
                                           {Ins::req, "req"},
                                           {Ins::val, "val"},
                                           {Ins::ack, "ack"}};
  const world::Terminal terminal({.amount = 3});
  world::TerminalState state = terminal.start();
  props::CardPair cards;
  std::vector<std::string> run;
  Apdu relayed;
  std::string sender;
  while (state.ending == world::Ending::none) {
    const Bytes command = state.command.bytes();
    const Apdu reply = cards.transmit(state.to, command, kRules);
    if (const auto ins = static_cast<Ins>(command[1]); ins != Ins::enquire) {
      const std::string to = state.to == Party::payer ? "payer" : "payee";
      const bool relays = std::ranges::equal(command, relayed.bytes());
      run.push_back(actions.at(ins) + " from " + (relays ? sender : "till") +
                    " to " + to);
      relayed = relay_command(Response(reply.bytes()).data);
      sender = to;
    }
    terminal.on_reply(state, reply.bytes());
  }
  CHECK(state.ending == world::Ending::paid);
  return run;
}

TEST_CASE("the terminal's fault-free run is the orchestration of the roles") {
  const std::string roles =
      io::read_text(MONDEX_EXAMPLES "/contracts/payment.automata", 1000);
  std::vector<contract::Automaton> automata;
  read_automata(roles, "roles", automata);
  const contract::Orchestration plan = orchestrate(automata, true, {});
  REQUIRE(plan.finals == std::vector{false, false, false, false, false, true});
  std::vector<std::string> chain;
  for (const auto& move : plan.moves) {
    CHECK(move.from == chain.size());
    chain.push_back(move.text());
    CHECK(move.to == chain.size());
  }
  CHECK(fault_free_run() == chain);
}

TEST_CASE("an estimate has the runs for an error of 0.01 at 95% confidence") {
  const double needed = std::ceil(std::log(2 / 0.05) / (2 * 0.01 * 0.01));
  CHECK(needed == 18445);
  CHECK(props::EstimateOptions{}.runs == 18445);
}

}  // namespace
}  // namespace mondex::test
