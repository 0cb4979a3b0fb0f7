// Puts the watch of watch.hpp around every call into a variant's file. Our own
// purse and the variants that are built in do not pass through here.
#pragma once

#include <fmt/format.h>

#include <map>
#include <vector>

#include "proofs/symbolic/paths.hpp"
#include "spec/protocol.hpp"
#include "tools/variants/watch.hpp"

namespace mondex::variants {

/// An exception ends the command here, since a card cannot pass one on.
auto guarded_call(const std::string& what, const auto& code) {
  const Running running(what);
  try {
    return code();
  } catch (const world::Inconclusive&) {
    throw;  // The prover reports this itself, as an undecided obligation.
  } catch (const std::exception& error) {
    Running::fail(fmt::format("threw: {}", error.what()).c_str());
  } catch (...) {
    Running::fail("threw an exception");
  }
}

template <class D>
class Guarded final : public Rules<D> {
 public:
  using Op = spec::Op;

  /// `suffix` ends the name of each rule, property and hint in a message.
  Guarded(const spec::Protocol<D>& loaded, std::string suffix)
      : loaded_(loaded), suffix_(std::move(suffix)) {
    for (const auto rows :
         {spec::Table{}.operations, loaded.table.operations}) {
      for (const spec::Operation& row : rows) {
        rule_names_[row.op] =
            fmt::format("the rule for {}{}", row.word, suffix_);
      }
    }
    for (std::size_t i = 0; i < loaded.added.size(); ++i) guard_added(i);
    properties_ = guarded(loaded.properties, "the property");
    hints_ = guarded(loaded.hints, "the hint");
  }
  Guarded(const Guarded&) = delete;
  Guarded& operator=(const Guarded&) = delete;

  /// The result refers to this object.
  [[nodiscard]] spec::Protocol<D> protocol() const {
    spec::Protocol<D> watched = loaded_;
    watched.rules = this;
    watched.added = added_;
    watched.properties = properties_.all();
    watched.hints = hints_.all();
    return watched;
  }

  Reply<D> start_from(Purse<D>& purse, const Start<D>& start) const override {
    return pass_on(Op::start_from, &Rules<D>::start_from, purse, start);
  }
  Reply<D> start_to(Purse<D>& purse, const Start<D>& start) const override {
    return pass_on(Op::start_to, &Rules<D>::start_to, purse, start);
  }
  Reply<D> req(Purse<D>& purse, Payment<D> payment) const override {
    return pass_on(Op::req, &Rules<D>::req, purse, payment);
  }
  Reply<D> val(Purse<D>& purse, Payment<D> payment) const override {
    return pass_on(Op::val, &Rules<D>::val, purse, payment);
  }
  Reply<D> ack(Purse<D>& purse, Payment<D> payment) const override {
    return pass_on(Op::ack, &Rules<D>::ack, purse, payment);
  }
  Reply<D> abort(Purse<D>& purse) const override {
    return pass_on(Op::abort, &Rules<D>::abort, purse);
  }
  Reply<D> increase(Purse<D>& purse, typename D::Seq amount) const override {
    return pass_on(Op::increase, &Rules<D>::increase, purse, amount);
  }
  Reply<D> read(Purse<D>& purse, typename D::Count index) const override {
    return pass_on(Op::read, &Rules<D>::read, purse, index);
  }
  Reply<D> clear(Purse<D>& purse, typename D::Name name,
                 const ClearCode<D>& code) const override {
    return pass_on(Op::clear, &Rules<D>::clear, purse, name, code);
  }
  Reply<D> resend(Purse<D>& purse) const override {
    return pass_on(Op::resend, &Rules<D>::resend, purse);
  }

 private:
  spec::OwnedStatements<D> guarded(const spec::Statements<D>& loaded,
                                   const char* noun) const {
    spec::OwnedStatements<D> all;
    loaded.for_each([&]<class Statement>(const Statement& each) {
      const auto what = fmt::format("{} '{}'{}", noun, each.name, suffix_);
      all.add(Statement{each.name,
                        [&each, what](const auto& world, const auto& subject) {
                          return guarded_call(
                              what, [&] { return each.test(world, subject); });
                        }});
    });
    return all;
  }

  void guard_added(std::size_t index) {
    added_.emplace_back([this, index](Purse<D>& purse,
                                      const spec::Step<D>& step) {
      return guarded_call(rule_names_.at(step.op),
                          [&] { return loaded_.added[index](purse, step); });
    });
  }

  Reply<D> pass_on(Op op, auto rule, auto&... arguments) const {
    return guarded_call(rule_names_.at(op),
                        [&] { return (loaded_.rules->*rule)(arguments...); });
  }

  const spec::Protocol<D>& loaded_;
  std::string suffix_;
  std::map<Op, std::string> rule_names_;
  std::vector<spec::AddedRule<D>> added_;
  spec::OwnedStatements<D> properties_;
  spec::OwnedStatements<D> hints_;
};

}  // namespace mondex::variants
