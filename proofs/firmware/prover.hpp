// Proves that a card's machine code is the purse. docs/firmware.md says what
// that means, and how it is done.
#pragma once

#include <map>

#include "proofs/firmware/cases.hpp"
#include "proofs/firmware/chip/image.hpp"
#include "proofs/prover.hpp"
#include "purse/sealed.hpp"

namespace mondex::firmware {

struct Options : proofs::Options {
  /// The code in a clear is proved for every log of up to this many records.
  unsigned clear_records = 3;
  /// The MAC under which counterexamples are run. Several threads use it.
  const Mac* mac = nullptr;
  /// These may answer anything, but must leave the purse and its tags alone.
  OwnCommands allowed;
  /// It is told now and then how far the proof is, by one thread at a time.
  std::function<void(double seconds, const std::string& line)> on_progress;
};

/// A call that went wrong in the emulator. Bytes are in hexadecimal, and are
/// empty where they do not apply.
struct Counterexample {
  std::vector<std::string> lines;  ///< They tell it all in words.
  std::array<std::string, 2> slots;
  std::string command;
  std::string expected;
  std::string actual;
};

struct Report : proofs::Report {
  /// Each is under the name of the obligation that it refutes.
  std::map<std::string, Counterexample> counterexamples;
  std::string architecture;
  std::uint32_t deepest_stack = 0;  ///< in bytes, without the host's functions
  std::size_t paths = 0;
  std::size_t queries = 0;
};

/// Throws BadInput for a pattern that matches nothing, or if the queries cannot
/// be exported.
Report prove(const chip::Image& image, const Options& options);

}  // namespace mondex::firmware
