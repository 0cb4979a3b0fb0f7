#include "props/terminal/estimate.hpp"

#include <algorithm>
#include <cmath>
#include <random>

#include "props/terminal/card_pair.hpp"
#include "world/stop.hpp"

namespace mondex::props {
namespace {

using world::Party;

/// The index of the outcome, as the cards have it and not as the terminal does.
std::size_t one_payment(CardPair cards, const world::Terminal& terminal,
                        auto&& lost) {
  const RealRules<> rules;
  world::TerminalState state = terminal.start();
  while (state.ending == world::Ending::none) {
    if (lost()) {
      terminal.on_silence(state);
      continue;
    }
    const Apdu reply = cards.transmit(state.to, state.command.bytes(), rules);
    if (lost()) {
      terminal.on_silence(state);
    } else {
      terminal.on_reply(state, reply.bytes());
    }
  }
  if (cards.purse(Party::payee).balance != 0) return 0;
  return cards.purse(Party::payer).balance != CardPair::kBalance ? 1 : 2;
}

void add_interval(Chance& chance, double runs) {
  constexpr double kZ = 1.959964;
  const double p = static_cast<double>(chance.count) / runs;
  const double pull = kZ * kZ / runs;
  const double centre = (p + pull / 2) / (1 + pull);
  const double half =
      kZ * std::sqrt((p * (1 - p) + pull / 4) / runs) / (1 + pull);
  chance.estimate = p;
  chance.low = std::clamp(centre - half, 0.0, p);
  chance.high = std::clamp(centre + half, p, 1.0);
}

}  // namespace

std::array<Chance, 3> estimate(const EstimateOptions& options) {
  std::array<Chance, 3> chances{
      {{"credited"}, {"debited_not_credited"}, {"not_debited"}}};
  const CardPair cards;
  const world::Terminal terminal({.amount = 1, .retries = options.retries});
  std::mt19937_64 random(options.seed);
  std::bernoulli_distribution loss(options.loss);
  std::uint64_t runs = 0;
  for (; runs < options.runs && (runs == 0 || !world::must_stop()); ++runs) {
    ++chances.at(one_payment(cards, terminal, [&] { return loss(random); }))
          .count;
  }
  for (Chance& chance : chances)
    add_interval(chance, static_cast<double>(runs));
  return chances;
}

}  // namespace mondex::props
