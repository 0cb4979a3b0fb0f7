// Runs one call in the emulator, under the claims that the proof makes.
#pragma once

#include "proofs/firmware/counterexample.hpp"

namespace mondex::firmware {

/// The reference and the unknowns must be numbers. Returns the first claim that
/// the call breaks, with an account of the call.
std::optional<Refutation> replay(const chip::Image& image, const Case& given,
                                 const Reference& reference, Unknowns& unknowns,
                                 const Accesses& accesses, std::uint8_t fill);

}  // namespace mondex::firmware
