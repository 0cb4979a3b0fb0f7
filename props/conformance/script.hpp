// Writes down one conformance test, following the model purse as it goes.
#pragma once

#include "props/conformance/suite.hpp"

namespace mondex::props {

/// The other party to most payments. Every byte differs, to catch a card that
/// reads them in the wrong order.
inline constexpr Native::Name kOther = 0x1122334455667788;
inline constexpr Native::Seq kOtherSeq = 0xA1B2C3D4;

class Script {
 public:
  Script(std::string name, const Purse<>& card, const Mac& mac);

  [[nodiscard]] const Purse<>& purse() const { return purse_; }
  [[nodiscard]] const Mac& mac() const { return mac_; }
  /// The command for a step, as the card stands. The step's actor is ignored.
  [[nodiscard]] Apdu command_for(const spec::Step<>& step) const;
  [[nodiscard]] bool would_accept(const spec::Step<>& step) const;

  /// Sends a step's command and nothing more.
  void send(const spec::Step<>& step) { send(step, command_for(step)); }
  /// The same with another form of the command, such as one with another Le.
  void send(spec::Step<> step, const Apdu& command);
  /// Sends a step, and then asks where the card stands.
  void play(const spec::Step<>& step);
  /// Sends the very bytes of an earlier step, counted from 0, and then asks.
  void repeat(std::size_t index);
  [[nodiscard]] std::size_t steps_sent() const { return sent_.size(); }

  /// A command that the card must answer with only a status, and change
  /// nothing.
  void expect_status(const std::string& what, const Apdu& command, Sw status);
  /// A command of which the model purse knows nothing.
  void add(const Probe& probe) { test_.probes.push_back(probe); }
  void enquire();
  void select();
  /// Cuts the power, selects the purse again, and asks where it stands.
  void cut_power();

  /// An enquiry does not show the records, so a test ends by reading them.
  ConformanceTest finish() &&;

 private:
  struct Sent {
    spec::Step<> step;
    Apdu command;
    Native::Seq next_seq = 0;  ///< A permit is for this number alone.
  };

  void expect(std::string step, const Apdu& command, const Apdu& reply);
  void label(const spec::Step<>& step);

  const Mac& mac_;
  ConformanceTest test_;
  Purse<> purse_;
  std::vector<Sent> sent_;
};

}  // namespace mondex::props
