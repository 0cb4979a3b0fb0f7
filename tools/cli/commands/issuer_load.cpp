// `mondex issuer load` pays a card from the issuer's purse.
#include <fmt/format.h>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/commands/issuer_common.hpp"

namespace mondex::cli {

struct IssuerLoadCommand final : IssuerAmountCommand {
  void act(issuer::Database& scheme, issuer::Issuer& issuer) const override {
    const issuer::Receipt receipt = issuer.load(amount);
    give_payment_receipt(
        scheme, receipt, issuer.card(), json,
        fmt::format("loaded {} onto card {}", amount, receipt.card));
  }
};

CommandPtr issuer_load_command() {
  return std::make_unique<IssuerLoadCommand>();
}

}  // namespace mondex::cli
