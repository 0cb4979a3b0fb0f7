// For each property of the terminal, a fault that it catches.
#include <catch2/catch.hpp>

#include "props/terminal_model.hpp"
#include "tests/support/steps.hpp"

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
  };
  CHECK(check<Planted>(faults).broken == "loses-nothing");
}

}  // namespace
}  // namespace mondex::test
