// `mondex issuer retire` takes a card's balance back and uses up its numbers.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/issuer_common.hpp"

namespace mondex::cli {

struct IssuerRetireCommand final : IssuerOrderCommand {
  void declare(Flags& flags) override {
    IssuerOrderCommand::declare(flags);
    flags.toggle(
        "--on-trust", consent.on_trust,
        "Believe a card that is blocked, or has no numbers to pay with");
    declare_at_a_loss(flags, consent.at_a_loss);
  }

  void act(issuer::Database& scheme, issuer::Issuer& issuer) const override;
};

void IssuerRetireCommand::act(issuer::Database& scheme,
                              issuer::Issuer& issuer) const {
  using Part = issuer::Event::Kind;
  const issuer::Receipt receipt = issuer.retire();
  const spec::Wide taken = receipt.total(Part::take_back);
  const spec::Wide trusted = receipt.total(Part::trust);
  const spec::Wide proved = receipt.total(Part::proved);
  const spec::Wide settled = receipt.total(Part::settle);
  const spec::Wide due = taken + trusted + proved + settled;
  std::string text =
      receipt.events.empty()
          ? fmt::format("card {} is retired already", receipt.card)
          : fmt::format("retired card {}; its holder is due {}", receipt.card,
                        due);
  if (taken > 0) text += fmt::format("\n  {} was taken back from it", taken);
  if (trusted > 0) {
    text += fmt::format(
        "\n  {} is taken on trust: the card has no numbers left to pay with, "
        "and\n  nothing authenticates the balance that it shows",
        trusted);
  }
  if (proved > 0)
    text += fmt::format(
        "\n  {} is the balance that it has proved, and cannot pay", proved);
  if (settled > 0)
    text += fmt::format("\n  {} was owed to it for lost payments", settled);
  const spec::Wide withheld =
      std::max<spec::Wide>(scheme.books().owed(receipt.card), 0);
  if (withheld > 0) {
    text += fmt::format(
        "\n  {} that it has lost is withheld, since the books "
        "cannot be right; see `issuer reconcile`",
        withheld);
  }
  give_receipt(scheme, receipt, json,
               {{"due", sum_json(due)},
                {"taken_back", sum_json(taken)},
                {"on_trust", sum_json(trusted)},
                {"proved", sum_json(proved)},
                {"settled", sum_json(settled)},
                {"withheld", sum_json(withheld)}},
               text);
}

CommandPtr issuer_retire_command() {
  return std::make_unique<IssuerRetireCommand>();
}

}  // namespace mondex::cli
