#include "proofs/firmware/secrets.hpp"

#include <set>

namespace mondex::firmware {
namespace {

/// The output of whichever path an input takes.
std::vector<Bits> output_of_all(const std::vector<State>& ends,
                                const Output& output) {
  std::vector<Bits> all = output(ends.front());
  for (const State& end : ends) {
    const Bit taken = conjunction(end.path);
    const std::vector<Bits> own = output(end);
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i] = if_then_else(taken, own[i], all[i]);
  }
  return all;
}

std::vector<Bits> secrets_in(const std::vector<Bits>& terms,
                             const std::function<bool(Bits)>& is_public) {
  std::set<Bits> secrets;
  for (const Bits term : terms) {
    for (const Bits symbol : Terms::current().symbols_in(term)) {
      if (!is_public(symbol)) secrets.insert(symbol);
    }
  }
  return {secrets.begin(), secrets.end()};
}

}  // namespace

std::optional<Leak> possible_leak(const std::vector<State>& ends,
                                  const Output& output,
                                  const std::function<bool(Bits)>& is_public,
                                  Unknowns& unknowns) {
  if (ends.empty()) return std::nullopt;
  const std::vector<Bits> given_out = output_of_all(ends, output);
  Leak leak{.secrets = secrets_in(given_out, is_public)};
  if (leak.secrets.empty()) return std::nullopt;

  Bit some_path = truth(false);
  for (const State& end : ends) some_path = some_path | conjunction(end.path);
  Path run{some_path};
  unknowns.add_laws_of_mac(run);
  Substitution second(Substitution::Others::stay);
  for (const auto& secrets : {leak.secrets, secrets_in(run, is_public)}) {
    for (const Bits each : secrets)
      second.give(each, Terms::current().fresh(each.width));
  }
  Path same;
  for (const Bits each : given_out) same.push_back(equal(each, second(each)));
  leak.conditions = {~conjunction(same)};
  for (const Bit each : run)
    leak.conditions.insert(leak.conditions.end(), {each, second(each)});
  return leak;
}

}  // namespace mondex::firmware
