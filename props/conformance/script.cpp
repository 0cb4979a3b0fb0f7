#include "props/conformance/script.hpp"

#include <fmt/format.h>

#include "spec/machines/concrete.hpp"
#include "world/card/apdus.hpp"

namespace mondex::props {

Script::Script(std::string name, const Purse<>& card, const Mac& mac)
    : mac_(mac), test_{std::move(name), card}, purse_(card) {
  test_.labels.add(card.name, "card");
  test_.labels.add(kOther, "other");
  enquire();
}

Apdu Script::command_for(const spec::Step<>& step) const {
  return world::command_for(step, purse_, mac_);
}

bool Script::would_accept(const spec::Step<>& step) const {
  return spec::effect_of(RealRules<>{}, purse_, step).accepted();
}

void Script::label(const spec::Step<>& step) {
  const auto add_name = [&](Native::Name n) {
    test_.labels.add(n, fmt::format("x{:X}", n));
  };
  const auto add_parties = [&](const Payment<>& p) {
    add_name(p.payer);
    add_name(p.payee);
  };
  const spec::Takes takes = spec::Table{}[step.op].takes;
  if (takes == spec::Takes::start) add_name(step.start.other);
  if (takes == spec::Takes::payment) add_parties(step.payment);
  if (takes == spec::Takes::clear) add_name(step.clear.name);
  for (const Payment<>& p : records(step.clear.code)) add_parties(p);
}

void Script::send(spec::Step<> step, const Apdu& command) {
  step.actor = purse_.name;
  label(step);
  const spec::Effect<> effect = spec::effect_of(RealRules<>{}, purse_, step);
  sent_.push_back({step, command, purse_.next_seq});
  expect(test_.labels.text(step), command, world::response_for(effect, mac_));
  purse_ = effect.purse;
}

void Script::play(const spec::Step<>& step) {
  send(step);
  enquire();
}

void Script::repeat(std::size_t index) {
  const Sent earlier = sent_.at(index);
  const bool permit =
      instruction_of(Ins{earlier.command.data[1]}).purpose == Purpose::increase;
  if (permit && earlier.next_seq != purse_.next_seq) {
    expect_status("a permit that has been used", earlier.command,
                  Sw::stale_permit);
  } else {
    send(earlier.step, earlier.command);
  }
  enquire();
}

void Script::expect_status(const std::string& what, const Apdu& command,
                           Sw status) {
  add(Probe::of("# " + what, command.bytes(), {}, status));
}

void Script::expect(std::string step, const Apdu& command, const Apdu& reply) {
  const Response response(reply.bytes());
  add(Probe::of(std::move(step), command.bytes(), response.data,
                response.status));
}

void Script::enquire() {
  const auto mark = static_cast<std::uint8_t>(test_.probes.size());
  expect("", enquire_command(mark),
         world::enquiry_for(kTestScheme, purse_, mark));
}

void Script::select() { expect_status("select", select_command(), Sw::ok); }

void Script::cut_power() {
  expect_status("power off and on, and select", select_command(), Sw::ok);
  test_.probes.back().after_power_cut = true;
  enquire();
}

ConformanceTest Script::finish() && {
  for (std::uint32_t i = 0; i < purse_.log.size; ++i) {
    play({.op = spec::Op::read, .number = i});
  }
  return std::move(test_);
}

}  // namespace mondex::props
