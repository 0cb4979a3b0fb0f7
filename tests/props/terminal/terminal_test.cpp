// For each property of the terminal, a fault that it catches.
#include "tests/support/catch.hpp"

#include "props/terminal/model.hpp"
#include "tests/support/steps.hpp"
#include "world/variants/catalogue.hpp"

namespace mondex::test {
namespace {

using props::kTerminalSettings;
using world::Ending;
using world::Terminal;
using world::TerminalState;
using Doing = TerminalState::Doing;

enum Setting : std::uint8_t { no_faults, faults, two_schemes, two_versions };

template <class T>
props::TerminalCheck check(Setting setting) {
  const auto make = [](const world::Order& order) {
    return std::make_unique<T>(order);
  };
  return check_terminal(kRules, make, kTerminalSettings.at(setting), 1, {});
}

TEST_CASE("the real terminal keeps every property") {
  for (const Setting setting : {no_faults, faults, two_schemes, two_versions}) {
    const props::TerminalCheck result = check<Terminal>(setting);
    CHECK(result.verdict == world::Verdict::holds);
    CHECK(result.can_pay == (setting <= faults));
  }
}

TEST_CASE("the terminal keeps every property with a counter that skips") {
  const auto make = [](const world::Order& order) {
    return std::make_unique<Terminal>(order);
  };
  const props::TerminalCheck result =
      check_terminal(world::catalogue().rules("skipping-seq"), make,
                     kTerminalSettings.at(GENERATE(no_faults, faults)), 1, {});
  CHECK(result.broken.empty());
  CHECK(result.can_pay);
}

TEST_CASE("a terminal that retries for ever does not terminate") {
  struct Planted : Terminal {
    using Terminal::Terminal;
    void on_silence(State& state) const override {
      state.silences = 1;
      survey(state);
    }
  };
  CHECK(check<Planted>(two_schemes).broken == "terminates");
}

TEST_CASE("a terminal that waits for a message that is not due deadlocks") {
  struct Planted : Terminal {
    using Terminal::Terminal;
    bool is_late(const State& state, const Response& reply) const override {
      return reply.data.empty() || Terminal::is_late(state, reply);
    }
  };
  CHECK(check<Planted>(no_faults).broken == "no-deadlock");
}

TEST_CASE("a terminal that does not wait on its ack leaves a message unread") {
  struct Planted : Terminal {
    using Terminal::Terminal;
    void on_silence(State& state) const override {
      if (state.doing != Doing::ack) return Terminal::on_silence(state);
      state.ending = Ending::paid;
    }
  };
  CHECK(check<Planted>(faults).broken == "no-unread-message");
}

TEST_CASE("a terminal that ignores the scheme starts mismatched cards") {
  struct Planted : Terminal {
    using Terminal::Terminal;
    bool same_scheme(const Enquiry&, const Enquiry&) const override {
      return true;
    }
  };
  CHECK(check<Planted>(two_schemes).broken == "mismatch-never-starts");
}

TEST_CASE("a terminal that trusts any eaTo reports a payment that was lost") {
  struct Planted : Terminal {
    using Terminal::Terminal;
    bool was_credited(const Purse<>& payee, const Payment<>&) const override {
      return payee.status == Status::ea_to;
    }
  };
  CHECK(check<Planted>(faults).broken == "paid-only-if-credited");
}

TEST_CASE("a terminal that takes silence for a refusal misreports a debit") {
  struct Planted : Terminal {
    using Terminal::Terminal;
    void on_silence(State& state) const override {
      Terminal::on_silence(state);
      if (state.ending == Ending::interrupted) state.ending = Ending::not_paid;
    }
  };
  CHECK(check<Planted>(faults).broken == "unpaid-only-if-not-debited");
}

TEST_CASE("a terminal that forgets its payment debits twice") {
  struct Planted : Terminal {
    using Terminal::Terminal;
    void on_silence(State& state) const override {
      if (state.doing == Doing::ack) state.payment = {};
      Terminal::on_silence(state);
    }
  };
  CHECK(check<Planted>(faults).broken == "debits-once");
}

TEST_CASE("a terminal that repeats a start blindly loses value") {
  struct Planted : Terminal {
    using Terminal::Terminal;
    void on_silence(State& state) const override {
      if (state.doing != Doing::start_to || state.silences != 0) {
        return Terminal::on_silence(state);
      }
      ++state.silences;
    }
    // Otherwise the second req, which makes no sense, breaks `finishes` first.
    bool on_reply(State& state, Bytes reply) const override {
      const bool taken = Terminal::on_reply(state, reply);
      if (state.trouble == world::Trouble::nonsense) on_tear(state);
      return taken;
    }
  };
  CHECK(check<Planted>(faults).broken == "loses-nothing");
}

TEST_CASE("a terminal that counts only a val as a debit misplaces money") {
  struct Planted : Terminal {
    using Terminal::Terminal;
    bool on_reply(State& state, Bytes reply) const override {
      const bool taken = Terminal::on_reply(state, reply);
      if (state.doing == Doing::req) state.money = world::Money::not_debited;
      return taken;
    }
  };
  CHECK(check<Planted>(faults).broken == "money-as-reported");
}

TEST_CASE("a terminal that never resends does not finish") {
  struct Planted : Terminal {
    using Terminal::Terminal;
    bool on_reply(State& state, Bytes reply) const override {
      const bool taken = Terminal::on_reply(state, reply);
      if (state.doing == Doing::resend) state.ending = Ending::unknown;
      return taken;
    }
  };
  CHECK(check<Planted>(faults).broken == "finishes");
}

TEST_CASE("a terminal that mixes up the two numbers does not finish") {
  struct Planted : Terminal {
    using Terminal::Terminal;
    bool on_reply(State& state, Bytes reply) const override {
      const bool taken = Terminal::on_reply(state, reply);
      const Payment<>& p = state.payment;
      if (state.doing == Doing::start_from)
        state.command = start_from_command({p.payee, p.value, p.payer_seq});
      return taken;
    }
  };
  CHECK(check<Planted>(no_faults).broken == "finishes");
}

}  // namespace
}  // namespace mondex::test
