// What a variant's file can change beyond the rules. docs/variants.md teaches
// it, and examples/variants/protected-start-to.hpp uses nearly all of it.
//
//   template <class D>
//   struct Variant : Rules<D> {
//     static void describe(Changes<D>& protocol) { ... }
//   };
#pragma once

#include <type_traits>

#include "spec/protocol.hpp"
#include "spec/table_builder.hpp"

namespace mondex {

using spec::First;
using spec::implies;
using spec::Party;
using spec::wide;
using spec::WorldView;

template <class D>
class Changes {
 public:
  explicit Changes(const Rules<D>& rules) : protocol_(rules) {}

  /// Adds a protected message that carries a payment. Its Kind is 9 or more.
  void add_message(Kind kind, const std::string& word, Party sender) {
    table_.add_message(kind, word, sender);
  }

  // Each of these adds an operation, in place of ours if it has the same word.
  // The rule's signature says what a terminal gives it. `First::abort` says
  // that it begins with the protocol's abort, which only `prove` and the
  // contracts need to know.

  /// The operation takes nothing, as abort does.
  template <class V>
  void add_operation(const std::string& word,
                     Reply<D> (V::*rule)(Purse<D>&) const,
                     First first = First::nothing) {
    table_.add_operation(word, spec::Takes::nothing, Kind::none, first);
    added_.emplace_back([self = as<V>(), rule](Purse<D>& purse, const auto&) {
      return (self->*rule)(purse);
    });
  }

  /// The operation takes a start or a number, which a terminal can make up.
  template <class V, class Argument>
  void add_operation(const std::string& word,
                     Reply<D> (V::*rule)(Purse<D>&, Argument) const,
                     First first = First::nothing) {
    using Plain = std::remove_cvref_t<Argument>;
    static_assert(std::is_same_v<Plain, Start<D>> ||
                      std::is_same_v<Plain, typename D::Seq>,
                  "an operation takes a Start, a Seq or, if add_operation is "
                  "given the Kind of its message, a Payment");
    if constexpr (std::is_same_v<Plain, Start<D>>) {
      table_.add_operation(word, spec::Takes::start, Kind::none, first);
      add_rule(rule, &spec::Step<D>::start);
    } else {
      table_.add_operation(word, spec::Takes::amount, Kind::none, first);
      add_rule(rule, &spec::Step<D>::number);
    }
  }

  /// The operation takes the payment of a protected message of this kind.
  template <class V, class Argument>
  void add_operation(const std::string& word, Kind consumes,
                     Reply<D> (V::*rule)(Purse<D>&, Argument) const,
                     First first = First::nothing) {
    table_.add_operation(word, spec::Takes::payment, consumes, first);
    add_rule(rule, &spec::Step<D>::payment);
  }

  void remove_operation(const std::string& word) {
    table_.remove_operation(word);
  }

  /// Names who gets which operation, in order, when nothing goes wrong.
  void honest_payment(spec::HonestWords steps) {
    table_.set_honest_payment(std::move(steps));
  }

  /// Claims that `test(world, payment)` holds of every payment, that
  /// `test(world, a, b)` holds of every two, or that
  /// `test(world, purse)` holds of every authentic purse, in every reachable
  /// world.
  void property(const std::string& name, auto test) {
    table_.add_property(name);
    properties_.add(statement(name, test));
  }

  /// Offers a fact of the same form, which may be true or false, for the
  /// invariant to be built from. `words` is how the invariant prints it.
  void hint(const std::string& words, auto test) {
    hints_.add(statement(words, test));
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
  template <class Test>
  static auto statement(const std::string& name, Test test) {
    using World = const WorldView<D>&;
    using One = const Payment<D>&;
    if constexpr (std::is_invocable_v<Test, World, One>) {
      return spec::Statement<D, Payment>{name, test};
    } else if constexpr (std::is_invocable_v<Test, World, const Purse<D>&>) {
      return spec::Statement<D, Purse>{name, test};
    } else {
      constexpr bool kOfTwo = std::is_invocable_v<Test, World, One, One>;
      static_assert(kOfTwo,
                    "a property or a hint is a static function of a const "
                    "WorldView<D>& and then "
                    "one const Payment<D>&, two of them, or a const Purse<D>&");
      spec::Statement<D, spec::TwoPayments> made{name};
      if constexpr (kOfTwo) {
        made.test = [test](World world, const spec::TwoPayments<D>& two) {
          return test(world, two.first, two.second);
        };
      }
      return made;
    }
  }

  template <class V>
  [[nodiscard]] const V* as() const {
    return static_cast<const V*>(protocol_.rules);
  }

  template <class V, class Argument>
  void add_rule(Reply<D> (V::*rule)(Purse<D>&, Argument) const, auto field) {
    added_.emplace_back([self = as<V>(), rule, field](
                            Purse<D>& purse, const spec::Step<D>& step) {
      return (self->*rule)(purse, step.*field);
    });
  }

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
