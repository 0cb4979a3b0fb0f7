#include "proofs/search/candidates.hpp"

#include <algorithm>

namespace mondex::proofs {
namespace {

/// A set of samples, with one bit for each.
using SampleSet = std::vector<std::uint64_t>;

/// Does the clause follow from the others by unit propagation? That is quick,
/// and it spares Z3 nine clauses in ten.
bool follows_from(const Clauses& others, const Clause& clause) {
  AtomSet yes = clause.premises;
  AtomSet no = clause.conclusions;
  for (bool learned = true; learned;) {
    learned = false;
    for (const Clause& other : others) {
      if ((other.premises & no) != 0 || (other.conclusions & yes) != 0)
        continue;
      const AtomSet open = (other.premises & ~yes) | (other.conclusions & ~no);
      if (open == 0) return true;
      if (!std::has_single_bit(open)) continue;
      ((open & other.premises) != 0 ? no : yes) |= open;
      learned = true;
    }
  }
  return false;
}

/// Builds clauses one atom at a time, following the samples that falsify all
/// that has been chosen so far. A clause holds once there are none.
class ClauseFinder {
 public:
  ClauseFinder(Family family, const Samples& samples)
      : family_(family),
        words_((samples.seen.size() + 63) / 64),
        falsifying_(2 * samples.atoms, SampleSet(words_)) {
    std::size_t row = 0;
    for (const AtomSet sample : samples.seen) {
      for (std::size_t atom = 0; atom < samples.atoms; ++atom) {
        // A true atom falsifies the clause if it is a premise.
        const std::size_t literal = 2 * atom + (sample >> atom & 1U);
        falsifying_[literal][row / 64] |= std::uint64_t{1} << row % 64;
      }
      ++row;
    }
  }

  Clauses find(int size) && {
    for (size_ = 1; size_ <= static_cast<std::size_t>(size); ++size_) {
      left_.assign(size_, SampleSet(words_, UINT64_MAX));
      extend(0);
    }
    return std::move(found_);
  }

 private:
  /// A literal is twice an atom's number, plus one if the atom is a premise.
  void extend(std::size_t first) {
    const std::size_t depth = chosen_.size();
    for (std::size_t literal = first; literal < falsifying_.size(); ++literal) {
      chosen_.push_back(literal);
      if (depth + 1 == size_) {
        if (disjoint(left_[depth], falsifying_[literal]) && is_minimal())
          keep();
      } else if (narrow(depth, literal)) {
        extend((literal / 2 + 1) * 2);
      }
      chosen_.pop_back();
    }
  }

  static bool disjoint(const SampleSet& a, const SampleSet& b) {
    for (std::size_t i = 0; i < a.size(); ++i) {
      if ((a[i] & b[i]) != 0) return false;
    }
    return true;
  }

  /// False if no longer clause is worth having: the literal excludes no sample,
  /// or the clause holds already.
  bool narrow(std::size_t depth, std::size_t literal) {
    std::uint64_t any = 0;
    for (std::size_t i = 0; i < words_; ++i) {
      any |= left_[depth + 1][i] = left_[depth][i] & falsifying_[literal][i];
    }
    return any != 0 && left_[depth + 1] != left_[depth];
  }

  /// Would some sample falsify the clause without any one of its literals?
  [[nodiscard]] bool is_minimal() const {
    const auto is_needed = [&](std::size_t dropped) {
      for (std::size_t i = 0; i < words_; ++i) {
        std::uint64_t rows = UINT64_MAX;
        for (const std::size_t literal : chosen_) {
          if (literal != dropped) rows &= falsifying_[literal][i];
        }
        if (rows != 0) return true;
      }
      return false;
    };
    return std::all_of(chosen_.begin(), chosen_.end() - 1, is_needed);
  }

  void keep() {
    Clause clause{family_};
    for (const std::size_t literal : chosen_) {
      (literal % 2 == 1 ? clause.premises : clause.conclusions) |=
          AtomSet{1} << literal / 2;
    }
    if (!follows_from(found_, clause)) found_.push_back(clause);
  }

  Family family_;
  std::size_t words_;
  std::vector<SampleSet> falsifying_;  ///< by literal
  std::size_t size_ = 0;
  std::vector<std::size_t> chosen_;
  std::vector<SampleSet> left_;  ///< by how many literals have been chosen
  Clauses found_;
};

}  // namespace

Clauses candidates(Family family, const Samples& samples, int size) {
  return ClauseFinder(family, samples).find(size);
}

}  // namespace mondex::proofs
