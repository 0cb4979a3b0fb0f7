// What the atoms of one protocol can speak of.
#pragma once

#include <map>

#include "proofs/safety/expression.hpp"
#include "spec/protocol.hpp"

namespace mondex::proofs {

/// A field, with what an invariant calls it.
struct Noun {
  spec::FieldRow field;
  std::string word;
};

/// One value of a status, an enumeration or a flag.
struct Mode {
  spec::FieldRow field;
  std::uint64_t value = 0;
  std::string_view word;
  std::string sentence;  ///< Such as "it is in epv".

  [[nodiscard]] auto holds(const auto& purse) const {
    return purse.word_in(field) == value;
  }
};

class Vocabulary {
 public:
  Vocabulary() = default;
  /// `is_rich` adds atoms that few protocols need, and that slow the search.
  Vocabulary(const spec::Protocol<Symbolic>& protocol, Conditions own,
             bool is_rich = false);

  Conditions conditions;
  bool rich = false;
  bool pairs = false;  ///< Are there clauses about two payments?
  std::vector<Mode> modes;
  std::vector<Noun> unused;  ///< No rule changes these fields of ours.

  /// The fields of this type that the protocol uses.
  const std::vector<Noun>& operator[](spec::Type type) const {
    return nouns_.at(static_cast<std::size_t>(type));
  }
  [[nodiscard]] bool has_our_log() const {
    const std::vector<Noun>& sets = (*this)[spec::Type::set];
    return !sets.empty() && sets.front().field.is_ours();
  }

 private:
  void add_modes(const Noun& noun);

  std::array<std::vector<Noun>, static_cast<std::size_t>(spec::Type::set) + 1>
      nouns_;
};

}  // namespace mondex::proofs
