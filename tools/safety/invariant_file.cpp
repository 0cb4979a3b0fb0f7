#include "tools/safety/invariant_file.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/split.hpp>
#include <boost/algorithm/string/trim.hpp>

#include "our_invariant.hpp"
#include "tools/io/text_file.hpp"
#include "world/errors.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::safety {
namespace {

using proofs::Argument;
using proofs::Clause;
using proofs::Family;

constexpr std::size_t kMaxBytes = 1U << 20U;
constexpr std::size_t kMaxClauses = 1000;
constexpr std::size_t kMaxRecoverySteps = 200;
constexpr const char* kRoom = "the card to be paid has room";
constexpr const char* kItself = "a card may pay itself";
constexpr const char* kThief = "with stolen cards";

/// A hint's words may have anything in them. This is what is left of them on a
/// line, where letter case and spaces mean nothing.
std::string plain(std::string_view words) {
  std::string text = world::folded(words);
  std::erase_if(text, [](char c) { return c == '#' || (c >= 0 && c <= ' '); });
  return text;
}

std::string lines_for(const Clause& clause, const proofs::AtomWords& words) {
  std::string text;
  const auto add = [&](const std::vector<std::size_t>& atoms, const char* first,
                       const char* later) {
    for (const std::size_t atom : atoms) {
      std::string said = words[clause.family].at(atom);
      std::ranges::replace_if(
          said, [](char c) { return c == '#' || (c >= 0 && c < ' '); }, ' ');
      text += fmt::format("  {} {}\n", std::exchange(first, later), said);
    }
  };
  add(clause.premises, clause.conclusions.empty() ? "never" : "if", "  and");
  add(clause.conclusions, clause.premises.empty() ? "always" : "  then",
      "  or");
  return text;
}

class Reader {
 public:
  Reader(std::string_view text, std::string_view file, const spec::Table& table,
         Argument empty)
      : lines_(text, file), table_(table), argument_(std::move(empty)) {}

  Argument read() && {
    if (!lines_.next_line() || !lines_.accept("invariant"))
      lines_.fail("a file from --save-invariant begins with 'invariant 1'");
    lines_.number("the format's version", 1, 1);
    read_question();
    while (lines_.next_line()) read_line();
    end_clause();
    return std::move(argument_);
  }

  /// Passes over each clause that has a fact which the protocol lacks.
  proofs::Clauses read_what_fits() && {
    is_lenient_ = true;
    lines_.next_line();
    lines_.take_rest();
    while (lines_.next_line()) {
      if (lines_.accept("recovery")) break;
      read_line();
    }
    end_clause();
    std::erase_if(argument_.invariant, [](const Clause& each) {
      return std::ranges::count(each.premises, kNoAtom) +
                 std::ranges::count(each.conclusions, kNoAtom) >
             0;
    });
    return std::move(argument_.invariant);
  }

 private:
  static constexpr std::size_t kNoAtom = SIZE_MAX;

  /// Where a clause has got to.
  enum class Part : std::uint8_t { none, condition, never, conclusion };

  /// An invariant for the other question would only fail, and not say why.
  void read_question() {
    const std::string rest =
        lines_.left().empty() ? "" : plain(lines_.take_rest());
    if (!rest.empty() && rest != plain(kThief))
      lines_.fail(fmt::format("only '{}' can follow the version", kThief));
    if (rest.empty() && table_.with_thief)
      lines_.fail("this invariant was saved without --stolen");
    if (!rest.empty() && !table_.with_thief)
      lines_.fail("this invariant is for --stolen");
  }

  void read_line() {
    const std::string word = world::folded(lines_.take("a keyword"));
    const std::string_view rest = lines_.take_rest();
    if (word == "and" && (part_ == Part::condition || part_ == Part::never)) {
      clause_.premises.push_back(atom(rest));
    } else if ((word == "then" && part_ == Part::condition) ||
               (word == "or" && part_ == Part::conclusion)) {
      clause_.conclusions.push_back(atom(rest));
      part_ = Part::conclusion;
    } else {
      end_clause();
      begin(word, rest);
    }
  }

  void begin(const std::string& word, std::string_view rest) {
    proofs::Recoveries& recoveries = argument_.recoveries;
    if (word == "for") {
      family_ = family(rest);
    } else if (word == "if" || word == "never") {
      clause_.premises = {atom(rest)};
      part_ = word == "if" ? Part::condition : Part::never;
    } else if (word == "always") {
      clause_.conclusions = {atom(rest)};
      part_ = Part::conclusion;
    } else if (word == "recovery") {
      recoveries.ways.push_back(recovery(rest));
    } else if (word == "suppose" && plain(rest) == plain(kRoom)) {
      recoveries.need_room = true;
    } else if (word == "suppose" && plain(rest) == plain(kItself)) {
      recoveries.to_itself = true;
    } else {
      lines_.fail(world::quoted(lines_.text()) + " cannot stand here");
    }
  }

