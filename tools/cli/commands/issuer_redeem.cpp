// `mondex issuer redeem` pays the issuer's purse from a card.
#include <fmt/format.h>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/issuer_common.hpp"

namespace mondex::cli {

struct IssuerRedeemCommand final : IssuerAmountCommand {
  void declare(Flags& flags) override {
    IssuerAmountCommand::declare(flags);
    declare_at_a_loss(flags, consent.at_a_loss);
  }

  void act(issuer::Database& scheme, issuer::Issuer& issuer) const override {
    const issuer::Receipt receipt = issuer.redeem(amount);
    give_payment_receipt(
        scheme, receipt, issuer.card(), json,
        fmt::format("redeemed {} from card {}", amount, receipt.card));
  }
};

CommandPtr issuer_redeem_command() {
  return std::make_unique<IssuerRedeemCommand>();
}

}  // namespace mondex::cli
