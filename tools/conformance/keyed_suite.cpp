#include "tools/conformance/keyed_suite.hpp"

#include <fmt/format.h>

#include <map>

#include "world/terminal/introduction.hpp"
#include "world/text/hex.hpp"

namespace mondex::conformance {
namespace {

using props::Probe;

/// Has the card meet whomever each command is about, so that the layer passes
/// it on and the purse answers as it would alone.
class Introducer {
 public:
  Introducer(const card::SchemeKeys& scheme, Native::Name card)
      : scheme_(scheme), card_(card), peer_(card), last_started_(card) {}

  std::vector<Probe> probes;

  void add(const Probe& probe) {
    ShortApdu command;
    if (command.parse(probe.command.bytes())) {
      if (command.cla == kCla && keys::is_of_layer(command.ins)) return;
      prepare_for(command, Response(probe.expected.bytes()).status);
    }
    probes.push_back(probe);
    // The first enquiry shows what the reset has made.
    if (probes.size() == 1)
      expect_success("a block list", keys::Ins::take_list,
                     scheme_.block_list(1, kTestDay, {}));
  }

 private:
  void prepare_for(const ShortApdu& command, Sw expected) {
    const Ins ins{command.ins};
    if (command.cla != kCla) peer_ = card_;
    const Native::Name other = command.cla == kCla && ins == Ins::resend
                                   ? last_started_
                                   : keys::other_party(command, card_);
    if (keys::is_start(ins) && expected == Sw::ok) last_started_ = other;
    if (other == card_ || other == peer_) return;
    peer_ = other;
    expect_success(fmt::format("meet card {:X}", other), keys::Ins::meet,
                   scheme_.certificate(other, kTestExpiry));
  }

  void expect_success(const std::string& what, keys::Ins ins, Bytes data) {
    probes.push_back(Probe::of(
        "# " + what, world::layer_command(ins, data).bytes(), {}, Sw::ok));
  }

  const card::SchemeKeys& scheme_;
  Native::Name card_;
  Native::Name peer_;
  Native::Name last_started_;
};

}  // namespace

card::SchemeKeys test_scheme(card::Keying keying) {
  return {props::kTestScheme, card::Key::for_tests(), keying};
}

std::string test_credentials(Native::Name card) {
  Buffer<sizeof(keys::Credentials)> bytes;
  test_scheme(card::Keying::per_card).credentials(card, kTestExpiry).put(bytes);
  return world::hex(bytes.bytes());
}

std::vector<props::ConformanceTest> suite_for(card::Keying keying,
                                              std::uint64_t seed) {
  const card::SchemeKeys scheme = test_scheme(keying);
  std::map<Native::Name, card::CardMac> macs;
  std::vector<props::ConformanceTest> suite = props::conformance_suite(
      [&](Native::Name name) -> const Mac& {
        return macs.emplace(name, scheme.of(name)).first->second;
      },
      seed);
  if (!scheme.are_per_card()) return suite;
  for (props::ConformanceTest& test : suite) {
    Introducer introducer(scheme, test.card.name);
    for (const Probe& each : test.probes) introducer.add(each);
    test.probes = std::move(introducer.probes);
  }
  for (props::ConformanceTest& test : layer_tests(scheme)) {
    test.name = props::numbered(suite.size(), test.name);
    suite.push_back(std::move(test));
  }
  return suite;
}

}  // namespace mondex::conformance
