// Stops an output from replacing a card, a database or an input.
#pragma once

#include <array>
#include <cstdint>

#include "tools/io/file.hpp"

namespace mondex::io {

/// Each half of a card file begins with these bytes.
inline constexpr std::array<std::uint8_t, 7> kCardMagic{"MONDEX"};
inline constexpr std::size_t kCardHalfSize = 4096;

/// SQLite keeps these files beside a database, and trusts what it finds there.
inline constexpr std::array kJournalSuffixes = {"-journal", "-wal", "-shm"};

/// From now on, `check_replaceable` refuses this file by any of its names.
void protect_input(const Path& path);

/// Throws BadInput if the file is an input, a card, a database or its journal.
void check_replaceable(const Path& path);

/// Throws BadInput if a database has this name for its journal.
void check_not_a_journal(const Path& path);

}  // namespace mondex::io
