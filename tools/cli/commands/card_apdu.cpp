// `mondex card apdu` sends commands to a card and prints its responses.
#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/card/key.hpp"
#include "tools/cli/commands/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/transport/link.hpp"
#include "world/card/apdus.hpp"
#include "world/errors.hpp"
#include "world/text/hex.hpp"

namespace mondex::cli {

struct CardApduCommand final : Command {
  std::string card;
  std::vector<std::string> apdus;
  double timeout = kDefaultTimeout;

  void declare(Flags& flags) override {
    declare_card(flags, "card", card).required();
    flags.texts("apdu", apdus, "Commands, one in each argument")
        .placeholder("HEX")
        .required();
    declare_timeout(flags, timeout);
  }

  [[nodiscard]] Exit run() const override;
};

namespace {

std::vector<card::Frame> frames_of(const std::vector<std::string>& apdus) {
  std::vector<card::Frame> commands;
  for (const std::string& text : apdus) {
    commands.push_back(card::from_hex(text));
    if (commands.back().size() < 4 || commands.back().size() > 261) {
      throw world::BadInput(
          "each APDU is one argument, of 4 to 261 bytes; quote one that has "
          "spaces");
    }
  }
  return commands;
}

/// A card that failed to write, or gave no status word, may have changed.
Exit exit_for(Sw status) {
  if (status == Sw::write_failed || status == Sw{}) return Exit::inconclusive;
  return status == Sw::ok ? Exit::done : Exit::refused;
}

}  // namespace

Exit CardApduCommand::run() const {
  const std::vector<card::Frame> commands = frames_of(apdus);
  const auto link = card::open_link(card, card::Duration(timeout));
  Exit status = Exit::done;
  Json responses = Json::array();
  for (const card::Frame& command : commands) {
    card::Frame reply;
    try {
      reply = link->exchange(command);
    } catch (const card::Gone& error) {
      return fail(Failure::unfinished, error.what(), json,
                  {{"responses", responses}});
    }
    const Response response(reply);
    const std::string meaning =
        world::describe(response.status) + link->fault();
    status = std::max(status, exit_for(response.status));
    responses.push_back({{"command", world::hex(command)},
                         {"data", world::hex(response.data)},
                         {"sw", meaning.substr(0, 4)},
                         {"meaning", meaning}});
    if (json) continue;
    fmt::print("{}{}{}\n", world::hex(response.data),
               response.data.empty() ? "" : " ",
               response.status == Sw::ok ? "9000" : meaning);
  }
  if (json) print_json({{"responses", responses}});
  return status;
}

CommandPtr card_apdu_command() { return std::make_unique<CardApduCommand>(); }

}  // namespace mondex::cli
