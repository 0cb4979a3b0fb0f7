#include "tools/conformance/runner.hpp"

#include <fmt/format.h>

#include "world/card/apdus.hpp"
#include "world/errors.hpp"
#include "world/text/hex.hpp"
#include "world/text/labels.hpp"

namespace mondex::conformance {
namespace {

using world::BadInput;
using world::hex;
using world::Verdict;

std::string in_words(const world::Labels& labels, Bytes reply) {
  const Response response(reply);
  if (response.status != Sw::ok) return world::describe(response.status);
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

std::string exchange_text(const props::Probe& probe, Bytes reply) {
  return fmt::format("{}\n#   > {}\n#   < {}\n",
                     probe.step.empty() ? "# enquire" : probe.step,
                     hex(probe.command.bytes()), hex(reply));
}

/// Notes the commands up to the one at `index`, and how that one ended.
void note_steps(const props::ConformanceTest& test, std::size_t index,
                Bytes reply, TestResult& result) {
  constexpr std::size_t kLastShown = 4;
  result.scenario = test.declarations();
  for (std::size_t i = 0; i < index; ++i) {
    const props::Probe& earlier = test.probes[i];
    const std::string text = exchange_text(earlier, earlier.expected.bytes());
    const bool is_step =
        !earlier.step.empty() && !earlier.step.starts_with('#');
    if (is_step || earlier.after_power_cut) result.scenario += text;
    if (i + kLastShown >= index) result.last_steps += text;
  }
  const props::Probe& probe = test.probes[index];
  const std::string last = exchange_text(probe, reply) +
                           "#   but the model answers\n#   < " +
                           hex(probe.expected.bytes()) + "\n";
  result.scenario += last;
  result.last_steps += last;
}

std::string difference(const world::Labels& labels, Bytes expected,
                       Bytes reply) {
  const std::string got = in_words(labels, reply);
  const std::string wanted = in_words(labels, expected);
  return got == wanted ? "the bytes differ; is the key right?"
                       : fmt::format("expected [{}] but got [{}]", wanted, got);
}

void compare(const props::ConformanceTest& test, transport::Link& link,
             TestResult& result) {
  for (std::size_t i = 0; i < test.probes.size(); ++i) {
    const props::Probe& probe = test.probes[i];
    transport::Frame reply;
    try {
      if (probe.after_power_cut) link.cut_power();
      // A command that the model refuses changes nothing, so the test goes on.
      if (!link.carries(probe.command.bytes()) &&
          Response(probe.expected.bytes()).status != Sw::ok) {
        ++result.left_out;
        continue;
      }
      reply = link.exchange(probe.command.bytes());
    } catch (const transport::Gone&) {
      note_steps(test, i, {}, result);
      throw;
    }
    if (same_bytes(reply, probe.expected.bytes())) continue;
    // Each test begins with an enquiry, which shows what the reset has made.
    const Apdu usual = world::enquiry_for(props::kTestScheme, props::kTestCard);
    result.skipped = i == 0 && same_bytes(reply, usual.bytes());
    if (result.skipped) return;
    result.verdict = Verdict::violated;
    result.difference = difference(test.labels, probe.expected.bytes(), reply);
    note_steps(test, i, reply, result);
    if (i > 0) return;
    result.difference.insert(0, "--reset did not give a new test card: ");
    // On other terms, a card whose words are too narrow looks just the same.
    if (test.needs_other_terms()) return;
    throw BadInput(result.difference);
  }
}

}  // namespace

std::vector<TestResult> run_suite(
    const std::vector<props::ConformanceTest>& suite, const NewCard& new_card) {
  std::vector<TestResult> results;
  for (const props::ConformanceTest& test : suite) {
    TestResult& result = results.emplace_back();
    try {
      compare(test, *new_card(test.card), result);
    } catch (const std::runtime_error& error) {
      result.verdict = Verdict::inconclusive;
      result.difference = error.what();
      result.bad_set_up =
          dynamic_cast<const transport::Gone*>(&error) == nullptr;
      break;
    }
  }
  return results;
}

}  // namespace mondex::conformance
