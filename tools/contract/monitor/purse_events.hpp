// What a contract can say about one payment in the purse world.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "spec/properties/accounting.hpp"
#include "spec/step.hpp"
#include "spec/table.hpp"
#include "tools/contract/language/contract.hpp"

namespace mondex::contract {

/// The last five also come as `payer_abort`, `payee_abort` and so on.
enum class PurseAction : std::uint8_t {
  start_from,
  start_to,
  debit,
  credit,
  ack,
  resend,
  abort,
  log,
  read,
  archive,
  clear,
};

struct Event {
  Payment<> payment;
  PurseAction action{};
  Native::Name actor = 0;
};

/// What a step did to its actor. A wrong purse can do things in a refusal too.
std::vector<Event> events_of(const spec::Table& table, const Purse<>& before,
                             const spec::Step<>& step,
                             const spec::Effect<>& effect);

inline constexpr std::array<std::string_view, 9> kPurseProps = {
    "payer_waiting", "payee_waiting",  "payer_logged",
    "payee_logged",  "payer_archived", "payee_archived",
    "debited",       "in_transit",     "lost"};

/// Puts events and states into a contract's own numbering.
class Vocabulary {
 public:
  /// Throws BadInput if the contract has a name that the world does not offer.
  explicit Vocabulary(const Contract& contract);

  /// The step that the monitor of p sees.
  [[nodiscard]] Step step(const std::vector<Event>& events,
                          const Payment<>& p) const;

  [[nodiscard]] Props props(const auto& world, const Payment<>& p) const {
    if (props_.empty()) return 0;
    const spec::Standing<> in = spec::standing(spec::AsIntermediate(world), p);
    const auto logs = [&](Native::Name n) {
      return spec::contains(world.purse(n).log, p);
    };
    const std::array<bool, kPurseProps.size()> values{
        in.from_in_epa,
        in.to_in_epv,
        logs(p.payer),
        logs(p.payee),
        world.archived(p.payer, p),
        world.archived(p.payee, p),
        in.debited(),
        in.in_transit(),
        in.lost()};
    Props bits = 0;
    for (std::size_t i = 0; i < props_.size(); ++i) {
      bits |= Props{values[props_[i]]} << i;
    }
    return bits;
  }

 private:
  const Names& actions_;
  std::vector<std::size_t> props_;  ///< into kPurseProps
};

}  // namespace mondex::contract
