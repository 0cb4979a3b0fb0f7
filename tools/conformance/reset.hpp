// The user's command that makes a new test card, and how it is told the terms.
#pragma once

#include "tools/card/scheme_keys.hpp"
#include "tools/conformance/runner.hpp"

namespace mondex::conformance {

/// Runs the shell command with the terms in its environment, and then connects.
NewCard by_reset_command(const std::string& command, const std::string& address,
                         transport::Duration timeout, card::Keying keying);

/// The usual test card, but for the terms that this process's environment
/// gives. Throws BadInput.
Purse<> test_card_in_environment();
/// The keys that the environment asks for, or else those that are given.
card::Keying keying_in_environment(card::Keying otherwise);

}  // namespace mondex::conformance
