// Start-up code may call functions from a table that nothing marks as one of
// constructors, and an interrupt may call its handler. The proof cannot know
// that they run, or when, so it assumes nothing of the globals that they write.
#pragma once

#include <map>

#include "proofs/firmware/chip/image.hpp"

namespace mondex::chip {

/// Tries each function that the program keeps a pointer to, other than its
/// constructors. Gives the bytes of globals that change, each with who changes
/// it.
std::map<Address, std::string> written_by_others(const Image& image);

}  // namespace mondex::chip
