// `mondex pay` moves money from one card to another.
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "tools/cli/commands/commands.hpp"
#include "tools/cli/common_flags.hpp"
#include "tools/transport/link.hpp"
#include "world/errors.hpp"
#include "world/terminal/introduction.hpp"
#include "world/terminal/trouble.hpp"
#include "world/text/labels.hpp"

namespace mondex::cli {

struct PayCommand final : Command {
  std::array<std::string, 2> cards;  ///< The payer comes first.
  std::optional<Native::Value> amount;
  bool resume = false;
  bool abandon = false;
  unsigned retries = world::Order{}.retries;
  std::uint64_t tear_at = 0;
  double timeout = kDefaultTimeout;

  void declare(Flags& flags) override {
    declare_card(flags, "payer", cards[0]).required();
    declare_card(flags, "payee", cards[1]).required();
    flags.number("amount", amount, "How much");
    flags.toggle("--resume", resume,
                 "Finish an interrupted payment; start none");
    flags
        .toggle("--abandon", abandon,
                "Pay even if an unfinished payment could be lost")
        .excludes("--resume");
    declare_tear(flags, tear_at);
    declare_retries(flags, retries);
    declare_timeout(flags, timeout);
  }

  [[nodiscard]] bool moves_money() const override { return true; }
  [[nodiscard]] Exit run() const override;
};

namespace {

using world::Ending;
using world::Money;
using world::Party;
using world::TerminalState;
using world::Trouble;
using Doing = TerminalState::Doing;

std::size_t index(Party party) { return static_cast<std::size_t>(party); }

/// Carries frames between the cards and `world::Terminal`, which makes every
/// decision.
class PaymentRun {
 public:
  explicit PaymentRun(const PayCommand& command)
      : command_(command),
        terminal_({command.amount.value_or(0), command.resume, command.abandon,
                   static_cast<std::uint8_t>(command.retries)}),
        frames_(command.tear_at) {
    try {
      open_links();
      while (state_.ending == Ending::none) exchange();
    } catch (const transport::Gone& error) {
      detail_ = error.what();
      world::Terminal::on_tear(state_);
    } catch (const world::Refused& error) {
      detail_ = error.what();
      state_.ending = Ending::refused;
    }
  }

  [[nodiscard]] const TerminalState& state() const { return state_; }

  [[nodiscard]] std::string trouble() const {
    const std::string who = fmt::format(
        "the {} ({})", state_.to == Party::payer ? "payer" : "payee",
        command_.cards.at(index(state_.to)));
    if (state_.trouble == Trouble::none) return detail_;
    if (state_.trouble == Trouble::torn) return who + ": " + detail_;
    return world::trouble_in(state_, who) +
           (state_.trouble == Trouble::status
                ? links_.at(index(state_.to))->fault()
                : "");
  }

 private:
  void open_links() {
    const std::string payer = transport::canonical_address(command_.cards[0]);
    const std::string payee = transport::canonical_address(command_.cards[1]);
    if (payer == payee) throw world::Refused("a purse cannot pay itself");
    const std::size_t first = payer < payee ? 0 : 1;
    for (const std::size_t i : {first, 1 - first}) {
      if (!take_card(static_cast<Party>(i))) return;
    }
    state_.to = Party::payer;
  }

  // A served card is ours only once it has answered, so the other card is left
  // for other terminals until then.
  bool take_card(Party party) {
    // If this fails, the message names the card in `state_.to`.
    state_.to = party;
    auto& link = links_.at(index(party));
    link = transport::open_link(command_.cards.at(index(party)),
                                transport::Duration(command_.timeout));
    while (state_.ending == Ending::none) {
      link->send(select_command().bytes());
      if (const std::optional<transport::Frame> reply = link->receive()) {
        link->check_selected(*reply);
        return true;
      }
      terminal_.on_silence(state_);
      state_.to = party;
    }
    return false;
  }

  void exchange() {
    transport::Link& link = *links_.at(index(state_.to));
    frames_.count();
    link.send(state_.command.bytes());
    // Each earlier time-out may have left one late reply to be skipped.
    for (int late = 0; late <= state_.silences; ++late) {
      std::optional<transport::Frame> reply = link.receive();
      if (reply && state_.doing != Doing::enquire &&
          Response(*reply).status == Sw::not_met) {
        introduce();
        link.send(state_.command.bytes());
        reply = link.receive();
      }
      if (!reply) break;
      frames_.count();
      if (terminal_.on_reply(state_, *reply)) return;
    }
    terminal_.on_silence(state_);
  }

