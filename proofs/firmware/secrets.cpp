#include "proofs/firmware/secrets.hpp"

#include <fmt/format.h>

namespace mondex::firmware {

/// It has the same widths on each path.
std::vector<Bits> Secrets::output_of(const State& end) const {
  std::vector<Bits> output;
  if (setting_.given.own) {
    output = end.response;
    output.resize(MONDEX_MAX_RESPONSE, number(0, 8));
    output.push_back(number(static_cast<std::uint32_t>(end.response.size())));
  }
  for (const auto& [address, reader] : given_out_)
    output.push_back(ram_.byte_in(end.memory, address));
  return output;
}

/// The output of whichever path an input takes.
std::vector<Bits> Secrets::output_of_any(const std::vector<State>& ends) const {
  std::vector<Bits> any = output_of(ends.front());
  for (const State& end : ends) {
    const Bit taken = conjunction(end.path);
    const std::vector<Bits> own = output_of(end);
    for (std::size_t i = 0; i < any.size(); ++i)
      any[i] = if_then_else(taken, own[i], any[i]);
  }
  return any;
}

std::set<Bits> Secrets::secrets_in(const std::vector<Bits>& terms) const {
  std::set<Bits> secrets;
  for (const Bits term : terms) {
    for (const Bits symbol : Terms::current().symbols_in(term)) {
      const std::optional<Address> address = Ram::address_of(symbol);
      const bool is_public = address ? given_out_.contains(*address)
                                     : setting_.unknowns.is_public(symbol);
      if (!is_public) secrets.insert(symbol);
    }
  }
  return secrets;
}

std::optional<Leak> Secrets::possible_leak(
    const std::vector<State>& ends) const {
  if (ends.empty() || (!setting_.given.own && given_out_.empty()))
    return std::nullopt;
  const std::vector<Bits> output = output_of_any(ends);
  std::set<Bits> secrets = secrets_in(output);
  if (secrets.empty()) return std::nullopt;
  Leak leak;
  for (const Bits each : secrets) {
    if (const auto address = Ram::address_of(each))
      leak.bytes_of_ram.push_back(*address);
  }

  Path run{truth(false)};
  for (const State& end : ends) run[0] = run[0] | conjunction(end.path);
  setting_.unknowns.add_laws_of_mac(run);
  secrets.merge(secrets_in(run));
  Substitution second(Substitution::Others::stay);
  for (const Bits each : secrets)
    second.give(each, Terms::current().fresh(each.width));
  Path same;
  for (const Bits each : output) same.push_back(equal(each, second(each)));
  leak.conditions = {~conjunction(same)};
  for (const Bit each : run)
    leak.conditions.insert(leak.conditions.end(), {each, second(each)});
  return leak;
}

std::vector<std::string> Secrets::explanation() const {
  std::vector<std::string> lines;
  if (setting_.given.own)
    lines.emplace_back("the answer may depend on a tag, or on unset memory");
  if (given_out_.empty()) return lines;
  const auto& [first, reader] = *given_out_.begin();
  lines.push_back(fmt::format(
      "the call may leave something of a tag, or of unset memory, in the RAM "
      "that {} gives out, which begins at {}",
      reader, chip::place_of(first, setting_.program.image())));
  return lines;
}

}  // namespace mondex::firmware
