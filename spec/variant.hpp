// What a variant's file can change beyond the rules. docs/protocols.md
// teaches it, and the files of examples/protocols use all of it.
//
//   template <class D>
//   struct Variant : Rules<D> {
//     static void describe(Changes<D>& protocol) { ... }
//   };
#pragma once

#include <map>
#include <type_traits>
#include <typeindex>

#include "spec/declared.hpp"
#include "spec/protocol.hpp"
#include "spec/table_builder.hpp"

namespace mondex {

using spec::First;
using spec::implies;
using spec::kRepayment;
using spec::Party;

using spec::wide;
using spec::WorldView;

template <class D>
class Changes {
 public:
  explicit Changes(const Rules<D>& rules) : protocol_(rules) {}

  /// Removes all our operations, messages and statuses. It must come first.
  void from_nothing() { table_.start_from_nothing(); }

  void add_status(Status status, const std::string& word) {
    table_.add_status(status, word);
  }

  /// Its Refusal is 32 or more. `cause` is a clause: "the PIN is wrong".
  void add_refusal(Refusal refusal, const std::string& word,
                   const std::string& cause) {
    table_.add_refusal(refusal, word, cause);
  }

  /// Adds a protected message that carries a payment. Its Kind is 9 or more.
  void add_message(Kind kind, const std::string& word, Party sender) {
    table_.add_message(kind, word, sender);
  }

  /// Adds an operation, in place of ours if it has the same word. The rule
  /// takes a card or, if it is the issuer's, an account. Its other parameters
  /// say what a terminal makes up for it. `First::abort` says that it begins
  /// with the protocol's abort, which only `prove` and the contracts need to
  /// know.
  template <class V, class State, class... Argument>
  void add_operation(const std::string& word,
                     Reply<D> (V::*rule)(State&, Argument...) const,
                     First first = First::nothing) {
    add_rule(word, Kind::none, rule, first);
  }

  /// The operation takes the payment of a protected message of this kind.
  template <class V, class State, class... Argument>
  void add_operation(const std::string& word, Kind consumes,
                     Reply<D> (V::*rule)(State&, Argument...) const,
                     First first = First::nothing) {
    add_rule(word, consumes, rule, first);
  }

  // Anything else gets a plain error.
  void add_operation(const std::string& /*word*/, spec::NotARule /*rule*/,
                     First /*first*/ = {}) {}
  void add_operation(const std::string& /*word*/, Kind /*consumes*/,
                     spec::NotARule /*rule*/, First /*first*/ = {}) {}

  void remove_operation(const std::string& word) {
    table_.remove_operation(word);
  }

  /// Names who gets which operation, in order, when nothing goes wrong.
  void honest_payment(spec::HonestWords steps) {
    table_.set_honest_payment(std::move(steps));
  }

  /// Claims that a test holds in every reachable world. It takes the world, and
  /// then a payment, two payments, a card, an account, or a step between two
  /// states of a card or of an account.
  void property(const std::string& name, auto test) {
    table_.add_property(name);
    properties_.add(statement(name, test));
  }

  /// Offers a fact of the same form, which may be true or false, for the
  /// invariant to be built from. `words` is how the invariant prints it.
  void hint(const std::string& words, auto test) {
    const auto made = statement(words, test);
    static_assert(!std::is_same_v<decltype(made),
                                  const spec::Statement<D, spec::Transition>>,
                  "a hint is about a state, and not about a step");
    hints_.add(made);
  }

  /// Called once the file has made its changes. The result refers to this
  /// object.
  spec::Protocol<D> finish() {
    protocol_.table = table_.finish();
    protocol_.added = added_;
    protocol_.properties = properties_.all();
    protocol_.hints = hints_.all();
    return protocol_;
  }

 private:
  using World = const WorldView<D>&;
  template <template <class> class Subject>
  using About = spec::Statement<D, Subject>;

  template <class Test>
  auto statement(const std::string& name, Test test) {
    using One = const Payment<D>&;
    if constexpr (std::is_invocable_v<Test, World, One>) {
      return About<Payment>{name, test};
    } else if constexpr (std::is_invocable_v<Test, World, const Purse<D>&>) {
      return About<Purse>{name, test};
    } else if constexpr (std::is_invocable_v<Test, World, One, One>) {
      return About<spec::TwoPayments>{
          name, [test](World world, const spec::TwoPayments<D>& two) {
            return test(world, two.first, two.second);
          }};
    } else if constexpr (requires { std::function(test); }) {
      return of_own_state(name, std::function(test));
    } else {
      return of_own_state(name, test);
    }
  }

  template <class Truth, class State>
    requires spec::OnCard<State, D> || spec::AtIssuer<State, D>
  About<Purse> of_own_state(const std::string& name,
                            std::function<Truth(World, const State&)> test) {
    declare<State>();
    return {name, [test](World world, const Purse<D>& purse) {
              return test(world, state_of<State>(world, purse.name));
            }};
  }

  template <class Truth, class State>
  About<spec::Transition> of_own_state(
      const std::string& name,
      std::function<Truth(World, const State&, const StepTaken<D>&,
                          const State&)>
          test) {
    declare<State>();
    return {name, [test](World world, const spec::Transition<D>& taken) {
              return test(world, spec::seen_as<State>(taken.before),
                          StepTaken<D>(taken),
                          spec::seen_as<State>(taken.effect.purse));
            }};
  }

  template <class Test>
  About<Payment> of_own_state(const std::string& /*name*/, Test /*test*/) {
    static_assert(
        !sizeof(Test),
        "a property or a hint is a static function of a const WorldView<D>& "
        "and then, each by const reference: a Payment<D>; two of them; a card "
        "or an account; or a card, a StepTaken<D> and a card");
    return {};
  }

