// A smartcard around the proved rules: APDUs in, APDUs out.
//
//   Card card(my_storage, my_mac);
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
  /// The two must outlive the card. It touches no storage until it is used, and
  /// from then on nothing else may write to that storage.
  Card(Storage& storage, const Mac& mac)
      : run_rule_(run_real_rule), mac_(mac), store_(storage, mac) {}
  /// Runs the given rules in place of `RealRules`, with more code and stack.
  /// They too must outlive the card.
  Card(const Rules<>& rules, Storage& storage, const Mac& mac)
      : run_rule_(run_given_rule),
        rules_(&rules),
        mac_(mac),
        store_(storage, mac) {}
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
  [[nodiscard]] Sw check_permit(const Command& permit) const;
  static Reply<> run_given_rule(Card& card, Purse<>& purse,
                                const Command& command);
  static Reply<> run_real_rule(Card& card, Purse<>& purse,
                               const Command& command);

  bool ready_ = false;
  bool records_changed_ = false;  ///< by the last run of a given rule
  /// One of the two above, so that the linker can drop the other.
  decltype(&run_real_rule) run_rule_;
  const Rules<>* rules_ = nullptr;
  const Mac& mac_;
  Store store_;
  CardState state_{};
};

}  // namespace mondex
