// `mondex issuer block` shuts out a card that is stolen or lost.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/issuer_common.hpp"
#include "tools/issuer/blocking.hpp"

namespace mondex::cli {

struct IssuerBlockCommand final : Command {
  std::string database;
  Native::Name name = 0;

  void declare(Flags& flags) override {
    declare_database(flags, database);
    flags.number("name", name, "The card's name").default_text("").required();
  }

  [[nodiscard]] bool moves_money() const override { return true; }
  [[nodiscard]] Exit run() const override;
};

namespace {

struct AtOtherCards {
  const char* key;
  std::string sentence;
};

AtOtherCards at_other_cards(const issuer::Scheme& scheme, Native::Name card,
                            Bytes list) {
  if (list.empty()) {
    return {"no-list",
            "Other cards still take it: only a scheme with --keys per-card has "
            "a block list."};
  }
  if (keys::BlockList::in(list).has(card)) {
    return {"listed", fmt::format("Other cards refuse it once they have {}.",
                                  list_text(list))};
  }
  if (scheme.books().expiry(card) < scheme.today())
    return {"expired",
            "It has expired, so it needs no place on the block list."};
  return {"list-full",
          fmt::format("Other cards still take it: the block list is full, with "
                      "{} cards. It gets a place when one of those expires.",
                      keys::kMaxBlocked)};
}

}  // namespace

Exit IssuerBlockCommand::run() const {
  return advising_a_second_try([&] {
    issuer::Database scheme(database);
    const bool is_new = issuer::block(scheme, name);
    const card::Signed list = issuer::newest_list(scheme);
    const AtOtherCards others = at_other_cards(scheme, name, list);
    if (json) {
      print_json({{"name", std::to_string(name)},
                  {"at_other_cards", others.key},
                  {"block_list", list.empty() ? Json() : list_json(list)},
                  {"resumed", !is_new}});
    } else {
      fmt::print("card {} is blocked{}, and the issuer refuses it\n  {}\n",
                 name, is_new ? "" : " already", others.sentence);
    }
  });
}

CommandPtr issuer_block_command() {
  return std::make_unique<IssuerBlockCommand>();
}

}  // namespace mondex::cli
