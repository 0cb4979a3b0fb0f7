// `mondex card apdu` sends commands to a card and prints its responses.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/card/script.hpp"
#include "tools/cli/commands/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/transport/link.hpp"
#include "world/card/apdus.hpp"
#include "world/text/hex.hpp"

namespace mondex::cli {

struct CardApduCommand final : Command {
  std::string card;
  std::vector<std::string> apdus;
  double timeout = kDefaultTimeout;

  void declare(Flags& flags) override {
    declare_card(flags, "card", card).required();
    flags
        .texts("apdu", apdus,
               "Commands, or scripts of them; default: standard input")
        .placeholder("HEX");
    declare_timeout(flags, timeout);
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

/// A card that failed to write, or gave no status word, may have changed.
Exit exit_for(Sw status) {
  if (status == Sw::write_failed || status == Sw{}) return Exit::inconclusive;
  return status == Sw::ok ? Exit::done : Exit::refused;
}

Exit send_and_show(transport::Link& link, Bytes command, bool json,
                   Json& responses) {
  const transport::Frame reply = link.exchange(command);
  const Response response(reply);
  const std::string meaning = world::describe(response.status) + link.fault();
  responses.push_back({{"command", world::hex(command)},
                       {"data", world::hex(response.data)},
                       {"sw", meaning.substr(0, 4)},
                       {"meaning", meaning}});
  if (!json) {
    fmt::print("{}{}{}\n", world::hex(response.data),
               response.data.empty() ? "" : " ",
               response.status == Sw::ok ? "9000" : meaning);
  }
  return exit_for(response.status);
}

}  // namespace

Exit CardApduCommand::run() const {
  const card::Script script = card::script_in(apdus);
  Exit status = Exit::done;
  Json responses = Json::array();
  try {
    const auto link = transport::open_link(card, transport::Duration(timeout));
    link->select();
    for (const transport::Frame& command : script) {
      if (command.empty()) {
        link->cut_power();
        link->select();
      } else {
        status =
            std::max(status, send_and_show(*link, command, json, responses));
      }
    }
  } catch (const transport::Gone& error) {
    return fail(Failure::unfinished, error.what(), json,
                {{"responses", responses}});
  }
  if (json) print_json({{"responses", responses}});
  return status;
}

CommandPtr card_apdu_command() { return std::make_unique<CardApduCommand>(); }

}  // namespace mondex::cli
