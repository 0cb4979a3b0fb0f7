#include "world/terminal/trouble.hpp"

#include <fmt/format.h>

#include "world/card/apdus.hpp"

namespace mondex::world {
namespace {

std::string remedy(Sw status) {
  if (status == status_word(Refusal::seq_exhausted))
    return "; it is retired, or is due for `issuer retire`";
  if (status == status_word(Refusal::log_full))
    return "; `issuer collect` empties it";
  return "";
}

/// The issuer's purse is named 0, unless a card had that name first.
std::string how_to_finish(const Payment<>& p) {
  std::string resume = "finish it with --resume on those cards in that order";
  if (p.payer != 0 && p.payee != 0) return resume;
  return "if card 0 is the issuer's purse, run the issuer's command again; if "
         "not, " +
         resume;
}

}  // namespace

std::string in_words(const Payment<>& payment) {
  return fmt::format("{} from card {} to card {}", payment.value, payment.payer,
                     payment.payee);
}

std::string trouble_in(const TerminalState& state, const std::string& who) {
  switch (state.trouble) {
    case Trouble::other_version:
      return who + " speaks another version of the format";
    case Trouble::other_scheme:
      return "the two cards belong to different schemes";
    case Trouble::unfinished:
      return fmt::format(
          "{} has an unfinished payment of {}, which could be lost; {}, or "
          "give --abandon",
          who, in_words(state.earlier), how_to_finish(state.earlier));
    case Trouble::status:
      return who + ": " + describe(state.status) + remedy(state.status);
    case Trouble::barred:
      return who + (state.status == Sw::peer_blocked
                        ? " is blocked"
                        : " has expired; the issuer can still redeem it");
    case Trouble::nonsense: return who + " gave an answer that makes no sense";
    case Trouble::silence: return who + " did not answer in time";
    case Trouble::torn: return who;
    case Trouble::none: break;
  }
  return {};
}

}  // namespace mondex::world
