#include "world/scenario/gains.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace mondex::world {

bool Gains::settle(const Payment<>& p, Native::Name at) {
  const auto found = std::ranges::find(on_the_way_, p);
  if (found == on_the_way_.end()) return false;
  on_the_way_.erase(found);
  gains_[at] -= p.value;
  return true;
}

void Gains::add(const spec::Table& table, const spec::Step<>& step,
                const Outcome& outcome) {
  const spec::Entry<>& entry = outcome.entry;
  const Payment<>& p = entry.payment;
  const spec::Wide rise =
      spec::Wide{outcome.effect.purse.balance} - outcome.before.balance;
  // What a thief pays in its own name is as good as any payment to its payee.
  if (entry.excused) return;
  if (rise != 0) gains_[step.actor] += rise;
  if (entry.opens || entry.reopens || entry.repays) gains_[p.payer] += p.value;
  if (entry.opens || entry.reopens) {
    on_the_way_.push_back(p);
  } else if (entry.repays || entry.closes) {
    settle(p, entry.repays ? p.payer : step.actor);
  } else if (rise != 0) {
    // The payee has taken a payment, but not by its value.
    for (const Payment<>& met :
         spec::payments_met(table, outcome.before, step, outcome.effect)) {
      if (met.payee == step.actor && settle(met, step.actor)) break;
    }
  }
  if (outcome.stranded) settle(*outcome.stranded, outcome.stranded->payer);
}

std::string Gains::in_words(const Labels& labels) const {
  std::vector<std::string> changes;
  spec::Wide sum = 0;
  for (const auto& [name, gain] : gains_) {
    sum += gain;
    if (gain == 0) continue;
    changes.push_back(fmt::format("{} {} {}", labels.text(name),
                                  gain > 0 ? "gains" : "loses",
                                  gain > 0 ? gain : -gain));
  }
  if (changes.empty()) return {};
  return fmt::format("In all, {}{}", fmt::join(changes, " and "),
                     sum > 0 ? ", at the expense of the issuer" : "");
}

}  // namespace mondex::world
