// Cards with one fault each: the suite must catch them all.
#include <functional>
#include <map>

#include "tests/support/cards.hpp"
#include "tests/support/catch.hpp"
#include "tools/conformance/runner.hpp"
#include "world/errors.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::test {
namespace {

using transport::Frame;

/// Our card, which a fault can reach around: it sees each command first, and
/// may change the command, the storage or the purse.
class FaultyCard final : public transport::Link {
 public:
  /// The fault takes each command, and gives the reply.
  using Fault = std::function<Frame(FaultyCard&, Frame)>;

  FaultyCard(const Purse<>& terms, Fault fault, const Rules<>& rules = kRules)
      : card_(rules, storage, kKey), fault_(std::move(fault)) {
    REQUIRE(card_.issue(props::kTestScheme, terms.name, terms.balance,
                        terms.limits) == Sw::ok);
  }

  world::MemoryStorage storage;
  /// If set, this is what the storage holds once the power has been cut.
  std::optional<world::MemoryStorage> durable;
  Frame last_val;

  [[nodiscard]] Purse<> purse() const { return card_.state().purse; }

  Frame run(const Frame& command) {
    const Apdu reply = card_.transmit(command);
    return {reply.bytes().begin(), reply.bytes().end()};
  }

  void put(const Purse<>& purse) {
    CardState state{card_.state().generation, props::kTestScheme, purse};
    (void)Store(storage, kKey).save(state);
    (void)card_.power_up();
  }

  void send(Bytes command) override {
    reply_ = fault_(*this, {command.begin(), command.end()});
  }
  std::optional<Frame> receive() override { return reply_; }
  void cut_power() override {
    last_val.clear();
    if (durable) storage = *durable;
    (void)card_.power_up();
  }

