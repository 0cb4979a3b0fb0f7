// HMAC (RFC 2104) with SHA-256 (FIPS 180-4), for a 32-byte key.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace microbit {

using Digest = std::array<std::uint8_t, 32>;

Digest hmac_sha256(std::span<const std::uint8_t, 32> key,
                   std::span<const std::uint8_t> message);

}  // namespace microbit
