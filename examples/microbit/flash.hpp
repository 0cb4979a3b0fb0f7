// Writing the nRF51's flash, through its non-volatile memory controller.
#pragma once

#include <array>
#include <cstdint>
#include <span>

namespace microbit {

/// The least that can be erased. It is written a word at a time.
using Page = std::array<volatile std::uint32_t, 256>;

/// Erases the page and writes the words at its start, in order. Returns false
/// unless they then read back, which they will not once the page is worn out.
bool write_page(Page& page, std::span<const std::uint32_t> words);

}  // namespace microbit
