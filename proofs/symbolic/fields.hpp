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

namespace mondex {

/// A set on symbols is a formula that says whether a placeholder is a member.
template <>
class PaymentSet<proofs::Symbolic> {
  using Member = Payment<proofs::Symbolic>;

 public:
  proofs::Term term = proofs::term::truth(false);

  [[nodiscard]] proofs::Bool contains(const Member& p) const {
    return proofs::noted(
        proofs::term::substituted(term, parts(placeholder()), parts(p)));
  }
  void add(const Member& p) {
    term = proofs::term::disjunction(std::array{is(p), term});
  }
  void remove(const Member& p) {
    term = proofs::term::conjunction(
        std::array{proofs::term::negation(is(p)), term});
  }

  static Member placeholder() {
    const auto part = [](const char* name) {
      return proofs::term::symbol(name, proofs::term::Sort::integer);
    };
    using S = proofs::Symbolic;
    return {S::Name(part("member.payer")), S::Name(part("member.payee")),
            S::Value(part("member.value")), S::Seq(part("member.payer_seq")),
            S::Seq(part("member.payee_seq"))};
  }

 private:
  static std::array<proofs::Term, 5> parts(const Member& p) {
    const auto& [a, b, c, d, e] = p;
    return {a.term, b.term, c.term, d.term, e.term};
  }
  /// It joins terms without `==`, which would note them as the rule's own.
  static proofs::Term is(const Member& p) {
    std::array<proofs::Term, 5> equal = parts(placeholder());
    std::ranges::transform(equal, parts(p), equal.begin(), proofs::term::equal);
    return proofs::term::conjunction(equal);
  }
};

}  // namespace mondex

namespace mondex::proofs {

// A field is stored in a word and loaded again with the same type, so neither
// conversion can wrap.

template <class T>
Symbolic::Value to_word(const T& scalar)
  requires requires { scalar.term; }
{
  if constexpr (std::same_as<T, Bool>) {
    return Symbolic::Value(
        term::if_then_else(scalar.term, term::number(1), term::number(0)));
  } else {
    return Symbolic::Value(scalar.term);
  }
}

template <class W, class T>
void from_word(const W& word, T& scalar)
  requires requires { word.term; }
{
  if constexpr (std::same_as<T, Bool>) {
    scalar = Bool(term::negation(term::equal(word.term, term::number(0))));
  } else {
    scalar.term = word.term;
  }
}

/// A field's first value is made of constants.
inline std::uint64_t constant_in(Symbolic::Value word) {
  if (term::operator_of(word.term) == term::Operator::number) {
    return static_cast<std::uint64_t>(term::value_of(word.term));
  }
  throw std::invalid_argument(
      "the first value of a field must be a plain constant");
}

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

template <class D>
Purse<D>* as_plain(Purse<D>* purse) {
  return purse;
}
template <class D>
const Purse<D>* as_plain(const Purse<D>* purse) {
  return purse;
}

auto fields(Is<spec::Own> auto& record) {
  auto& [a, b] = record;
  return named({"words", "sets"}, a, b);
}

auto fields(Is<spec::ModelPurse> auto& record) {
  auto& [a, b, c, d, e, f, g] = *as_plain(&record);
  return named({"name", "balance", "next_seq", "status", "payment", "log",
                "limits", "card", "account"},
               a, b, c, d, e, f, g, record.card, record.account);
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
  auto& [op, a, b, c, d, e, f, g] = record;
  return named(
      {"actor", "start", "payment", "number", "clear", "lost", "arguments"}, a,
      b, c, d, e, f, g);
}

auto fields(Is<spec::Effect> auto& record) {
  auto& [a, b, c, d, e, f, g, h] = record;
  return named({"barrier", "refusal", "purse", "sent", "authorised", "archived",
                "hidden", "hidden_clear"},
               a, b, c, d, e, f, g, h);
}

template <class T>
concept List = requires(T list) { list.capacity(); };

/// Calls `visit` on the corresponding scalars of records of one shape. A list
/// that is shorter than another is taken to go on with blanks. Sets are visited
/// only on symbols, where each is one term.
template <class First>
void zip(auto&& visit, First& first, auto&... more) {
  if constexpr (Is<First, PaymentSet>) {
    if constexpr (requires { first.term, (more.term, ...); })
      visit(first, more...);
  } else if constexpr (List<First>) {
    if constexpr (!std::is_const_v<First>)
      first.resize(std::max({first.size(), more.size()...}));
    for (std::size_t i = 0; i < first.size(); ++i) {
      [&](const auto&... items) {
        zip(visit, first[i], items...);
      }(spec::word_at(more, i)...);
    }
  } else if constexpr (requires { fields(first); }) {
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