  // Cards with keys of their own ask for this by refusing a command, so other
  // cards get no command that they do not know.
  void introduce() {
    const Party asking = state_.to;
    const auto exchange_with = [this](Party party) {
      return [this, party](Bytes command) {
        state_.to = party;
        return links_.at(index(party))->exchange(command);
      };
    };
    try {
      world::introduce(exchange_with(Party::payer),
                       exchange_with(Party::payee));
    } catch (const std::runtime_error& error) {
      const bool is_refusal =
          dynamic_cast<const world::Refused*>(&error) != nullptr;
      if (is_refusal && state_.doing == Doing::start_from) throw;
      throw transport::Gone(error.what() +
                            links_.at(index(state_.to))->fault());
    }
    state_.to = asking;
  }

  const PayCommand& command_;
  world::Terminal terminal_;
  transport::FrameCounter frames_;
  TerminalState state_ = terminal_.start();
  std::array<std::unique_ptr<transport::Link>, 2> links_;
  std::string detail_;
};

struct Words {
  const char* key;
  const char* sentence;
};

Words where(Money money) {
  switch (money) {
    case Money::not_debited:
      return {"not_debited", "The money is still with the payer."};
    case Money::perhaps_debited:
      return {"perhaps_debited",
              "The money is with the payer or has left it; the payee does not "
              "have it."};
    case Money::debited:
      return {"debited", "The money has left the payer and is in transit."};
    case Money::perhaps_credited:
      return {"perhaps_credited",
              "The money has left the payer, and may have reached the payee."};
    case Money::credited: break;
  }
  return {"credited", "The money is with the payee."};
}

Words outcome(Ending ending) {
  switch (ending) {
    case Ending::paid: return {"paid", "paid"};
    case Ending::not_paid: return {"not_paid", "not paid"};
    case Ending::nothing_to_resume:
      return {"nothing_to_resume", "nothing to resume"};
    case Ending::refused: return {"refused", "refused"};
    case Ending::unknown: return {"unknown", "the outcome is unknown"};
    case Ending::none:
    case Ending::interrupted: break;
  }
  return {"interrupted", "interrupted"};
}

std::string advice(const PayCommand& command, const TerminalState& state) {
  const std::string resume =
      fmt::format("{} pay {} {} --resume", shell_word(program_invocation_name),
                  shell_word(command.cards[0]), shell_word(command.cards[1]));
  const bool chosen = state.payment != Payment<>{};
  switch (state.ending) {
    case Ending::paid:
      return state.trouble == Trouble::none
                 ? ""
                 : "The payer may not know yet. To tell it: " + resume;
    case Ending::nothing_to_resume:
      return "Neither card holds a payment from this payer to this payee.";
    case Ending::unknown:
      return "The cards no longer tell. After `issuer collect --abandon` on "
             "both, `issuer reconcile` shows whether it is owed to the payer.";
    case Ending::interrupted:
      return chosen ? "To finish: " + resume : "Nothing was changed.";
    case Ending::none:
    case Ending::not_paid:
    case Ending::refused: break;
  }
  return {};
}

Exit exit_for(Ending ending) {
  if (ending == Ending::paid || ending == Ending::nothing_to_resume)
    return Exit::done;
  return ending == Ending::refused || ending == Ending::not_paid
             ? Exit::refused
             : Exit::inconclusive;
}

}  // namespace

Exit PayCommand::run() const {
  if (resume == amount.has_value())
    throw world::BadInput("give an amount, or --resume, but not both");
  const PaymentRun run(*this);
  const TerminalState& state = run.state();
  const bool chosen = state.payment != Payment<>{};
  const std::string payment = chosen ? world::Labels().text(state.payment) : "";
  const std::string trouble = run.trouble();
  if (json) {
    print_json({{"outcome", outcome(state.ending).key},
                {"payment", chosen ? Json(payment) : Json()},
                {"money", chosen ? Json(where(state.money).key) : Json()},
                {"reason", trouble.empty() ? Json() : Json(trouble)}});
    return exit_for(state.ending);
  }
  fmt::print("{}{}\n", outcome(state.ending).sentence,
             chosen ? ": " + world::in_words(state.payment) : "");
  const bool plain = state.ending == Ending::paid && trouble.empty();
  for (const std::string& line :
       {trouble,
        std::string(chosen && !plain ? where(state.money).sentence : ""),
        advice(*this, state)}) {
    if (!line.empty()) fmt::print("  {}\n", line);
  }
  return exit_for(state.ending);
}

CommandPtr pay_command() { return std::make_unique<PayCommand>(); }

}  // namespace mondex::cli
