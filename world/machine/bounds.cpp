#include "world/machine/bounds.hpp"

#include <fmt/format.h>
#include <utility>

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

std::vector<Payment<>> Bounds::payments_of(Native::Name n) const {
  std::vector<Payment<>> all;
  for (Native::Name other = 1; other <= purses; ++other) {
    for (Native::Value value = 1; value <= max_value; ++value) {
      for (Native::Seq seqs = 0; seqs < max_seq * max_seq; ++seqs) {
        all.push_back({n, other, value, seqs / max_seq, seqs % max_seq});
        if (other != n)
          all.push_back({other, n, value, seqs / max_seq, seqs % max_seq});
      }
    }
  }
  return all;
}

std::vector<spec::Words<Native>> Bounds::choices_for(
    const spec::FieldRow& argument, Native::Name actor) const {
  using spec::Type;
  std::vector<spec::Words<Native>> choices;
  const auto add = [&](std::uint64_t least, std::uint64_t most) {
    for (std::uint64_t word = least; word <= most; ++word)
      choices.push_back({word});
  };
  if (argument.type == Type::value) add(0, max_value);
  if (argument.type == Type::number) add(0, std::max(max_seq - 1, 1U));
  if (argument.type == Type::name) add(1, purses);
  if (argument.type == Type::flag) add(0, 1);
  if (argument.type == Type::choice) add(0, argument.choices.size() - 1);
  if (argument.type != Type::payment) return choices;
  for (const Payment<>& p : payments_of(actor)) {
    const auto words = spec::to_words(p);
    choices.emplace_back(words.begin(), words.end());
  }
  return choices;
}

std::vector<Step<>> Bounds::with_arguments(const spec::Table& table,
                                           const Step<>& step) const {
  std::vector<Step<>> steps{step};
  for (const spec::FieldRow& argument : table[step.op].arguments) {
    const auto choices = choices_for(argument, step.actor);
    if (steps.size() * choices.size() > kMaxStarts) {
      throw Inconclusive(fmt::format(
          "{} has more than {} choices of arguments (try smaller bounds)",
          table[step.op].word, kMaxStarts));
    }
    for (const Step<>& shorter : std::exchange(steps, {})) {
      for (const spec::Words<Native>& words : choices) {
        std::ranges::copy(words,
                          back_inserter(steps.emplace_back(shorter).arguments));
      }
    }
  }
  return steps;
}

std::vector<Step<>> Bounds::unprotected_steps(const spec::Table& table,
                                              Native::Name n) const {
  using spec::Takes;
  std::vector<Step<>> steps;
  const auto each = [&](Takes takes, auto&& make) {
    for (const spec::Operation& row : table.operations) {
      if (row.takes != takes || row.consumes != Kind::none) continue;
      if (row.by == spec::Performer::purse || issuer) make(row.op);
    }
  };
  const auto add = [&](const Step<>& step) {
    std::ranges::copy(with_arguments(table, step), back_inserter(steps));
  };
  // These come first, so that a trace has a plain abort wherever one will do.
  each(Takes::nothing, [&](Op op) { add({op, n}); });
  each(Takes::start, [&](Op op) {
    for (Native::Name other = 1; other <= purses; ++other) {
      for (Native::Value value = 1; value <= max_value; ++value) {
        for (Native::Seq seq = 0; seq < max_seq; ++seq)
          add({op, n, {other, value, seq}});
      }
    }
  });
  each(Takes::amount, [&](Op op) { add({.op = op, .actor = n, .number = 1}); });
  each(Takes::index, [&](Op op) {
    // The last is one past the end of a full log.
    for (Native::Count i = 0; issuer && i <= log_capacity; ++i)
      add({.op = op, .actor = n, .number = i});
  });
  each(Takes::payment, [&](Op op) {
    for (const Payment<>& p : payments_of(n))
      add({.op = op, .actor = n, .payment = p});
  });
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
