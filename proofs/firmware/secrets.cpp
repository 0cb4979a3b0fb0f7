#include "proofs/firmware/secrets.hpp"

#include <fmt/format.h>

#include <algorithm>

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

/// Is it plain, without Z3, that what is public decides this part of the
/// output? Each of its values must be public, and any two must come of paths
/// that took opposite sides of a public condition.
bool Secrets::is_plainly_public(const std::vector<State>& ends,
                                const std::vector<Bits>& values) const {
  std::map<Bits, Path> on_every_path;
  for (std::size_t i = 0; i < ends.size(); ++i) {
    const Path& path = ends[i].path;
    Path& common = on_every_path.try_emplace(values[i], path).first->second;
    std::erase_if(
        common, [&](Bit each) { return std::ranges::count(path, each) == 0; });
  }
  for (const auto& [value, common] : on_every_path) {
    if (!secrets_in({value}).empty()) return false;
    for (const auto& other : on_every_path) {
      const auto parts_them = [&](Bit each) {
        return std::ranges::count(other.second, ~each) != 0 &&
               secrets_in({each}).empty();
      };
      if (other.first != value && std::ranges::none_of(common, parts_them))
        return false;
    }
  }
  return true;
}

/// The doubtful parts of the output, on whichever path an input takes.
std::vector<Bits> Secrets::doubtful_output(
    const std::vector<State>& ends) const {
  std::vector<std::vector<Bits>> parts;
  for (const State& end : ends) {
    const std::vector<Bits> output = output_of(end);
    parts.resize(output.size());
    for (std::size_t i = 0; i < output.size(); ++i)
      parts[i].push_back(output[i]);
  }
  std::vector<Bits> doubtful;
  for (const std::vector<Bits>& values : parts) {
    if (is_plainly_public(ends, values)) continue;
    Bits& any = doubtful.emplace_back(values.front());
    for (std::size_t i = 0; i < ends.size(); ++i)
      any = if_then_else(conjunction(ends[i].path), values[i], any);
  }
  return doubtful;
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
  const std::vector<Bits> output = doubtful_output(ends);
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
