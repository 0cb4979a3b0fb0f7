// Merges worlds that differ only in the names of their purses.
#pragma once

#include <deque>

#include "props/explore/local_states.hpp"

namespace mondex::props {

/// Every renaming is tried, and there are purses! of them.
inline constexpr std::uint32_t kMaxSymmetricPurses = 6;

/// Maps each name from 1 up to its new one.
struct Renaming {
  std::vector<Name> names;

  Name operator()(Name n) const {
    return n - 1 < names.size() ? names[n - 1] : n;
  }
  Payment<> operator()(Payment<> p) const {
    p.payer = (*this)(p.payer);
    p.payee = (*this)(p.payee);
    return p;
  }
  /// The names among the words of one field.
  void apply(const spec::FieldRow& field, spec::Words<Native>& words) const {
    spec::for_each_word(field, [&](spec::Type type, std::size_t place) {
      if (type == spec::Type::name) words[place] = (*this)(words[place]);
    });
  }
};

/// All but the identity. Throws BadInput if there are too many.
std::vector<Renaming> renamings(std::uint32_t purses);

class Symmetry {
 public:
  Symmetry(LocalStates& locals, const spec::Table& table);

  /// The same one for all renamings of a state.
  [[gnu::noinline]] State representative(State state);

 private:
  using Images = std::vector<LocalId>;  ///< under each renaming

  const Images& images(Name n, LocalId id);
  LocalDraft renamed(const LocalState& local, const Renaming& rename);

  LocalStates& locals_;
  spec::Table table_;
  std::vector<Renaming> renamings_;
  std::vector<StableArray<std::atomic<const Images*>>> known_;
  std::mutex mutex_;
  std::deque<Images> images_;
};

}  // namespace mondex::props
