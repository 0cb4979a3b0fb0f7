// What a purse holds, one row for each field, and the values that go with the
// rows. Printing, scenarios, renaming and the search for an invariant follow
// these rows, so they serve a protocol's own fields as they serve ours.
#pragma once

#include <algorithm>
#include <span>
#include <tuple>
#include <vector>

#include "spec/messages.hpp"

namespace mondex {

/// A set of payments, of any size. The prover has a version on symbols.
template <class D = Native>
class PaymentSet {
 public:
  [[nodiscard]] bool contains(Payment<D> p) const {
    return std::ranges::binary_search(items_, key(p), {}, key);
  }
  void add(Payment<D> p) {
    if (contains(p)) return;
    items_.insert(std::ranges::lower_bound(items_, key(p), {}, key), p);
  }
  void remove(Payment<D> p) { std::erase(items_, p); }

  /// A rule cannot call this, since a set on symbols has no list.
  [[nodiscard]] const std::vector<Payment<D>>& items() const { return items_; }
  bool operator==(const PaymentSet&) const = default;

 private:
  static auto key(const Payment<D>& p) {
    return std::tuple(p.payer, p.payee, p.payer_seq, p.payee_seq, p.value);
  }

  std::vector<Payment<D>> items_;
};

}  // namespace mondex

namespace mondex::spec {

enum class Type : std::uint8_t {
  value,
  number,
  name,
  flag,
  choice,  ///< an enumeration
  payment,
  set,
};

/// The largest word that a field of this type can have.
constexpr std::uint64_t most_of(Type type) {
  if (type == Type::flag) return 1;
  if (type == Type::choice) return UINT8_MAX;
  return type == Type::number ? UINT32_MAX : UINT64_MAX;
}

enum class Keeper : std::uint8_t {
  purse,   ///< It is a member of Purse, which has at most one of each type.
  card,    ///< The protocol has added it to the card.
  issuer,  ///< The issuer keeps it for each card.
  step,    ///< It is an argument of an operation.
};

struct FieldRow {
  std::string_view word;
  Type type{};
  Keeper keeper{};
  /// Where it begins among its keeper's words or, if it is one, among the sets.
  std::size_t place = 0;
  /// The words for an enumeration's values, by number. Some may be empty.
  std::span<const std::string_view> choices{};

  [[nodiscard]] bool is_word() const { return type < Type::payment; }
  [[nodiscard]] bool is_ours() const { return keeper == Keeper::purse; }
};

inline constexpr auto kStatusWords =
    std::to_array<std::string_view>({"eaFrom", "eaTo", "epr", "epv", "epa"});

inline constexpr std::array kFields = std::to_array<FieldRow>({
    {"balance", Type::value},
    {"status", Type::choice, Keeper::purse, 0, kStatusWords},
    {"payment", Type::payment},
    {"next-seq", Type::number},
    {"log", Type::set},
});

/// A payment takes five words.
inline constexpr std::array kPaymentFields = std::to_array<FieldRow>({
    {"payer", Type::name, Keeper::step, 0},
    {"payee", Type::name, Keeper::step, 1},
    {"value", Type::value, Keeper::step, 2},
    {"payer-seq", Type::number, Keeper::step, 3},
    {"payee-seq", Type::number, Keeper::step, 4},
});

/// Calls `visit(type, place)` for each word that the field takes.
void for_each_word(const FieldRow& field, auto&& visit) {
  if (field.is_word()) visit(field.type, field.place);
  if (field.type != Type::payment) return;
  for (const FieldRow& part : kPaymentFields) {
    visit(part.type, field.place + part.place);
  }
}

// Every field but a set is kept in 64-bit words. The prover overloads these.

constexpr std::uint64_t to_word(auto scalar)
  requires std::is_scalar_v<decltype(scalar)>
{
  return static_cast<std::uint64_t>(scalar);
}

template <class T>
constexpr void from_word(Wide word, T& scalar) {
  scalar = static_cast<T>(word);
}

constexpr std::uint64_t constant_in(std::uint64_t word) { return word; }

template <class D>
using Words = std::vector<typename D::Value>;

/// A stranger has no words, and each of them reads as 0.
template <class Word>
Word word_at(const std::vector<Word>& words, std::size_t place) {
  return place < words.size() ? words[place] : Word{};
}

template <class D>
std::array<typename D::Value, 5> to_words(const Payment<D>& p) {
  return {to_word(p.payer), to_word(p.payee), to_word(p.value),
          to_word(p.payer_seq), to_word(p.payee_seq)};
}

template <class D>
Payment<D> payment_at(const Words<D>& words, std::size_t place) {
  Payment<D> p;
  auto& [payer, payee, value, payer_seq, payee_seq] = p;
  const auto read = [&](auto&... part) {
    (from_word(word_at(words, place++), part), ...);
  };
  read(payer, payee, value, payer_seq, payee_seq);
  return p;
}

/// The fields of one keeper.
template <class D = Native>
struct Own {
  Words<D> words;
  std::vector<PaymentSet<D>> sets;