  /// Adds the fields of a card or an account when it is first met.
  template <class State>
  void declare() {
    if constexpr (!std::is_same_v<State, Purse<D>> &&
                  !std::is_same_v<State, Account<D>>) {
      const auto keeper =
          spec::OnCard<State, D> ? spec::Keeper::card : spec::Keeper::issuer;
      const auto [known, is_new] = states_.emplace(keeper, typeid(State));
      if (known->second != typeid(State)) {
        throw std::invalid_argument(
            "a protocol has one struct for its cards and one for its accounts");
      }
      if (!is_new) return;
      const spec::Own<D> first = spec::stored<D>(State{});
      spec::Words<Native> words;
      using spec::constant_in;
      for (const auto& word : first.words) words.push_back(constant_in(word));
      table_.add_fields(keeper, spec::declarations_of<State, D>(), words);
    }
  }

  template <class... Argument>
  static constexpr spec::Takes takes() {
    using T = std::remove_cvref_t<
        std::tuple_element_t<0, std::tuple<Argument..., int>>>;
    if (std::is_same_v<T, Start<D>>) return spec::Takes::start;
    if (std::is_same_v<T, typename D::Seq>) return spec::Takes::amount;
    return std::is_same_v<T, Payment<D>> ? spec::Takes::payment
                                         : spec::Takes::nothing;
  }

  /// The argument for a parameter of a rule. Only the first can be one of ours.
  template <class T, bool kIsFirst>
  static T argument(const spec::Step<D>& step) {
    constexpr spec::Takes kTakes = kIsFirst ? takes<T>() : spec::Takes::nothing;
    if constexpr (kTakes == spec::Takes::start)
      return step.start;
    else if constexpr (kTakes == spec::Takes::amount)
      return step.number;
    else if constexpr (kTakes == spec::Takes::payment)
      return step.payment;
    else
      return spec::loaded<T>(spec::Own<D>{step.arguments});
  }

  template <class V, class State, class... Argument>
  void add_rule(const std::string& word, Kind consumes,
                Reply<D> (V::*rule)(State&, Argument...) const, First first) {
    static_assert(
        spec::OnCard<State, D> || spec::AtIssuer<State, D>,
        "the first parameter of a rule is a Purse<D>&, an Account<D>&, or a "
        "reference to a struct that derives from one");
    constexpr spec::Takes kTakes = takes<Argument...>();
    constexpr std::size_t kOwn =
        sizeof...(Argument) - (kTakes == spec::Takes::nothing ? 0 : 1);
    static_assert(
        kOwn <= 1,
        "an operation takes a Start, a Seq or a Payment, and then one more "
        "argument at most; put several in a struct");
    static_assert(!std::is_const_v<State>,
                  "a rule takes its card by a reference that is not const");
    if (consumes != Kind::none && kTakes != spec::Takes::payment) {
      throw std::invalid_argument(
          "'" + word + "' takes a message, so its rule must take a Payment");
    }
    declare<State>();
    spec::Declarations arguments;
    if constexpr (kOwn == 1) {
      using Last = std::tuple_element_t<sizeof...(Argument) - 1,
                                        std::tuple<Argument...>>;
      arguments = spec::declarations_of<std::remove_cvref_t<Last>, D>();
    }
    table_.add_operation(word, kTakes, consumes, first);
    table_.extend_operation(spec::OnCard<State, D> ? spec::Performer::purse
                                                   : spec::Performer::issuer,
                            arguments);
    added_.emplace_back([self = static_cast<const V*>(protocol_.rules), rule](
                            Purse<D>& purse, const spec::Step<D>& step) {
      return on<State>(purse, [&](State& state) {
        return [&]<std::size_t... I>(std::index_sequence<I...>) {
          return (self->*rule)(state, argument < std::remove_cvref_t<Argument>,
                               I == 0 > (step)...);
        }(std::index_sequence_for<Argument...>{});
      });
    });
  }

  template <class State>
  static Reply<D> on(Purse<D>& purse, auto&& rule) {
    if constexpr (std::is_same_v<State, Purse<D>>) {
      return rule(purse);
    } else {
      auto& whole = static_cast<spec::ModelPurse<D>&>(purse);
      auto state = spec::seen_as<State>(whole);
      const Reply<D> reply = rule(state);
      spec::write_back(state, whole);
      return reply;
    }
  }

  std::map<spec::Keeper, std::type_index> states_;
  spec::Protocol<D> protocol_;
  spec::TableBuilder table_;
  std::vector<spec::AddedRule<D>> added_;
  spec::OwnedStatements<D> properties_;
  spec::OwnedStatements<D> hints_;
};

/// A variant's rules in one domain, with the protocol that they describe.
template <template <class> class Variant, class D>
class Described {
 public:
  /// Any member of this name is called, so that a slip in its signature is a
  /// compile error and not a property that is silently left out.
  static constexpr bool kDescribes = requires {
    &Variant<D>::describe;
  } || requires(Variant<D> rules, Changes<D>& changes) {
    rules.describe(changes);
  };

  /// Throws std::invalid_argument if the changes make no sense.
  Described() : protocol_(describe()) {}

  [[nodiscard]] const spec::Protocol<D>& protocol() const { return protocol_; }

 private:
  spec::Protocol<D> describe() {
    if constexpr (kDescribes) rules_.describe(changes_);
    return changes_.finish();
  }

  Variant<D> rules_;
  Changes<D> changes_{rules_};
  spec::Protocol<D> protocol_;
};

}  // namespace mondex
