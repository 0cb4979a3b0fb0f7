// An invariant and a recovery in English.
#pragma once

#include "proofs/safety/clauses.hpp"
#include "proofs/safety/vocabulary.hpp"
#include "spec/properties/recovery.hpp"

namespace mondex::proofs {

/// The words for each atom, by its number.
using AtomWords = ByFamily<std::vector<std::string>>;

inline constexpr ByFamily<const char*> kAbout{
    {"every payment", "every authentic purse", "every name and payment",
     "every clear", "every two payments"}};

/// The clauses about one family, as sentences.
struct InvariantPart {
  std::string about;  ///< Such as "every payment".
  std::vector<std::string> clauses;
};

/// It makes a Context of its own.
AtomWords atom_words(const spec::Protocol<Symbolic>& protocol,
                     const Vocabulary& vocabulary);

std::string sentence(const Clause& clause, const AtomWords& words);

std::vector<InvariantPart> in_words(const Clauses& invariant,
                                    const AtomWords& words);

/// Such as "payer resend, payee val".
std::string words_for(const spec::Table& table, const spec::Recovery& way);

}  // namespace mondex::proofs
