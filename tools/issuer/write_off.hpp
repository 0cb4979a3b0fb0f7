// Closes the books on a card that will not come back.
//
// Nobody knows what it holds, and whoever has it can still spend that. So its
// money stays in circulation, and an audit takes what it does not find to be on
// such cards.
#pragma once

#include "tools/issuer/order.hpp"

namespace mondex::issuer {

struct WriteOff {
  /// It includes the events of other orders that this one has ended.
  Receipt receipt;
  Wide due = 0;  ///< to the holder, in cash, for losses that are proved
  /// What each card that is proved to have lost a payment to this one is still
  /// owed, in all.
  std::map<Native::Name, Wide> owed_to_others;
  /// Records of payments with this card that only the other party has logged.
  std::vector<Message<>> unmatched;
  /// Its payments with the issuer of which the end is not known.
  std::vector<Event> unknown;
  /// Orders that were done, but whose commands had not noted an answer.
  std::vector<Event> unanswered;
};

/// Throws Refused if the books have no such card. It may be run again, to
/// settle a loss that has come to light since.
WriteOff write_off(Scheme& scheme, Native::Name card, const std::string& id,
                   Consent consent = {});

}  // namespace mondex::issuer
