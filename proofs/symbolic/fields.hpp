// Walks the protocol's records field by field, in either domain.
//
// Each list is a structured binding, so a field that is added to a record and
// not to its list stops the build instead of escaping the proof.
#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "proofs/symbolic/domain.hpp"
#include "spec/statement.hpp"

namespace mondex::proofs {

template <class T, template <class> class Record>
concept Is = std::same_as<std::remove_const_t<T>, Record<Native>> ||
             std::same_as<std::remove_const_t<T>, Record<Symbolic>>;

/// The fields, and their names for SMT-LIB symbols.
template <class... T>
struct Fields {
  std::tuple<T&...> values;
  std::array<std::string_view, sizeof...(T)> names;
};

template <class... T>
Fields<T...> named(std::array<std::string_view, sizeof...(T)> names,
                   T&... values) {
  return {{values...}, names};
}

auto fields(Is<Payment> auto& record) {
  auto& [a, b, c, d, e] = record;
  return named({"payer", "payee", "value", "payer_seq", "payee_seq"}, a, b, c,
               d, e);
}

auto fields(Is<Log> auto& record) {
  auto& [records, size] = record;
  auto& [a, b, c, d, e, f, g, h] = records.items;
  return named({"size", "0", "1", "2", "3", "4", "5", "6", "7"}, size, a, b, c,
               d, e, f, g, h);
}

auto fields(Is<Limits> auto& record) {
  auto& [a, b, c] = record;
  return named({"max_balance", "max_seq", "log_capacity"}, a, b, c);
}

auto fields(Is<Purse> auto& record) {
  auto& [a, b, c, d, e, f, g] = record;
  return named(
      {"name", "balance", "next_seq", "status", "payment", "log", "limits"}, a,
      b, c, d, e, f, g);
}

auto fields(Is<Start> auto& record) {
  auto& [a, b, c] = record;
  return named({"other", "value", "seq"}, a, b, c);
}

auto fields(Is<Message> auto& record) {
  auto& [a, b, c] = record;
  return named({"kind", "name", "payment"}, a, b, c);
}

auto fields(Is<spec::Clear> auto& record) {
  auto& [a, b] = record;
  return named({"name", "code"}, a, b);
}

auto fields(Is<spec::TwoPayments> auto& record) {
  auto& [a, b] = record;
  return named({"first", "second"}, a, b);
}

auto fields(Is<spec::BarePurse> auto& record) {
  auto& [a, b, c] = record;
  return named({"balance", "status", "payment"}, a, b, c);
}

/// All but the operation, which is never symbolic.
auto fields(Is<spec::Step> auto& record) {
  auto& [op, a, b, c, d, e, f] = record;
  return named({"actor", "start", "payment", "number", "clear", "lost"}, a, b,
               c, d, e, f);
}

auto fields(Is<spec::Effect> auto& record) {
  auto& [a, b, c, d, e, f, g, h] = record;
  return named({"barrier", "refusal", "purse", "sent", "authorised", "archived",
                "hidden", "hidden_clear"},
               a, b, c, d, e, f, g, h);
}

/// Calls `visit` on the corresponding scalars of records of one shape.
void zip(auto&& visit, auto& first, auto&... more) {
  if constexpr (requires { fields(first); }) {
    const auto list = fields(first);
    const auto at = [&]<std::size_t I>() {
      zip(visit, std::get<I>(list.values), std::get<I>(fields(more).values)...);
    };
    [&]<std::size_t... I>(std::index_sequence<I...>) {
      (at.template operator()<I>(), ...);
    }(std::make_index_sequence<std::tuple_size_v<decltype(list.values)>>{});
  } else {
    visit(first, more...);
  }
}

template <class T>
T choose(Bool test, const T& then, T otherwise) {
  zip(
      [&](auto& to, const auto& from) {
        to.term = term::if_then_else(test.term, from.term, to.term);
      },
      otherwise, then);
  return otherwise;
}

template <class Test>
Bool any_record(const Log<Symbolic>& log, Test test) {
  std::array<Term, kLogSlots> cases{};
  for (std::uint32_t i = 0; i < kLogSlots; ++i) {
    const Symbolic::Count index = i;
    const Bool holds = test(index, log.records.items[i]);
    cases[i] = all(index < log.size, holds).term;
  }
  return Bool(term::disjunction(cases));
}

std::vector<Term> terms_of(const auto&... records) {
  std::vector<Term> terms;
  (zip([&](const auto& scalar) { terms.push_back(scalar.term); }, records),
   ...);
  return terms;
}

}  // namespace mondex::proofs