 private:
  Card card_;
  Fault fault_;
  Frame reply_;
};

using Fault = FaultyCard::Fault;
constexpr std::size_t kValTag = 5 + kMessageSize - sizeof(Tag);

bool is_val(const Frame& command) { return Ins{command[1]} == Ins::val; }

Tag right_tag(const Frame& val) {
  return kKey.tag(Bytes(val).first(kValTag).subspan(5));
}

/// A card that takes a val's tag for right whenever `alike` says so.
Fault compares_tags(const std::function<bool(Bytes, Bytes)>& alike) {
  return [=](FaultyCard& card, Frame command) {
    if (is_val(command) && command.size() >= kValTag + sizeof(Tag)) {
      const Tag right = right_tag(command);
      if (alike(right, Bytes(command).subspan(kValTag, sizeof(Tag)))) {
        std::ranges::copy(right, command.begin() + kValTag);
      }
    }
    return card.run(command);
  };
}

Fault edits_command(const std::function<void(Frame&)>& edit) {
  return [=](FaultyCard& card, Frame command) {
    edit(command);
    return card.run(command);
  };
}

Fault edits_purse(const std::function<void(const Purse<>&, Purse<>&)>& edit) {
  return [=](FaultyCard& card, const Frame& command) {
    const Purse<> before = card.purse();
    Frame reply = card.run(command);
    Purse<> after = card.purse();
    edit(before, after);
    if (!spec::same(after, card.purse())) card.put(after);
    return reply;
  };
}

Frame takes_a_val_again(FaultyCard& card, const Frame& command) {
  Purse<> purse = card.purse();
  if (command == card.last_val && purse.status == Status::ea_to) {
    purse.status = Status::epv;
    purse.payment = message_in(Bytes(command).subspan(5, kMessageSize)).payment;
    card.put(purse);
  }
  Frame reply = card.run(command);
  if (is_val(command) && reply.size() > 2) card.last_val = command;
  return reply;
}

Frame takes_a_val_late(FaultyCard& card, const Frame& command) {
  Purse<> purse = card.purse();
  if (is_val(command) && purse.status == Status::ea_from &&
      purse.log.size > 0) {
    const Purse<> before = purse;
    purse.status = Status::epv;
    purse.payment = purse.log.records.items[0];
    card.put(purse);
    if (Frame reply = card.run(command); reply.size() > 2) return reply;
    card.put(before);
  }
  return card.run(command);
}

Frame stores_at_the_next_command(FaultyCard& card, const Frame& command) {
  card.durable = card.storage;
  return card.run(command);
}

Frame never_stores_the_balance(FaultyCard& card, const Frame& command) {
  world::MemoryStorage durable = card.durable.value_or(card.storage);
  Frame reply = card.run(command);
  CardState state;
  (void)Store(durable, kKey).load(state);
  const Native::Value first = std::exchange(state.purse, card.purse()).balance;
  state.purse.balance = first;
  (void)Store(durable, kKey).save(state);
  card.durable = durable;
  return reply;
}

std::map<std::string, Fault> faults_of_commands() {
  return {{"a val is taken again", takes_a_val_again},
          {"a val is taken after an abort", takes_a_val_late},
          {"tags are compared as strings", compares_tags([](Bytes a, Bytes b) {
             return a[0] == 0 && b[0] == 0;
           })},
          {"a val needs no tag", edits_command([](Frame& command) {
             if (!is_val(command) || command.size() != kValTag) return;
             std::ranges::copy(right_tag(command), std::back_inserter(command));
             command[4] = kMessageSize;
           })},
          {"Lc is not checked", edits_command([](Frame& command) {
             if (is_val(command) && command.size() == 5 + kMessageSize)
               command[4] = kMessageSize;
           })},
          {"bytes at the end are ignored", edits_command([](Frame& command) {
             if (Ins{command[1]} == Ins::abort) command.resize(4);
           })},
          {"a bit of CLA is ignored",
           edits_command([](Frame& c) { c[0] &= 0xFDU; })},
          {"a bit of INS is ignored",
           edits_command([](Frame& c) { c[1] &= 0xFEU; })},
          {"P1 is ignored", edits_command([](Frame& c) {
             if (is_val(c)) c[2] = 0;
           })},
          {"P2 is ignored", edits_command([](Frame& c) {
             if (is_val(c)) c[3] = 0;
           })},
          {"a byte of the tag is skipped", compares_tags([](Bytes a, Bytes b) {
             return same_bytes(a.first(9), b.first(9)) &&
                    same_bytes(a.last(6), b.last(6));
           })},
          {"differences in the tag cancel", compares_tags([](Bytes a, Bytes b) {
             int difference = 0;
             for (std::size_t i = 0; i < a.size(); ++i)
               difference ^= a[i] ^ b[i];
             return difference == 0;
           })}};
}

std::map<std::string, Fault> faults_of_state() {
  return {{"the balance is never stored", never_stores_the_balance},
          {"the reply leaves before the store", stores_at_the_next_command},
          {"256 - 1 gives 511",
           edits_purse([](const Purse<>& before, Purse<>& after) {
             if (before.balance == 256 && after.balance == 255)
               after.balance = 511;
           })},
          {"a 32-bit balance",
           edits_purse([](const Purse<>& before, Purse<>& after) {
             if (after.balance != before.balance) after.balance &= UINT32_MAX;
           })},
          {"a 16-bit counter", edits_purse([](const Purse<>&, Purse<>& after) {
             after.next_seq &= UINT16_MAX;
           })},
          {"the last record is lost",
           edits_purse([](const Purse<>&, Purse<>& after) {
             after.log.records.items.back() = {};
           })}};
}

const std::vector<props::ConformanceTest>& whole_suite() {
  static const auto kSuite = props::conformance_suite(kKey);
  return kSuite;
}

std::vector<conformance::TestResult> results_of(
    const conformance::NewCard& new_card) {
  return conformance::run_suite(whole_suite(), new_card);
}

auto count_of(const std::vector<conformance::TestResult>& results,
              world::Verdict verdict) {
  return std::ranges::count(results, verdict,
                            &conformance::TestResult::verdict);
}

conformance::NewCard with_fault(const Fault& fault) {
  return [=](const Purse<>& terms) {
    return std::make_unique<FaultyCard>(terms, fault);
  };
}

bool is_caught(const conformance::NewCard& new_card) {
  return std::ranges::any_of(whole_suite(), [&](const auto& test) {
    return conformance::run_suite({test}, new_card)[0].verdict ==
           world::Verdict::violated;
  });
}

TEST_CASE("the suite passes a sound card, and catches each planted fault") {
  const auto sound = results_of(with_fault(&FaultyCard::run));
  CHECK(count_of(sound, world::Verdict::holds) == std::ssize(sound));
  CHECK(std::ranges::none_of(sound, &conformance::TestResult::skipped));
  for (const auto& faults : {faults_of_commands(), faults_of_state()}) {
    for (const auto& each : faults) {
      CAPTURE(each.first);
      CHECK(is_caught(with_fault(each.second)));
    }
  }
}

TEST_CASE("the suite catches a card with each of the twelve faulty rules") {
  const auto& variant =
      world::catalogue().entries().at(GENERATE(range(0U, 12U)));
  CAPTURE(variant.name);
  CHECK(is_caught([&](const Purse<>& terms) {
    return std::make_unique<FaultyCard>(terms, &FaultyCard::run,
                                        *variant.rules);
  }));
}

TEST_CASE("a card that dies keeps the failures that it had") {
  int resets = 0;
  const auto results = results_of([&](const Purse<>& terms) {
    if (terms.name != props::kTestCard.name) throw world::BadInput("no card");
    ++resets;
    return with_fault(takes_a_val_again)(terms);
  });
  CHECK(std::ssize(results) == resets + 1);
  CHECK(count_of(results, world::Verdict::violated) > 0);
  CHECK(results.back().verdict == world::Verdict::inconclusive);
}

}  // namespace
}  // namespace mondex::test
