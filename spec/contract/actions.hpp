// The action expressions of the contract language, each as a set of words.
// A word is one path through an expression, and each of its letters either
// matches a step or tests a proposition. docs/contracts.md gives their meaning.
#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <set>
#include <stdexcept>
#include <vector>

namespace mondex::spec::contract {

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

/// A limit on size or work was reached, so there is no answer.
class TooComplex : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Numbers values as they arrive, and gives equal values the same number.
template <class T>
class Table {
 public:
  Table() = default;
  Table(Table&&) noexcept = default;
  Table& operator=(Table&&) noexcept = default;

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
  enum class Kind : std::uint8_t { guard, if_true, if_false };
  Kind kind{};
  Id id = 0;  ///< of a guard or a proposition
  auto operator<=>(const Letter&) const = default;

  /// Does this test pass? The letter must not be a guard.
  [[nodiscard]] bool passes(Props props) const {
    return ((props >> id & 1U) != 0) == (kind == Kind::if_true);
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
  Words together(const Words& a, const Words& b);
  Words sequence(const Words& a, const Words& b);
  Words choice(Words a, const Words& b);

  bool matches(Id guard, const Step& step);
  /// Is some word complete without a step, having only tests that pass?
  static bool done(const Words& words, Props props);
  /// Returns the rest of each word whose next guard matches this step.
  Words tails(const Words& words, Props props, const Step& step);

  [[nodiscard]] const Guard& guard(Id id) const { return guards_[id]; }

  /// Sets the allowance of work. Everything that builds or steps a contract
  /// spends from it, and throws TooComplex when it runs out.
  void allow(std::uint64_t work) { work_left_ = work; }
  void spend(std::uint64_t work);

 private:
  Words one_step(Guard guard);

  Table<Guard> guards_;
  std::uint64_t work_left_ = UINT64_MAX;
};

}  // namespace mondex::spec::contract
