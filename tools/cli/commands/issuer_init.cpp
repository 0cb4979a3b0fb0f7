// `mondex issuer init` makes a scheme and its keys.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/issuer/database.hpp"

namespace mondex::cli {

struct IssuerInitCommand final : Command {
  std::string database;
  card::Keying keying = card::Keying::shared;

  void declare(Flags& flags) override {
    declare_database(flags, database);
    declare_keys(flags, keying);
  }

  [[nodiscard]] bool moves_money() const override { return true; }
  [[nodiscard]] Exit run() const override;
};

Exit IssuerInitCommand::run() const {
  const std::uint64_t scheme = Reader(card::Key::random().secret()).u64();
  issuer::Database::init(database, {scheme, card::Key::random(), keying});
  if (json) {
    print_json({{"scheme", fmt::format("{:016X}", scheme)}});
  } else {
    fmt::print("made scheme {:016X} in {}\n", scheme, database);
  }
  return Exit::done;
}

CommandPtr issuer_init_command() {
  return std::make_unique<IssuerInitCommand>();
}

}  // namespace mondex::cli