  [[nodiscard]] const PaymentSet<D>* set_at(std::size_t place) const {
    return place < sets.size() ? &sets[place] : nullptr;
  }
};

/// A purse as the models hold it: with the fields that its protocol has added,
/// and with those that the issuer keeps for it.
template <class D = Native>
struct ModelPurse : Purse<D> {
  Own<D> card;
  Own<D> account;

  ModelPurse() = default;
  ModelPurse(const Purse<D>& plain) : Purse<D>(plain) {}

  [[nodiscard]] const Own<D>& own(Keeper keeper) const {
    return keeper == Keeper::card ? card : account;
  }
  Own<D>& own(Keeper keeper) { return keeper == Keeper::card ? card : account; }

  [[nodiscard]] typename D::Value word_in(const FieldRow& field) const {
    if (!field.is_ours()) return word_at(own(field.keeper).words, field.place);
    if (field.type == Type::value) return this->balance;
    return field.type == Type::number ? to_word(this->next_seq)
                                      : to_word(this->status);
  }

  [[nodiscard]] Payment<D> payment_in(const FieldRow& field) const {
    if (field.is_ours()) return this->payment;
    return payment_at<D>(own(field.keeper).words, field.place);
  }

  /// Is p the payment in this field, or a member of this set?
  [[nodiscard]] Bool<D> has(const FieldRow& field, const Payment<D>& p) const {
    if (field.type == Type::payment) return payment_in(field) == p;
    if (field.is_ours()) return contains(this->log, p);
    const PaymentSet<D>* set = own(field.keeper).set_at(field.place);
    return set == nullptr ? Bool<D>(false) : set->contains(p);
  }
};

/// The payments in a set, or the one in a payment's field unless it is blank.
inline std::vector<Payment<>> payments_in(const ModelPurse<>& purse,
                                          const FieldRow& field) {
  if (field.is_word()) return {};
  if (field.type == Type::payment) {
    const Payment<> p = purse.payment_in(field);
    return p == Payment<>{} ? std::vector<Payment<>>{} : std::vector{p};
  }
  if (field.is_ours()) {
    return {records(purse.log).begin(), records(purse.log).end()};
  }
  const PaymentSet<>* set = purse.own(field.keeper).set_at(field.place);
  return set == nullptr ? std::vector<Payment<>>{} : set->items();
}

inline bool same(const Own<>& a, const Own<>& b) {
  return a.words == b.words && a.sets == b.sets;
}

/// Unlike `same`, this compares a protocol's own fields, and the slots beyond
/// the end of the log, which a variant can write and read too.
inline bool identical(const ModelPurse<>& a, const ModelPurse<>& b) {
  return same<Native>(a, b) && a.log.records.items == b.log.records.items &&
         same(a.card, b.card) && same(a.account, b.account);
}

}  // namespace mondex::spec
