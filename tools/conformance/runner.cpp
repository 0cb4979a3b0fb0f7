#include "tools/conformance/runner.hpp"

#include <fmt/format.h>

#include <cstdlib>
#include <thread>

#include "tools/transport/link.hpp"
#include "world/card/apdus.hpp"
#include "world/errors.hpp"
#include "world/text/hex.hpp"
#include "world/text/labels.hpp"

namespace mondex::card {
namespace {

using world::BadInput;
using world::hex;
using world::Verdict;

std::string in_words(Bytes reply) {
  const Response response(reply);
  if (response.status != Sw::ok) return world::describe(response.status);
  const world::Labels labels = props::suite_labels();
  const Enquiry enquiry(response.data);
  if (!enquiry.understood) {
    const Message<> message = message_in(response.data);
    const bool known = response.data.empty() || message.kind != Kind::none;
    return "accepted, sending " +
           (known ? labels.text(message) : "unknown bytes");
  }
  const Purse<>& p = enquiry.purse;
  return fmt::format(
      "card {} of scheme {:016X}: balance {}, {}{}, next {}, {} in the log, "
      "{}, mark {}",
      p.name, enquiry.scheme, p.balance, world::word(p.status),
      p.payment == Payment<>{} ? "" : " " + labels.text(p.payment), p.next_seq,
      p.log.size, world::text(p.limits), enquiry.mark);
}

/// A card that has just been reset may take a moment to come back, and until
/// then a reader may still offer the one that has gone.
std::unique_ptr<Link> reach(const std::string& address, Duration timeout) {
  const auto deadline = std::chrono::steady_clock::now() + timeout;
  while (true) {
    try {
      auto link = open_link(address, timeout);
      link->exchange(select_command().bytes());
      return link;
    } catch (const std::runtime_error&) {
      if (std::chrono::steady_clock::now() > deadline) throw;
      std::this_thread::sleep_for(std::chrono::milliseconds(5));
    }
  }
}

void compare(const props::ConformanceTest& test, Link& link,
             TestResult& result) {
  for (const auto& [step, command, expected] : test.probes) {
    const std::string asked =
        fmt::format("{}\n#   > {}\n", step.empty() ? "# enquire" : step,
                    hex(command.bytes()));
    const Frame reply = link.exchange(command.bytes());
    const bool same = same_bytes(reply, expected.bytes());
    if (!same || !step.empty())
      result.scenario += asked + "#   < " + hex(reply) + "\n";
    if (same) continue;
    const std::string got = in_words(reply);
    const std::string wanted = in_words(expected.bytes());
    result.verdict = Verdict::violated;
    result.difference =
        got == wanted ? "the bytes differ; is the key right?"
                      : fmt::format("expected [{}] but got [{}]", wanted, got);
    result.scenario +=
        "#   but the model answers\n#   < " + hex(expected.bytes()) + "\n";
    if (&command == &test.probes.front().command) {
      throw BadInput("--reset did not give a new test card: " +
                     result.difference);
    }
    return;
  }
}

}  // namespace

std::vector<TestResult> run_suite(
    const std::vector<props::ConformanceTest>& suite,
    const std::string& address, const std::string& reset, Duration timeout) {
  // The reset command prints to stderr, which keeps stdout for the report.
  const std::string script = "exec >&2\n" + reset;
  std::vector<TestResult> results;
  for (const props::ConformanceTest& test : suite) {
    if (std::system(script.c_str()) != 0)
      throw BadInput("the --reset command failed");
    TestResult& result = results.emplace_back(
        TestResult{.scenario = props::suite_declarations()});
    try {
      compare(test, *reach(address, timeout), result);
    } catch (const Gone& error) {
      result.verdict = Verdict::inconclusive;
      result.difference = error.what();
      break;
    }
  }
  return results;
}

}  // namespace mondex::card
