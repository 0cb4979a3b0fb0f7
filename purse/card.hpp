// A smartcard around the proved rules: APDUs in, APDUs out.
//
//   RealRules<> rules;
//   Card card(rules, my_storage, my_mac);
//   card.issue(scheme, name, balance, limits);    // once in its life
//   Apdu response = card.transmit(enquire_command().bytes());
//
// It decides nothing about money. It checks a message's MAC, gives it to the
// rules, stores the purse, and only then replies.
#pragma once

#include "purse/rules.hpp"
#include "purse/store.hpp"

namespace mondex {

class Card {
 public:
  /// The three must outlive the card. It touches no storage until it is used,
  /// and from then on nothing else may write to that storage.
  Card(const Rules<>& rules, Storage& storage, const Mac& mac)
      : rules_(rules), mac_(mac), store_(storage, mac) {}
  /// A copy could store its stale purse over this one's, and so undo a debit.
  Card(const Card&) = delete;
  Card& operator=(const Card&) = delete;

  /// Makes a new purse. It refuses storage that holds one already.
  Sw issue(std::uint64_t scheme, Native::Name name, Native::Value balance,
           const Limits<>& limits);

  /// Loads the purse and finishes any write that was torn. A payment under way
  /// goes on. `transmit` calls this if it has not succeeded since the last
  /// fault.
  Sw power_up();

  /// Takes any bytes. The response ends with a status word.
  Apdu transmit(Bytes command);

  /// Meaningful after any success but that of a SELECT.
  [[nodiscard]] const CardState& state() const { return state_; }

 private:
  struct Command;

  Sw dispatch(Bytes bytes, Apdu& response);
  Sw execute(const Command& command, Apdu& response);
  [[gnu::noinline]] Reply<> run_rule(Ins ins, Bytes data);
  [[nodiscard]] Sw check_permit(Bytes permit) const;

  const Rules<>& rules_;
  const Mac& mac_;
  Store store_;
  bool ready_ = false;
  CardState state_;
};

}  // namespace mondex
