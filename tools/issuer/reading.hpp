// Reads many cards at one moment, and changes none.
#pragma once

#include "tools/issuer/audit.hpp"
#include "tools/issuer/database.hpp"
#include "tools/transport/socket.hpp"

namespace mondex::issuer {

struct Reading {
  std::vector<SeenCard> cards;
  /// Why each of the others was not read: it was busy, or gave no answer.
  std::vector<std::string> unreached;
};

/// Keeps each card until the last has been read, so that no payment can pass
/// between one that has been read and one that has not. Those for which there
/// are no descriptors are read twice instead. Throws BadInput for a file that
/// is no card, or a card of another scheme.
Reading read_together(const std::vector<std::string>& addresses,
                      const Database& scheme, transport::Duration timeout);

}  // namespace mondex::issuer
