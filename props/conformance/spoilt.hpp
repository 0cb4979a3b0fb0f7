// Ways to spoil a command that the card would accept. It must refuse each with
// the status word of docs/card-format.md, and change nothing.
#pragma once

#include <optional>

#include "props/conformance/script.hpp"

namespace mondex::props {

/// A few wrong tags, other versions and kinds, and permits for other cards. It
/// sends nothing for an unprotected step.
void send_unauthentic(Script& script, const spec::Step<>& step);

/// Every bit of the tag wrong, pairs of changes that cancel, and every byte of
/// the message changed under the old tag.
void send_every_wrong_tag(Script& script, const spec::Step<>& step);

/// Every wrong length, and wrong bits in CLA, INS, P1 and P2.
void send_malformed(Script& script, const Apdu& command);

/// Selects of other applets, and of the purse with other parameters.
void send_wrong_selects(Script& script);

/// The command with this Le, or with none.
Apdu with_le(const Apdu& command, std::optional<std::uint8_t> le);

}  // namespace mondex::props
