// The flags of the commands that work on cards. Only main.cpp includes this.
#pragma once

#include "tools/cli/commands/conform.hpp"
#include "tools/cli/commands/issuer.hpp"
#include "tools/cli/commands/pay.hpp"
#include "tools/cli/commands/terminal.hpp"
#include "tools/cli/flags.hpp"

namespace mondex::cli {

inline constexpr const char* kAnyCard = "A card file, tcp:PORT or pcsc:READER";

inline void declare_timeout(CLI::App& app, double& timeout) {
  number(app, "--timeout", timeout, "Seconds to wait for a card", 0.001, 3600)
      ->type_name("S");
}

inline void declare_database(CLI::App& app, std::string& database) {
  path(app, "database", database, "The issuer's database")->required();
}

inline void declare(CLI::App& app, IssuerInitCommand& command) {
  declare_database(app, command.database);
}

inline void declare(CLI::App& app, IssuerIssueCommand& command) {
  Limits<>& limits = command.terms.limits;
  declare_database(app, command.database);
  path(app, "card", command.card, "The card file to make")->required();
  number(app, "--balance", command.terms.balance, "Its balance")
      ->required()
      ->default_str("");
  optional_number(app, "--name", command.name,
                  "Its name; default: the least unused");
  number(app, "--max-balance", limits.max_balance, "The most that it holds");
  number(app, "--max-seq", limits.max_seq, "How many payments it can start");
  number(app, "--log-capacity", limits.log_capacity, "Records in its log", 1,
         kLogSlots);
}

inline void declare(CLI::App& app, CardShowCommand& command) {
  path(app, "card", command.card, "The card file")->required();
}

inline void declare(CLI::App& app, CardApduCommand& command) {
  path(app, "card", command.card, kAnyCard)->type_name("CARD")->required();
  app.add_option("apdu", command.apdus, "Commands, one in each argument")
      ->type_name("HEX")
      ->required();
  declare_timeout(app, command.timeout);
}

inline void declare(CLI::App& app, CardServeCommand& command) {
  path(app, "card", command.card, "The card file")->required();
  optional_number(app, "--port", command.port,
                  "On loopback; default: any free one, or vpcd's 35963");
  app.add_flag("--vpcd", command.vpcd,
               "Connect to vsmartcard's virtual reader instead of listening");
  CLI::Option* tear = number(app, "--tear-at", command.tear.write,
                             "Lose power in the Nth write, and exit", 1)
                          ->default_str("");
  number(app, "--tear-bytes", command.tear.bytes,
         "How much of that write is done", 0, kSlotSize)
      ->needs(tear);
}

inline void declare(CLI::App& app, IssuerCollectCommand& command) {
  declare_database(app, command.database);
  path(app, "card", command.card, kAnyCard)->type_name("CARD")->required();
  app.add_flag("--abandon", command.abandon,
               "Abort a payment that is under way");
  declare_timeout(app, command.timeout);
}

inline void declare(CLI::App& app, IssuerReconcileCommand& command) {
  declare_database(app, command.database);
}

inline CLI::Option* declare_retries(CLI::App& app, unsigned& retries) {
  return number(app, "--retries", retries, "Time-outs to recover from", 0, 100);
}

inline void declare(CLI::App& app, PayCommand& command) {
  path(app, "payer", command.cards[0], kAnyCard)->type_name("CARD")->required();
  path(app, "payee", command.cards[1], kAnyCard)->type_name("CARD")->required();
  optional_number(app, "amount", command.amount, "How much");
  app.add_flag("--resume", command.resume,
               "Finish an interrupted payment; start none");
  app.add_flag("--abandon", command.abandon,
               "Pay even if an unfinished payment could be lost")
      ->excludes("--resume");
  number(app, "--tear-at", command.tear_at, "Cut the exchange at its Nth frame",
         1)
      ->default_str("");
  declare_retries(app, command.retries);
  declare_timeout(app, command.timeout);
}

inline void declare(CLI::App& app, EstimateCommand& command) {
  number(app, "--loss", command.options.loss, "The chance of losing each frame",
         0, 1)
      ->type_name("P")
      ->default_str("")
      ->required();
  declare_retries(app, command.retries);
  number(app, "--runs", command.options.runs, "Payments to sample", 1,
         10'000'000);
  number(app, "--seed", command.options.seed,
         "The same seed gives the same sample");
}

inline void declare(CLI::App& app, ConformCommand& command) {
  CLI::Option* card =
      path(app, "card", command.card, kAnyCard)->type_name("CARD");
  card->needs(path(app, "--reset", command.reset,
                   "A shell command that makes CARD a new test card")
                  ->type_name("COMMAND")
                  ->needs(card));
  path(app, "--junit", command.junit, "Write the results as JUnit XML")
      ->needs(card);
  path(app, "--export", command.vectors,
       "Write the suite as JSON test vectors");
  path(app, "--new-card", command.new_card,
       "Make a card file that is a new test card");
  declare_timeout(app, command.timeout);
}

}  // namespace mondex::cli
