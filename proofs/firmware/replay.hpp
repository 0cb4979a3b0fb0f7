// Runs one call in the emulator, under the claims that the proof makes.
#pragma once

#include "proofs/firmware/counterexample.hpp"

namespace mondex::firmware {

struct Replayed {
  /// The concern of the first claim that the call breaks, if it breaks one.
  std::optional<Concern> broken;
  Counterexample account;
};

/// The reference and the unknowns must be numbers. Returns nothing if the call
/// cannot be run as the proof takes it to be.
std::optional<Replayed> replay(const chip::Image& image, const Case& given,
                               const Reference& reference, Unknowns& unknowns,
                               const Accesses& accesses, std::uint8_t fill);

}  // namespace mondex::firmware
