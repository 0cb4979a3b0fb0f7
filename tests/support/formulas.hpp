// Random clauses as trees, and their meaning on a whole run by plain recursion.
// It shares nothing with tools/contract/language, which works a step at a time.
#pragma once

#include <rapidcheck.h>

#include <algorithm>
#include <set>
#include <string>
#include <vector>

namespace mondex::test::formulas {

inline constexpr const char* kDeclarations = "actions a b c; props t;";

/// `op` is a sign, a keyword or a name.
struct Tree {
  std::string op;
  std::vector<Tree> of;
};

struct Run {
  std::vector<std::string> steps;  ///< each is its actions' letters, sorted
  std::vector<bool> t;             ///< before each step, and after the last
};

inline int below(int n) {
  return *rc::gen::resize(100, rc::gen::inRange(0, n));
}

inline std::string pick(const std::vector<std::string>& from) {
  return from.at(
      static_cast<std::size_t>(below(static_cast<int>(from.size()))));
}

inline std::string any_step() {
  return pick({"", "a", "a", "b", "b", "c", "ab", "aa", "bc", "aabc"});
}

inline Tree any_guard(int depth) {
  const std::string op = depth == 0 ? "" : pick({"", "", "&", "+", "!"});
  if (op.empty()) return {pick({"a", "a", "b", "b", "c", "any"})};
  if (op == "!") return {op, {any_guard(depth - 1)}};
  return {op, {any_guard(depth - 1), any_guard(depth - 1)}};
}

inline Tree any_actions(int depth) {
  const std::string op =
      depth == 0 ? "" : pick({"", "", "", "?", ".", ".", "+", "*"});
  if (op.empty()) return any_guard(below(3));
  if (op == "?") return {pick({"t?", "!t?"})};
  if (op == "*") return {op, {any_actions(depth - 1)}};
  return {op, {any_actions(depth - 1), any_actions(depth - 1)}};
}

inline Tree any_clause(int depth) {
  if (depth == 0) return {pick({"true", "false", "false"})};
  const std::string op = pick({"O", "O", "F", "F", "[]", "xor", "always",
                               "eventually", "next", "and", "or", "until"});
  if (op == "xor") {
    Tree choice{op, {any_actions(2), any_actions(2)}};
    while (below(3) == 0) choice.of.push_back(any_actions(2));
    return choice;
  }
  if (op.size() == 1 || op == "[]")
    return {op, {any_actions(2), any_clause(depth - 1)}};
  if (op == "and" || op == "or" || op == "until")
    return {op, {any_clause(depth - 1), any_clause(depth - 1)}};
  return {op, {any_clause(depth - 1)}};
}

inline std::string text(const Tree& tree) {
  const auto& [op, of] = tree;
  if (of.empty()) return op;
  const std::string first = "(" + text(of[0]) + ")";
  if (op == "*") return first + op;
  if (of.size() == 1) return op + first;
  const std::string second = "(" + text(of[1]) + ")";
  if (op == "O" || op == "F") return op + first + " else " + second;
  if (op == "[]") return "[" + first + "]" + second;
  if (op != "xor") return first + " " + op + " " + second;
  std::string choices = "O" + first;
  for (std::size_t i = 1; i < of.size(); ++i)
    choices += " xor O(" + text(of[i]) + ")";
  return choices;
}

/// Each way that a guard matches a step, as the actions that it takes.
inline std::set<std::string> takings(const Tree& guard,
                                     const std::string& step) {
  const auto& [op, of] = guard;
  if (op == "any") return {""};
  if (op == "!")
    return takings(of[0], step).empty() ? std::set<std::string>{""}
                                        : std::set<std::string>{};
  std::set<std::string> ways;
  if (of.empty()) ways = {op};
  for (const Tree& each : of) {
    if (op == "+") ways.merge(takings(each, step));
  }
  for (const std::string& left :
       op == "&" ? takings(of[0], step) : std::set<std::string>{}) {
    for (const std::string& right : takings(of[1], step)) {
      std::string both = left + right;
      std::ranges::sort(both);
      ways.insert(both);
    }
  }
  std::erase_if(ways, [&](const std::string& way) {
    return !std::ranges::includes(step, way);
  });
  return ways;
}

struct Paths {
  std::set<std::size_t> ends;  ///< where each path that is completed ends
  std::size_t furthest = 0;    ///< where the last one to fail does so
};

inline Paths paths(const Tree& actions, const Run& run, std::size_t at) {
  const auto& [op, of] = actions;
  Paths all{.furthest = at};
  const auto add = [&](Paths more) {
    all.ends.merge(more.ends);
    all.furthest = std::max(all.furthest, more.furthest);
  };
  if (op == "+") {
    for (const Tree& each : of) add(paths(each, run, at));
  } else if (op == ".") {
    const Paths first = paths(of[0], run, at);
    all.furthest = first.furthest;
    for (const std::size_t end : first.ends) add(paths(of[1], run, end));
  } else if (op == "*") {
    all.ends = {at};
    for (std::size_t from = at; from <= run.steps.size(); ++from) {
      if (all.ends.contains(from)) add(paths(of[0], run, from));
    }
  } else if (op.ends_with('?')) {
    if (run.t[at] == (op == "t?")) all.ends = {at};
  } else if (at < run.steps.size() &&
             !takings(actions, run.steps[at]).empty()) {
    all.ends = {at + 1};
  }
  return all;
}

inline bool holds(const Tree& clause, const Run& run, std::size_t at = 0) {
  const std::string& op = clause.op;
  const std::vector<Tree>& of = clause.of;
  const bool last = at == run.steps.size();
  const auto now = [&](std::size_t i) { return holds(of[i], run, at); };
  const auto later = [&] { return !last && holds(clause, run, at + 1); };
  if (of.empty()) return op == "true";
  if (op == "and") return now(0) && now(1);
  if (op == "or") return now(0) || now(1);
  if (op == "next") return last || holds(of[0], run, at + 1);
  if (op == "always") return now(0) && (last || later());
  if (op == "eventually") return now(0) || later();
  if (op == "until") return now(1) || (now(0) && later());
  if (op == "xor") {
    return std::ranges::count_if(of, [&](const Tree& each) {
             return !paths(each, run, at).ends.empty();
           }) == 1;
  }
  const Paths first = paths(of[0], run, at);
  if (op == "O") {
    return !first.ends.empty() || (first.furthest < run.steps.size() &&
                                   holds(of[1], run, first.furthest + 1));
  }
  return std::ranges::all_of(
      first.ends, [&](std::size_t end) { return holds(of[1], run, end); });
}

/// As a log or a model writes it.
inline std::string step_text(const std::string& step) {
  std::string line;
  for (const char action : step)
    line += (line.empty() ? "" : "&") + std::string{action};
  return line.empty() ? "-" : line;
}

}  // namespace mondex::test::formulas
