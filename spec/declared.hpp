// Carries the structs that a protocol declares to and from the words and sets
// that the engines hold. A struct names each of its members once:
//
//   void fields(auto& add) { add("spent", spent); add.name("owner", owner); }
#pragma once

#include "spec/statement.hpp"
#include "spec/table_builder.hpp"

namespace mondex {

/// What the issuer keeps for one card. A protocol derives from it to add
/// fields.
template <class D>
struct Account {
  typename D::Name name{};
};

namespace spec {

template <class T, class D>
concept OnCard = std::is_base_of_v<Purse<D>, T>;
template <class T, class D>
concept AtIssuer = std::is_base_of_v<Account<D>, T>;

/// The prover takes the word of an enumeration to be from 0 to 255.
template <class T>
concept ByteEnum = std::is_enum_v<T> &&
                   std::is_same_v<std::underlying_type_t<T>, std::uint8_t>;

/// The `add` that a struct's `fields` gets. It calls `visit(declaration,
/// member)`.
template <class D, class Visit>
struct FieldWalk {
  Visit visit;

  template <class T>
  void operator()(const std::string& word, T& member) {
    visit(Declaration{word, type_of<T>()}, member);
  }
  template <class T>
  void operator()(const std::string& word, T& member,
                  const std::vector<std::string>& choices) {
    static_assert(type_of<T>() == Type::choice,
                  "only a D::Enum has a word for each of its values");
    visit(Declaration{word, Type::choice, choices}, member);
  }
  /// A Name and a Value are one type to C++, so a name has to be pointed out.
  void name(const std::string& word, Name<D>& member) {
    visit(Declaration{word, Type::name}, member);
  }

