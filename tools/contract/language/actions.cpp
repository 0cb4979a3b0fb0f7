#include "tools/contract/language/actions.hpp"

#include <algorithm>
#include <string>

namespace mondex::contract {
namespace {

Id guard_of(const Word& word, const char* sign) {
  if (word.size() == 1 && word[0].kind == Letter::Kind::guard)
    return word[0].id;
  throw Error(std::string(sign) +
              " takes only single steps, not sequences, stars or tests");
}

void check_count(std::size_t words) {
  if (words <= kMaxWords) return;
  throw world::Inconclusive(
      "an action expression has more than 1000 alternatives");
}

}  // namespace

void Actions::spend(std::uint64_t work) {
  if (work > work_left_)
    throw world::Inconclusive("the limit on work was reached");
  work_left_ -= work;
}

Words Actions::one_step(Guard guard) {
  spend(1 + guard.needs.size() + guard.unless.size());
  return {{{Letter::Kind::guard, guards_.id(std::move(guard))}}};
}

Words Actions::negation(const Words& a) {
  const Letter first = a.begin()->front();
  if (a == Words{{first}} && first.is_test()) {
    return {{{first.kind == Letter::Kind::if_true ? Letter::Kind::if_false
                                                  : Letter::Kind::if_true,
              first.id}}};
  }
  Guard none;
  for (const Word& word : a) none.unless.insert(guard_of(word, "!"));
  return one_step(none);
}

Words Actions::together(const Words& a, const Words& b, const char* sign) {
  check_count(a.size() * b.size());
  Words words;
  for (const Word& left : a) {
    for (const Word& right : b) {
      Guard both = guards_[guard_of(left, sign)];
      const Guard& other = guards_[guard_of(right, sign)];
      both.needs.insert(both.needs.end(), other.needs.begin(),
                        other.needs.end());
      std::ranges::sort(both.needs);
      both.unless.insert(other.unless.begin(), other.unless.end());
      words.merge(one_step(both));
    }
  }
  return words;
}

Words Actions::sequence(const Words& a, const Words& b) {
  check_count(a.size() * b.size());
  Words words;
  for (const Word& left : a) {
    for (const Word& right : b) {
      Word word = left;
      word.insert(word.end(), right.begin(), right.end());
      if (word.size() > kMaxWordLength)
        throw world::Inconclusive("a sequence has more than 100 parts");
      spend(word.size());
      words.insert(word);
    }
  }
  return words;
}

Words Actions::choice(Words a, const Words& b) {
  spend(b.size());
  a.insert(b.begin(), b.end());
  check_count(a.size());
  return a;
}

bool Actions::matches(Id guard, const Step& step) {
  spend(1);
  const auto& [needs, unless] = guards_[guard];
  return std::ranges::includes(step, needs) &&
         std::ranges::none_of(unless,
                              [&](Id other) { return matches(other, step); });
}

bool Actions::noted(Letter letter, bool answer) {
  if (answers_ != nullptr) answers_->emplace(letter, answer);
  return answer;
}

/// Gives `found` each way in which the word can go on, until it is true. To get
/// there it opens stars, and passes tests if it is given the propositions.
bool Actions::any_front(Rest word, const Props* props, Words& opened,
                        auto&& found) {
  spend(word.size());
  for (; props != nullptr && !word.empty() && word[0].is_test();
       word = word.subspan(1)) {
    const bool holds = (*props >> word[0].id & 1U) != 0;
    if (!noted(word[0], holds == (word[0].kind == Letter::Kind::if_true)))
      return false;
  }
  if (word.empty() || word[0].kind != Letter::Kind::star) return found(word);
  // A star whose words can take no step leads back to itself.
  if (!opened.emplace(word.begin(), word.end()).second) return false;
  if (any_front(word.subspan(1), props, opened, found)) return true;
  for (Word once : stars_[word[0].id]) {
    once.insert(once.end(), word.begin(), word.end());
    if (any_front(once, props, opened, found)) return true;
  }
  return false;
}

bool Actions::done(const Words& words, Props props) {
  Words opened;
  return std::ranges::any_of(words, [&](const Word& word) {
    return any_front(word, &props, opened,
                     [](Rest rest) { return rest.empty(); });
  });
}

Words Actions::tails(const Words& words, Props props, const Step& step) {
  Words opened;
  Words all;
  const auto add = [&](Rest rest) {
    if (rest.empty()) return false;
    const auto tail = [&] { return Word(rest.begin() + 1, rest.end()); };
    // A guard that could add nothing is not tried, so that it is not noted.
    if (!all.empty() && all.contains(tail())) return false;
    if (noted(rest[0], matches(rest[0].id, step))) all.insert(tail());
    return false;
  };
  for (const Word& word : words) any_front(word, &props, opened, add);
  return all;
}

Words Actions::unfolded(Words words) {
  if (stars_.size() == 0) return words;
  Words opened;
  Words all;
  for (const Word& word : words) {
    any_front(word, nullptr, opened, [&](Rest rest) {
      all.emplace(rest.begin(), rest.end());
      return false;
    });
  }
  return all;
}

}  // namespace mondex::contract
