// `mondex issuer refund` pays a card what the books say that it has lost.
#include <fmt/format.h>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/issuer_common.hpp"

namespace mondex::cli {

struct IssuerRefundCommand final : IssuerOrderCommand {
  void declare(Flags& flags) override {
    IssuerOrderCommand::declare(flags);
    declare_at_a_loss(flags, consent.at_a_loss);
  }

  void act(issuer::Database& scheme, issuer::Issuer& issuer) const override;
};

void IssuerRefundCommand::act(issuer::Database& scheme,
                              issuer::Issuer& issuer) const {
  const issuer::Receipt receipt = issuer.refund();
  const spec::Wide value = receipt.total(issuer::Event::Kind::refund);
  give_payment_receipt(
      scheme, receipt, issuer.card(), json,
      value == 0 ? fmt::format("nothing is owed to card {}", receipt.card)
                 : fmt::format("refunded {} to card {}", value, receipt.card));
}

CommandPtr issuer_refund_command() {
  return std::make_unique<IssuerRefundCommand>();
}

}  // namespace mondex::cli