  template <class T>
  static constexpr Type type_of() {
    using std::is_same_v;
    if constexpr (is_same_v<T, typename D::Value>)
      return Type::value;
    else if constexpr (is_same_v<T, typename D::Seq>)
      return Type::number;
    else if constexpr (is_same_v<T, Bool<D>>)
      return Type::flag;
    else if constexpr (is_same_v<T, Payment<D>>)
      return Type::payment;
    else if constexpr (is_same_v<T, PaymentSet<D>>)
      return Type::set;
    else {
      static_assert(
          std::is_same_v<D, Native> ? ByteEnum<T> : std::is_class_v<T>,
          "a field is a D::Value, D::Seq, D::Name, D::Bool, Payment<D>, "
          "PaymentSet<D>, or the D::Enum of an enum class : std::uint8_t");
      return Type::choice;
    }
  }
};

/// A plain Value or Seq is an argument with one field.
template <class D, class T, class Visit>
void for_each_field(T& declared, Visit visit) {
  FieldWalk<D, Visit> add{visit};
  if constexpr (requires { declared.fields(add); }) {
    declared.fields(add);
  } else if constexpr (std::is_same_v<T, typename D::Value>) {
    add("amount", declared);
  } else if constexpr (std::is_same_v<T, typename D::Seq>) {
    add("number", declared);
  } else {
    static_assert(
        std::is_same_v<T, Purse<D>> || std::is_same_v<T, Account<D>>,
        "an operation takes a Start, a Seq or a Payment, and then a Value, "
        "a Seq or a struct; and a struct of yours needs a member function "
        "`void fields(auto& add)` that adds each member");
  }
}

template <class D, class T>
Own<D> stored(T declared) {
  Own<D> own;
  for_each_field<D>(declared,
                    [&]<class M>(const Declaration&, const M& member) {
                      if constexpr (std::is_same_v<M, PaymentSet<D>>) {
                        own.sets.push_back(member);
                      } else if constexpr (std::is_same_v<M, Payment<D>>) {
                        for (const auto& word : to_words(member))
                          own.words.push_back(word);
                      } else {
                        own.words.push_back(to_word(member));
                      }
                    });
  return own;
}

template <class T, class D>
T loaded(const Own<D>& own) {
  T declared{};
  std::size_t words = 0;
  std::size_t sets = 0;
  for_each_field<D>(declared, [&]<class M>(const Declaration&, M& member) {
    if constexpr (std::is_same_v<M, PaymentSet<D>>) {
      if (const PaymentSet<D>* set = own.set_at(sets++)) member = *set;
    } else if constexpr (std::is_same_v<M, Payment<D>>) {
      member = payment_at<D>(own.words, words);
      words += kPaymentFields.size();
    } else {
      from_word(word_at(own.words, words++), member);
    }
  });
  return declared;
}

/// The purse as a protocol's own card, or as its own account.
template <class T, class D>
T seen_as(const ModelPurse<D>& purse) {
  static_assert(
      OnCard<T, D> || AtIssuer<T, D>,
      "a card must derive from Purse<D>, and an account from Account<D>");
  T state = loaded<T>(OnCard<T, D> ? purse.card : purse.account);
  if constexpr (OnCard<T, D>) static_cast<Purse<D>&>(state) = purse;
  if constexpr (AtIssuer<T, D>) state.name = purse.name;
  return state;
}

/// A rule that takes a plain Purse or Account leaves the added fields alone.
template <class T, class D>
void write_back(const T& state, ModelPurse<D>& purse) {
  if constexpr (OnCard<T, D>) static_cast<Purse<D>&>(purse) = state;
  if constexpr (!std::is_same_v<T, Purse<D>> &&
                !std::is_same_v<T, Account<D>>) {
    (OnCard<T, D> ? purse.card : purse.account) = stored<D>(state);
  }
}

struct NotARule {
  template <class T>
  NotARule(T /*given*/) {
    static_assert(!sizeof(T),
                  "a rule is a const member function of Variant that returns a "
                  "Reply<D>, and "
                  "takes its card or its account by reference");
  }
};

struct AnyMember {
  template <class T>
  operator T() const;
};

/// Counts the members and the bases of a struct.
template <class T, class... Members>
constexpr std::size_t parts_of() {
  if constexpr (requires { T{Members{}..., AnyMember{}}; }) {
    return parts_of<T, Members..., AnyMember>();
  } else {
    return sizeof...(Members);
  }
}

/// A member that `fields` leaves out would be forgotten after each step.
template <class T, class D>
Declarations declarations_of() {
  T declared{};
  Declarations all;
  std::vector<const void*> members;
  for_each_field<D>(declared, [&](const Declaration& each, const auto& member) {
    all.push_back(each);
    if (std::ranges::count(members, &member) == 0) members.push_back(&member);
  });
  if constexpr (std::is_same_v<D, Native> && std::is_class_v<T>) {
    static_assert(
        std::is_aggregate_v<T>,
        "a struct with fields has no constructor and no private member");
    const std::size_t bases = OnCard<T, D> || AtIssuer<T, D> ? 1 : 0;
    if (members.size() != all.size() || all.size() + bases != parts_of<T>()) {
      throw std::invalid_argument(
          "`fields` must add each member of its struct once" +
          (all.empty()
               ? ""
               : ", and the one that adds '" + all[0].word + "' does not"));
    }
  }
  return all;
}

}  // namespace spec

/// The protocol's own card named n, or its account. A stranger's is blank.
template <class T, class D>
T state_of(const spec::WorldView<D>& world, const spec::Name<D>& n) {
  return spec::seen_as<T>(world.model_purse(n));
}

/// A step, as a property reads it. What its operation does not take is blank.
template <class D>
class StepTaken {
 public:
  explicit StepTaken(const spec::Transition<D>& transition)
      : start(transition.step.start),
        payment(transition.step.payment),
        number(transition.step.number),
        accepted(transition.effect.accepted()),
        sent(transition.effect.sent),
        whole_(transition) {}

  Start<D> start;
  Payment<D> payment;
  typename D::Seq number;
  spec::Bool<D> accepted;
  Message<D> sent;

  /// Is it a step of the operation that has this word?
  [[nodiscard]] bool is(const std::string& word) const {
    const auto rows = whole_.table->operations;
    const auto row = std::ranges::find(rows, word, &spec::Operation::word);
    if (row != rows.end()) return row->op == whole_.step.op;
    throw std::invalid_argument("no operation is called '" + word + "'");
  }

  /// The words of its own arguments, if they are these, and otherwise none.
  [[nodiscard]] spec::Words<D> words(const spec::Declarations& wanted) const {
    const auto alike = [](const spec::FieldRow& a, const spec::Declaration& b) {
      return a.word == b.word && a.type == b.type;
    };
    const spec::Step<D>& step = whole_.step;
    return std::ranges::equal((*whole_.table)[step.op].arguments, wanted, alike)
               ? step.arguments
               : spec::Words<D>{};
  }

 private:
  const spec::Transition<D>& whole_;
};

/// The step's own arguments, as the type that its rule takes.
template <class T, class D>
T arguments_of(const StepTaken<D>& step) {
  return spec::loaded<T>(
      spec::Own<D>{step.words(spec::declarations_of<T, D>())});
}

}  // namespace mondex
