// The commands of `mondex`, in the order in which its help lists them.
#include "tools/cli/command_line.hpp"
#include "tools/cli/commands/commands.hpp"

int main(int argc, char** argv) {
  using namespace mondex::cli;
  const std::vector<MenuEntry> menu = {
      {"check", "Prove, explore and fuzz", check_command},
      {"prove", "Prove the purse for any number of purses", prove_command},
      {"explore", "Visit every state of a small world", explore_command},
      {"fuzz", "Test on long random hostile runs", fuzz_command},
      {"replay", "Run a scenario file, checking each step", replay_command},
      {"play", "Be the hostile terminal, a move at a time", play_command},
      {"variants", "List the purses with a rule changed", variants_command},
      {"issuer", "Run a scheme"},
      {"issuer init", "Make a scheme and its keys", issuer_init_command},
      {"issuer issue", "Make a card file", issuer_issue_command},
      {"issuer load", "Put money on a card", issuer_load_command},
      {"issuer redeem", "Take money off a card", issuer_redeem_command},
      {"issuer collect", "Archive a card's log, then clear it",
       issuer_collect_command},
      {"issuer reconcile", "Say what is owed to whom",
       issuer_reconcile_command},
      {"issuer refund", "Pay a card what it is owed", issuer_refund_command},
      {"issuer retire", "Take a card's balance back, and end its life",
       issuer_retire_command},
      {"issuer block", "Shut out a card that is stolen or lost",
       issuer_block_command},
      {"issuer write-off", "Close the books on a card that will not come back",
       issuer_write_off_command},
      {"issuer audit", "Compare the cards with the books",
       issuer_audit_command},
      {"issuer show", "List the cards and the events", issuer_show_command},
      {"pay", "Pay from one card to another", pay_command},
      {"estimate", "How payments end over lossy links", estimate_command},
      {"conform", "Test any card against the model", conform_command},
      {"card", "Simulate a card"},
      {"card show", "Print a card file's purse", card_show_command},
      {"card apdu", "Send commands to a card", card_apdu_command},
      {"card serve", "Serve a card file on loopback or to PC/SC",
       card_serve_command},
      {"contract", "Check and monitor a scheme's rules"},
      {"contract check", "Check rules on every run of the purse, or of a model",
       contract_check_command},
      {"contract analyse", "Find conflicting and superfluous clauses",
       contract_analyse_command},
      {"contract monitor", "Audit a log or a scenario",
       contract_monitor_command},
      {"contract compose", "Orchestrate contract automata",
       contract_compose_command},
  };
  return static_cast<int>(run_command_line(menu, argc, argv));
}
