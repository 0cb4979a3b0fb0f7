#include "tools/cli/commands/card.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "tools/report/replay_formats.hpp"
#include "tools/transport/link.hpp"
#include "tools/transport/server.hpp"
#include "world/card/apdus.hpp"
#include "world/errors.hpp"
#include "world/text/hex.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::cli {
namespace {

using card::Duration;
using world::hex;

constexpr std::uint16_t kVpcdPort = 35963;
/// One terminal has the card at a time, so a silent one must not keep it.
constexpr Duration kIdleLimit{60};

/// A card that failed to write, or gave no status word, may have changed.
Exit exit_for(Sw status) {
  if (status == Sw::write_failed || status == Sw{}) return Exit::inconclusive;
  return status == Sw::ok ? Exit::done : Exit::refused;
}

void announce(bool json, const char* what, std::uint16_t port) {
  if (json) {
    fmt::print(
        "{}\n",
        Json{{"address", fmt::format("tcp:{}", port)}, {"port", port}}.dump());
  } else {
    fmt::print("{} 127.0.0.1:{}\n", what, port);
  }
  std::fflush(stdout);
}

}  // namespace

Exit CardShowCommand::run() const {
  const card::CardFile file(card, world::catalogue().rules(""));
  const auto& [generation, scheme, purse] = file.state();
  const world::Labels numbers;
  if (!json) {
    fmt::print("card {} of scheme {:016X}\n{}\n{}\n", purse.name, scheme,
               numbers.text(purse), world::text(purse.limits));
    return Exit::done;
  }
  Json report{{"name", std::to_string(purse.name)},
              {"scheme", fmt::format("{:016X}", scheme)}};
  report.update(formats::to_json(numbers, purse));
  report["limits"] = {{"max_balance", std::to_string(purse.limits.max_balance)},
                      {"max_seq", purse.limits.max_seq},
                      {"log_capacity", purse.limits.log_capacity}};
  print_json(report);
  return Exit::done;
}

Exit CardApduCommand::run() const {
  std::vector<card::Frame> commands;
  for (const std::string& text : apdus) {
    commands.push_back(card::from_hex(text));
    if (commands.back().size() < 4 || commands.back().size() > 261) {
      throw world::BadInput(
          "each APDU is one argument, of 4 to 261 bytes; quote one that has "
          "spaces");
    }
  }
  const auto link = card::open_link(card, Duration(timeout));
  Exit status = Exit::done;
  Json responses = Json::array();
  for (const card::Frame& command : commands) {
    card::Frame reply;
    try {
      reply = link->exchange(command);
    } catch (const card::Gone&) {
      if (json) print_json({{"responses", responses}});
      throw;
    }
    const Response response(reply);
    const std::string meaning =
        world::describe(response.status) + link->fault();
    status = std::max(status, exit_for(response.status));
    responses.push_back({{"command", hex(command)},
                         {"data", hex(response.data)},
                         {"sw", meaning.substr(0, 4)},
                         {"meaning", meaning}});
    if (json) continue;
    fmt::print("{}{}{}\n", hex(response.data), response.data.empty() ? "" : " ",
               response.status == Sw::ok ? "9000" : meaning);
  }
  if (json) print_json({{"responses", responses}});
  return status;
}

Exit CardServeCommand::run() const {
  card::CardFile file(card, world::catalogue().rules(variant), {}, tear);
  if (vpcd) {
    auto reader = card::Socket::connect(port.value_or(kVpcdPort),
                                        Duration(kDefaultTimeout));
    announce(json, "in the reader of vpcd at", port.value_or(kVpcdPort));
    serve(file, reader, Duration(-1));
  } else {
    card::Listener listener(port.value_or(0));
    announce(json, "listening on", listener.port());
    while (!file.torn()) {
      card::Socket terminal = listener.accept();
      serve(file, terminal, kIdleLimit);
    }
  }
  if (file.torn()) {
    fmt::print(stderr, "torn at write {}, after {} bytes\n", tear.write,
               tear.bytes);
  } else {
    fmt::print(stderr, "the reader has gone\n");
  }
  return Exit::done;
}

}  // namespace mondex::cli
