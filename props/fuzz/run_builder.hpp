// A random run as it is being played, and the choices from which the attacker's
// tactics make its steps.
#pragma once

#include "props/fuzz/dice.hpp"
#include "spec/protocol.hpp"
#include "world/machine/world.hpp"
#include "world/scenario/rare_numbers.hpp"
#include "world/scenario/scenario.hpp"

namespace mondex::props {

class RunBuilder {
 public:
  RunBuilder(const spec::Protocol<>& protocol, const rc::Random& random,
             std::uint32_t purses,
             const std::vector<world::RareNumbers>& rare_numbers);

 protected:
  using Name = Native::Name;
  using Seq = Native::Seq;
  using Value = Native::Value;

  /// It favours the first few, so that even a crowd has purses that meet often.
  const spec::ModelPurse<>& any_purse();
  Name any_name();
  Payment<> new_payment();
  /// A name, a value or a number for an argument of the purse n.
  std::uint64_t any_word(spec::Type type, Name n);
  /// They are mostly those that an honest terminal would give.
  spec::Words<Native> any_arguments(const spec::Operation& row, Name n);

  void deliver(const spec::Clear<>& clear, Name to);
  void deliver(const Message<>& message, Name to);
  /// Returns what the actor sent.
  Message<> play(spec::Step<> step);

  const spec::Protocol<>& protocol_;
  const spec::Table& table_;
  Dice dice_;
  world::RareNumbers rare_;
  world::Scenario run_;
  world::World world_;
  std::vector<Name> names_;
  std::vector<Name> stolen_;
  Name stranger_ = 0;
  Payment<> subject_;  ///< The arguments of the next step are about it.
  std::vector<Message<>> heard_;
  std::vector<spec::Clear<>> clears_;

 private:
  Value any_value(const Purse<>& payer, const Purse<>& payee);
  Seq counter_of(const spec::ModelPurse<>& purse);
  /// What the purse has in one of its fields of this type, or 0.
  std::uint64_t some_field(spec::Type type, const spec::ModelPurse<>& purse);
};

}  // namespace mondex::props
