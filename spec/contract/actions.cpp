#include "spec/contract/actions.hpp"

#include <algorithm>
#include <string>

namespace mondex::spec::contract {
namespace {

Id guard_of(const Word& word, const char* sign) {
  if (word.size() == 1 && word[0].kind == Letter::Kind::guard)
    return word[0].id;
  throw Error(std::string(sign) +
              " takes only single steps, not sequences or tests");
}

void check_count(std::size_t words) {
  if (words <= kMaxWords) return;
  throw TooComplex("an action expression has more than 1000 alternatives");
}

/// Skips the tests that pass at the start of a word, and returns the next
/// letter.
Word::const_iterator after_tests(const Word& word, Props props) {
  return std::ranges::find_if(word, [&](const Letter& letter) {
    return letter.kind == Letter::Kind::guard || !letter.passes(props);
  });
}

}  // namespace

void Actions::spend(std::uint64_t work) {
  if (work > work_left_) throw TooComplex("the limit on work was reached");
  work_left_ -= work;
}

Words Actions::one_step(Guard guard) {
  spend(1 + guard.needs.size() + guard.unless.size());
  return {{{Letter::Kind::guard, guards_.id(std::move(guard))}}};
}

Words Actions::negation(const Words& a) {
  const Letter first = a.begin()->front();
  if (a == Words{{first}} && first.kind != Letter::Kind::guard) {
    return {{{first.kind == Letter::Kind::if_true ? Letter::Kind::if_false
                                                  : Letter::Kind::if_true,
              first.id}}};
  }
  Guard none;
  for (const Word& word : a) none.unless.insert(guard_of(word, "!"));
  return one_step(none);
}

Words Actions::together(const Words& a, const Words& b) {
  check_count(a.size() * b.size());
  Words words;
  for (const Word& left : a) {
    for (const Word& right : b) {
      Guard both = guards_[guard_of(left, "&")];
      const Guard& other = guards_[guard_of(right, "&")];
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
        throw TooComplex("a sequence has more than 100 parts");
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

bool Actions::done(const Words& words, Props props) {
  return std::ranges::any_of(words, [&](const Word& word) {
    return after_tests(word, props) == word.end();
  });
}

Words Actions::tails(const Words& words, Props props, const Step& step) {
  Words rest;
  for (const Word& word : words) {
    spend(word.size());
    const auto next = after_tests(word, props);
    if (next != word.end() && next->kind == Letter::Kind::guard &&
        matches(next->id, step)) {
      rest.emplace(next + 1, word.end());
    }
  }
  return rest;
}

}  // namespace mondex::spec::contract
