#include "proofs/firmware/secrets.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace mondex::firmware {
namespace {

/// It has the same length whatever the size of the response.
Octets padded_response(const State& end) {
  Octets padded = end.response;
  padded.resize(MONDEX_MAX_RESPONSE, number(0, 8));
  padded.push_back(number(static_cast<std::uint32_t>(end.response.size()), 8));
  return padded;
}

Bit is_the_same_in(Substitution& second_run, const Octets& bytes) {
  Path same;
  for (const Bits each : bytes) same.push_back(equal(each, second_run(each)));
  return conjunction(same);
}

}  // namespace

auto Secrets::output(
    const std::function<std::optional<Octets>(const State&)>& of) const
    -> Output {
  Output made;
  for (const State& end : ends_) {
    if (const std::optional<Octets> value = of(end))
      made.emplace_back(&end, *value);
  }
  return made;
}

bool Secrets::is_public(Bits symbol) const {
  if (const std::optional<Address> address = Ram::address_of(symbol))
    return given_out_.contains(*address);
  const Reference& reference = setting_.reference;
  return setting_.unknowns.is_public(symbol) &&
         std::ranges::count(generation_in(reference.purse), symbol) == 0 &&
         std::ranges::count(generation_in(reference.other_purse), symbol) == 0;
}

std::set<Bits> Secrets::secrets_in(std::span<const Bits> terms) const {
  std::set<Bits> secrets;
  for (const Bits term : terms) {
    for (const Bits symbol : Terms::current().symbols_in(term)) {
      if (!is_public(symbol)) secrets.insert(symbol);
    }
  }
  return secrets;
}

/// It is empty where the rules do not fix it.
Octets Secrets::seen_status(const State& end) const {
  if (setting_.given.own || end.response.empty()) return {};
  return {end.response.end() - 2, end.response.end()};
}

/// Does what is public plainly show which of the two paths was taken?
bool Secrets::are_told_apart(const State& a, const State& b) const {
  return equal(seen_status(a), seen_status(b)).is(0) ||
         std::ranges::any_of(a.path, [&](Bit each) {
           return std::ranges::count(b.path, ~each) != 0 &&
                  secrets_in({&each, 1}).empty();
         });
}

bool Secrets::is_plainly_public(const Output& output) const {
  for (auto a = output.begin(); a != output.end(); ++a) {
    if (!secrets_in(a->second).empty()) return false;
    for (auto b = output.begin(); b != a; ++b) {
      if (a->second != b->second && !are_told_apart(*a->first, *b->first))
        return false;
    }
  }
  return true;
}

Leak Secrets::leak_in(const Output& output) const {
  Path run{truth(false)};
  Octets value = output.front().second;
  Octets status = seen_status(*output.front().first);
  for (const auto& [end, own_value] : output) {
    const Bit taken = conjunction(end->path);
    const auto choose = [&](Bits then, Bits otherwise) {
      return if_then_else(taken, then, otherwise);
    };
    std::ranges::transform(own_value, value, value.begin(), choose);
    std::ranges::transform(seen_status(*end), status, status.begin(), choose);
    run[0] = run[0] | taken;
  }
  setting_.unknowns.add_laws_of_mac(run);

  Leak leak;
  std::set<Bits> secrets = secrets_in(value);
  for (const Bits each : secrets) {
    if (const auto address = Ram::address_of(each))
      leak.bytes_of_ram.push_back(*address);
  }
  secrets.merge(secrets_in(run));
  secrets.merge(secrets_in(status));
  Substitution second(Substitution::Others::stay);
  for (const Bits each : secrets)
    second.give(each, Terms::current().fresh(each.width));
  leak.conditions = {~is_the_same_in(second, value),
                     is_the_same_in(second, status)};
  for (const Bit each : run)
    leak.conditions.insert(leak.conditions.end(), {each, second(each)});
  return leak;
}

std::vector<Leak> Secrets::possible_leaks() const {
  std::vector<Leak> leaks;
  const auto check = [&](const std::string& what, const auto& value_on) {
    const Output values = output(value_on);
    if (is_plainly_public(values)) return;
    leaks.emplace_back(leak_in(values)).explanation =
        what +
        " may depend on a tag, a generation, a slot that is torn or of a newer "
        "version, or memory that is not set";
  };
  if (setting_.given.own) check("the answer", padded_response);
  check("whether the card stays powered up",
        [&](const State& end) -> std::optional<Octets> {
          if (end.storage.slots.have_given_trouble()) return std::nullopt;
          return Octets{ram_.is_as_initialised(end)};
        });
  for (const auto& [address, reader] : given_out_) {
    const std::string place = chip::place_of(address, setting_.program.image());
    check(fmt::format("the byte at {}, which {} gives out,", place, reader),
          [&, at = address](const State& end) {
            return Octets{ram_.byte_in(end.memory, at)};
          });
  }
  return leaks;
}

}  // namespace mondex::firmware
