#include "proofs/firmware/effort.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace mondex::firmware {
namespace {

using Amounts = std::map<Site, double>;

struct Largest {
  Site site;
  double in_function = 0;
  double in_all = 0;
};

/// The largest site of the function that has the most.
Largest largest_of(const Amounts& amounts, const chip::Image& image) {
  std::map<Address, Largest> functions;
  double in_all = 0;
  for (const auto& [site, amount] : amounts) {
    const chip::Symbol* symbol = image.symbol_at(site.instruction);
    const Address start =
        symbol == nullptr ? site.instruction : symbol->start();
    Largest& each = functions.try_emplace(start, Largest{site}).first->second;
    if (amount > amounts.at(each.site)) each.site = site;
    each.in_function += amount;
    in_all += amount;
  }
  Largest largest;
  for (const auto& [start, each] : functions) {
    if (each.in_function >= largest.in_function) largest = each;
  }
  return {largest.site, largest.in_function, in_all};
}

std::string function_at(Address address, const chip::Image& image) {
  switch (address) {
    case chip::kReturn: return "the checks around the call";
    case chip::kRead: return "the host's read";
    case chip::kWrite: return "the host's write";
    case chip::kMac: return "the host's mac";
    default: return image.function_at(address);
  }
}

std::string place_of(Site site, const chip::Image& image) {
  std::string text = function_at(site.instruction, image);
  if (site.instruction < chip::kHostArea)
    text += fmt::format(", above all at 0x{:X}", site.instruction);
  if (site.caller < chip::kHostArea)
    text += ", in the call that returns to " + image.describe(site.caller);
  return text;
}

}  // namespace

void Effort::spend(Site site, std::size_t forks) {
  const Clock::time_point before = std::exchange(last_, Clock::now());
  seconds_[site] += std::chrono::duration<double>(last_ - before).count();
  if (forks != 0) forks_[site] += static_cast<double>(forks);
}

double Effort::seconds() const {
  return std::chrono::duration<double>(Clock::now() - start_).count();
}

std::size_t Effort::forks() const {
  double all = 0;
  for (const auto& [site, forks] : forks_) all += forks;
  return static_cast<std::size_t>(all);
}

std::string Effort::busiest_function(const chip::Image& image) const {
  return function_at(largest_of(seconds_, image).site.instruction, image);
}

std::vector<std::string> Effort::account(const chip::Image& image) const {
  if (seconds_.empty()) return {};
  const Largest time = largest_of(seconds_, image);
  std::vector lines{fmt::format("{:.1f} of its {:.1f} s went in {}",
                                time.in_function, time.in_all,
                                place_of(time.site, image))};
  if (forks_.empty()) return lines;
  const Largest paths = largest_of(forks_, image);
  lines.push_back(fmt::format("{:.0f} of its {:.0f} forks were in {}",
                              paths.in_function, paths.in_all,
                              place_of(paths.site, image)));
  return lines;
}

}  // namespace mondex::firmware
