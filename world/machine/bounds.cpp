#include "world/machine/bounds.hpp"

#include <fmt/format.h>

#include "world/errors.hpp"

namespace mondex::world {
namespace {

using spec::Op;
using spec::Step;

void require_range(const char* flag, std::uint64_t value, std::uint64_t min,
                   std::uint64_t max) {
  if (value >= min && value <= max) return;
  throw BadInput(
      fmt::format("{} must be from {} to {}, not {}", flag, min, max, value));
}

}  // namespace

void Bounds::validate() const {
  require_range("--purses", purses, 2, kMaxBoundedPurses);
  require_range("--max-seq", max_seq, 1, kMaxStarts);
  require_range("--max-value", max_value, 1, kMaxStarts);
  require_range("--log-capacity", log_capacity, 1, kLogSlots);
  require_range("--purses x --max-value x --max-seq",
                purses * max_value * max_seq, 1, kMaxStarts);
  if (!max_balance && balance > UINT64_MAX / purses) {
    throw BadInput("--purses x --balance passes 64 bits; give --max-balance");
  }
  if (balance > limits().max_balance) {
    throw BadInput("--balance is above --max-balance");
  }
}

Limits<> Bounds::limits() const {
  return {max_balance.value_or(purses * balance), max_seq, log_capacity};
}

Purse<> Bounds::initial_purse(Native::Name n) const {
  return new_purse(n, balance, limits());
}

std::vector<Step<>> Bounds::unprotected_steps(const spec::Table& table,
                                              Native::Name n) const {
  using spec::Takes;
  std::vector<Step<>> steps;
  // These come first, so that a trace has a plain abort wherever one will do.
  for (const Op op : table.taking(Takes::nothing)) steps.push_back({op, n});
  for (const Op op : table.taking(Takes::start)) {
    for (Native::Name other = 1; other <= purses; ++other) {
      for (Native::Value value = 1; value <= max_value; ++value) {
        for (Native::Seq seq = 0; seq < max_seq; ++seq) {
          steps.push_back({op, n, {other, value, seq}});
        }
      }
    }
  }
  for (const Op op : table.taking(Takes::amount)) {
    steps.push_back({.op = op, .actor = n, .number = 1});
  }
  for (const Op op : table.taking(Takes::index)) {
    // The last is one past the end of a full log.
    for (Native::Count i = 0; issuer && i <= log_capacity; ++i) {
      steps.push_back({.op = op, .actor = n, .number = i});
    }
  }
  return steps;
}

std::vector<Step<>> Bounds::authorisations(
    Native::Name n, const std::vector<Payment<>>& archive) const {
  if (archive.empty()) return {};
  std::vector<Step<>> subsets{{.op = Op::authorise, .actor = n, .clear = {n}}};
  for (const Payment<>& record : archive) {
    for (std::size_t i = subsets.size(); i-- > 0;) {
      if (subsets[i].clear.code.size == log_capacity) continue;
      subsets.push_back(subsets[i]);
      subsets.back().clear.code.append(record);
    }
  }
  return {subsets.begin() + 1, subsets.end()};
}

Scenario Bounds::scenario(const spec::Table& table,
                          const std::vector<Step<>>& steps) const {
  Scenario run{limits(), Labels::stock(purses, table)};
  for (Native::Name n = 1; n <= purses; ++n) run.balances[n] = balance;
  for (const Step<>& step : steps) run.lines.push_back({step});
  return run;
}

std::string Bounds::flags() const {
  return fmt::format(
      "--purses {} --max-seq {} --max-value {} --balance {} --log-capacity "
      "{}{}{}",
      purses, max_seq, max_value, balance, log_capacity,
      max_balance ? fmt::format(" --max-balance {}", *max_balance) : "",
      issuer ? "" : " --no-issuer");
}

}  // namespace mondex::world
