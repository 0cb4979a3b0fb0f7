// The flags of the commands that work on cards. Only main.cpp includes this.
#pragma once

#include "tools/cli/flags.hpp"
#include "tools/cli/issuer.hpp"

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

}  // namespace mondex::cli
