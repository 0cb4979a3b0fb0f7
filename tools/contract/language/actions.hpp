// The action expressions of the contract language, each as a set of words.
// A word is one path through an expression. Each of its letters matches a step,
// tests a proposition, or repeats other words. docs/contract-reference.md has
// the rest.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <span>
#include <stdexcept>
#include <vector>

#include "world/errors.hpp"

namespace mondex::contract {

using Id = std::uint32_t;
/// The actions that happen together in one step, sorted, with any repeats.
using Step = std::vector<Id>;
/// The propositions that hold, with one bit for each.
using Props = std::uint64_t;

/// A contract, or a log, has a mistake in it.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Numbers values as they arrive, and gives equal values the same number.
template <class T>
class Numbering {
 public:
  Numbering() = default;
  Numbering(Numbering&&) noexcept = default;
  Numbering& operator=(Numbering&&) noexcept = default;

  Id id(T value) {
    const auto [found, added] = ids_.try_emplace(std::move(value), size());
    if (added) values_.push_back(&found->first);
    return found->second;
  }
  const T& operator[](Id id) const { return *values_[id]; }
  [[nodiscard]] Id size() const { return static_cast<Id>(values_.size()); }
  /// Forgets all but the first `count` values.
  void shrink(Id count) {
    for (; size() > count; values_.pop_back())
      ids_.erase(ids_.find(*values_.back()));
  }

 private:
  std::map<T, Id> ids_;
  std::vector<const T*> values_;
};

/// Matches a step that has all of `needs` and matches none of the guards
/// `unless`.
struct Guard {
  Step needs;
  std::set<Id> unless;
  auto operator<=>(const Guard&) const = default;
};

struct Letter {
  enum class Kind : std::uint8_t { guard, if_true, if_false, star };
  Kind kind{};
  Id id = 0;  ///< of a guard, a proposition, or the words that are repeated
  auto operator<=>(const Letter&) const = default;

  [[nodiscard]] bool is_test() const {
    return kind == Kind::if_true || kind == Kind::if_false;
  }
};

using Word = std::vector<Letter>;
using Words = std::set<Word>;

inline constexpr std::size_t kMaxWords = 1000;
inline constexpr std::size_t kMaxWordLength = 100;
/// One search may spend this many units of work, which takes some seconds.
inline constexpr std::uint64_t kWorkForASearch = 1'000'000'000;

class Actions {
 public:
  Words action(Id action) { return one_step({{action}}); }
  Words any() { return one_step({}); }
  static Words test(Id prop) { return {{{Letter::Kind::if_true, prop}}}; }

  // These throw Error for operands that they do not take.
  Words negation(const Words& a);
  Words together(const Words& a, const Words& b, const char* sign = "&");
  Words sequence(const Words& a, const Words& b);
  Words choice(Words a, const Words& b);
  Words star(const Words& a) { return {{{Letter::Kind::star, stars_.id(a)}}}; }

  bool matches(Id guard, const Step& step);
  /// Is some word complete without a step, having only tests that pass?
  bool done(const Words& words, Props props);
  /// Returns the rest of each word whose next guard matches this step.
  Words tails(const Words& words, Props props, const Step& step);
  /// Returns words with the same paths, of which none begins with a star.
  Words unfolded(Words words);

  [[nodiscard]] const Guard& guard(Id id) const { return guards_[id]; }
  [[nodiscard]] const Words& repeated(Id star) const { return stars_[star]; }

  /// From now on, `done` and `tails` note there each guard and test that they
  /// try. Steps that answer those alike have the same effect. Null ends it.
  void note_answers_in(std::map<Letter, bool>* answers) { answers_ = answers; }

  /// Sets the allowance of work. Everything that builds or steps a contract
  /// spends from it, and throws Inconclusive when it runs out.
  void allow(std::uint64_t work) { work_left_ = work; }
  void spend(std::uint64_t work);

 private:
  using Rest = std::span<const Letter>;

  Words one_step(Guard guard);
  bool noted(Letter letter, bool answer);
  bool any_front(Rest word, const Props* props, Words& opened, auto&& found);

  Numbering<Guard> guards_;
  Numbering<Words> stars_;
  std::map<Letter, bool>* answers_ = nullptr;
  std::uint64_t work_left_ = UINT64_MAX;
};

}  // namespace mondex::contract