  void end_clause() {
    if (part_ == Part::condition) lines_.fail("the last 'if' has no 'then'");
    if (std::exchange(part_, Part::none) == Part::none) return;
    clause_.family = family_.value_or(Family{});
    argument_.invariant.insert(std::exchange(clause_, {}));
    if (argument_.invariant.size() > kMaxClauses)
      lines_.fail(fmt::format("there are more than {} clauses", kMaxClauses));
  }

  [[nodiscard]] Family family(std::string_view about) const {
    for (const Family each : proofs::kFamilies) {
      if (plain(about) == plain(proofs::kAbout[each])) return each;
    }
    lines_.fail("no clause can be about " + world::quoted(about));
  }

  [[nodiscard]] std::size_t atom(std::string_view said) const {
    if (!family_)
      lines_.fail("a line such as 'for every payment' must come first");
    const std::vector<std::string>& words = argument_.words[*family_];
    const auto found = std::ranges::find(words, plain(said), plain);
    if (is_lenient_)
      return found == words.end()
                 ? kNoAtom
                 : static_cast<std::size_t>(found - words.begin());
    if (found == words.end()) {
      lines_.fail(fmt::format("this protocol has no fact '{}' about {}", said,
                              proofs::kAbout[*family_]));
    }
    if (std::ranges::count(words, plain(said), plain) > 1)
      lines_.fail(fmt::format("two facts read '{}'; reword a hint", said));
    return static_cast<std::size_t>(found - words.begin());
  }

  spec::Recovery recovery(std::string_view said) {
    std::vector<std::string> steps;
    boost::split(steps, said, [](char c) { return c == ','; });
    recovery_steps_ += steps.size();
    if (recovery_steps_ > kMaxRecoverySteps) {
      lines_.fail(fmt::format("the recoveries have more than {} steps",
                              kMaxRecoverySteps));
    }
    spec::Recovery way;
    for (const std::string& each : steps) way.push_back(step(each));
    return way;
  }

  [[nodiscard]] spec::HonestStep step(const std::string& said) const {
    for (const spec::Operation& row : table_.operations) {
      for (const spec::Party party : {spec::Party::payer, spec::Party::payee}) {
        if (spec::can_recover_by(row) &&
            plain(said) == plain(proofs::words_for(table_, {{party, row.op}})))
          return {party, row.op};
      }
    }
    lines_.fail("no recovery has the step " +
                world::quoted(boost::trim_copy(said)));
  }

  world::LineReader lines_;
  const spec::Table& table_;
  Argument argument_;
  std::optional<Family> family_;
  Clause clause_;
  Part part_ = Part::none;
  std::size_t recovery_steps_ = 0;
  bool is_lenient_ = false;
};

}  // namespace

std::string argument_text(const spec::Table& table, const Argument& argument) {
  std::string text = fmt::format(
      "# Check this with: mondex check --safety{} --invariant FILE\n"
      "invariant 1{}\n",
      table.with_thief ? " --stolen" : "",
      table.with_thief ? fmt::format(" {}", kThief) : "");
  std::optional<Family> family;
  for (const Clause& clause : argument.invariant) {
    if (std::exchange(family, clause.family) != clause.family)
      text += fmt::format("\nfor {}\n", proofs::kAbout[clause.family]);
    text += lines_for(clause, argument.words);
  }
  text += "\n";
  for (const spec::Recovery& way : argument.recoveries.ways)
    text += "recovery " + proofs::words_for(table, way) + "\n";
  if (argument.recoveries.need_room) text += fmt::format("suppose {}\n", kRoom);
  if (argument.recoveries.to_itself)
    text += fmt::format("suppose {}\n", kItself);
  return text;
}

InvariantFile::InvariantFile(const std::filesystem::path& path)
    : name(io::input_name(path)), text(io::read_text(path, kMaxBytes)) {}

/// The plain vocabulary makes for quicker proofs, so it is tried first.
Argument read_argument(const InvariantFile& file,
                       const spec::Protocol<proofs::Symbolic>& protocol,
                       const proofs::Conditions& conditions) {
  const auto read = [&](bool rich) {
    const proofs::Vocabulary vocabulary(protocol, conditions, rich);
    return Reader(file.text, file.name, protocol.table,
                  {vocabulary, atom_words(protocol, vocabulary)})
        .read();
  };
  try {
    return read(false);
  } catch (const world::BadInput&) {
    return read(true);
  }
}

proofs::Clauses clauses_like_ours(
    const spec::Protocol<proofs::Symbolic>& protocol,
    const proofs::Vocabulary& vocabulary) {
  if (protocol.table.from_nothing) return {};
  return Reader(protocol.table.with_thief ? kOursWithThief : kOurs,
                "our invariant", protocol.table,
                {vocabulary, atom_words(protocol, vocabulary)})
      .read_what_fits();
}

}  // namespace mondex::safety
