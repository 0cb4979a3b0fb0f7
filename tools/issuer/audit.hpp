// Compares cards, read at one moment, with the books.
#pragma once

#include "tools/issuer/evidence.hpp"
#include "world/verdict.hpp"

namespace mondex::issuer {

struct SeenCard {
  std::string address;
  Purse<> purse;
  /// Otherwise only the size of its log is known.
  bool has_records = true;
};

struct Audit {
  // The sum of these four is the books' circulation, if all is well.
  Wide held = 0;
  Wide in_transit = 0;
  Wide lost = 0;  ///< and not yet repaid
  /// What is not found is taken to be on the cards that are written off. It is
  /// 0 while others are missing or unread.
  Wide written_off = 0;

  std::vector<Evidence> evidence;
  /// The cards that were not seen, and are not retired or written off.
  std::vector<Native::Name> missing;
  /// The cards whose records were not seen.
  std::vector<Native::Name> unread;
  /// Why each card that was named but not seen could not be reached.
  std::vector<std::string> unreached;

  [[nodiscard]] world::Verdict verdict() const;
};

Audit audit(const Books& books, const std::vector<SeenCard>& cards);

}  // namespace mondex::issuer
