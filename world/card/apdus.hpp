// Between the model's steps and a card's APDUs.
#pragma once

#include <optional>
#include <string>

#include "purse/commands.hpp"
#include "purse/store.hpp"
#include "spec/step.hpp"

namespace mondex::world {

/// The command for one of the purse's operations, from someone who has the key.
/// `to` is the purse as it stands: a permit to increase names its number.
Apdu command_for(const spec::Step<>& step, const Purse<>& to, const Mac& mac);

/// What a card answers when its purse gives this effect.
Apdu response_for(const spec::Effect<>& effect, const Mac& mac);

/// What a card with this purse answers to `enquire_command(mark)`.
Apdu enquiry_for(std::uint64_t scheme, const Purse<>& purse,
                 std::uint8_t mark = 0);

/// What a slot of storage holds. Its tag is not checked.
CardState state_in(Bytes slot);

std::optional<Refusal> refusal_in(Sw status);

/// "6985 (unexpected): the purse does not expect this message".
std::string describe(Sw status);

}  // namespace mondex::world
