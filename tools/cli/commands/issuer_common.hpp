// What the issuer's commands share.
#pragma once

#include <functional>

#include "tools/cli/command.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/issuer/database.hpp"
#include "tools/issuer/evidence.hpp"
#include "tools/issuer/issuer.hpp"

namespace mondex::cli {

/// A command that the issuer runs with one card in front of it.
struct IssuerCardCommand : Command {
  std::string database;
  std::string card;
  issuer::Consent consent;
  std::uint64_t tear_at = 0;
  double timeout = kDefaultTimeout;
  std::string id;

  void declare(Flags& flags) override;
  [[nodiscard]] bool moves_money() const final { return true; }
  [[nodiscard]] Exit run() const final;

  virtual void act(issuer::Database& scheme, issuer::Issuer& issuer) const = 0;
};

/// One that can move money, and so takes `--id`.
struct IssuerOrderCommand : IssuerCardCommand {
  void declare(Flags& flags) override;
};

struct IssuerAmountCommand : IssuerOrderCommand {
  Native::Value amount = 0;

  void declare(Flags& flags) override;
};

void declare_id(Flags& flags, std::string& id);
void declare_at_a_loss(Flags& flags, bool& at_a_loss);

/// Runs a command's work, and says how to go on if it stops part of the way.
Exit advising_a_second_try(const std::function<void()>& work);

/// Prints the sentence, or the keys with `name` and `resumed`. Only then does
/// it enter in the books that the user has been told.
void give_receipt(issuer::Database& scheme, const issuer::Receipt& receipt,
                  bool json, const Json& keys, const std::string& sentence);

/// The same for a payment, with its value and the card's new balance.
void give_payment_receipt(issuer::Database& scheme,
                          const issuer::Receipt& receipt, const Purse<>& card,
                          bool json, const std::string& sentence);

/// A sum as JSON, where it is text since it may not fit a double.
Json sum_json(spec::Wide value);

/// A block list's number, date and names.
Json list_json(Bytes list);
/// "block list 3 of 2027-01-31, with 2 cards".
std::string list_text(Bytes list);

Json evidence_json(const std::vector<issuer::Evidence>& evidence);
std::string evidence_text(const std::vector<issuer::Evidence>& evidence);

}  // namespace mondex::cli
