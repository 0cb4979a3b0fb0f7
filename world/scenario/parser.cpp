// Reads a scenario file.
#include "world/scenario/scenario.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "world/errors.hpp"
#include "world/scenario/expectation_reader.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::world {
namespace {

using spec::Op;
using spec::Takes;
using Name = Native::Name;

constexpr std::array<std::string_view, 6> kReserved = {
    "limits", "purse", "stranger", "expect", "issuer", "lose"};

/// This is a keyword only in a scenario in which it is no name.
constexpr std::string_view kStolen = "stolen";

/// The operations that a line may name after its first word.
struct Operations {
  std::vector<std::string_view> words;
  std::vector<spec::Operation> rows;
};

/// Those of ours that a variant has removed are still read, so that a scenario
/// written for our purse shows what the variant makes of it.
Operations operations_of(const spec::Table& table, spec::Performer by) {
  Operations found;
  const auto ours = spec::Table{}.operations.first(
      table.from_nothing ? 0 : spec::kOperations.size());
  for (const auto rows : {table.operations, ours}) {
    for (const spec::Operation& row : rows) {
      if (row.by != by || std::ranges::count(found.words, row.word) != 0) {
        continue;
      }
      found.words.push_back(row.word);
      found.rows.push_back(row);
    }
  }
  return found;
}

std::optional<Name> as_name(std::string_view label) {
  Name n = 0;
  std::from_chars(label.data(), label.data() + label.size(), n);
  return std::to_string(n) == label ? std::optional(n) : std::nullopt;
}

/// The numbers that some declaration has as its name.
std::set<Name> numbers_declared(std::string_view text) {
  std::set<Name> numbers;
  for (LineReader in(text, ""); in.next_line();) {
    const bool declares =
        in.accept("purse") || in.accept("stranger") || in.accept(kStolen);
    if (declares && !in.left().empty()) {
      if (const std::optional<Name> n = as_name(in.left().front()))
        numbers.insert(*n);
    }
    if (!in.left().empty()) in.take_rest();
  }
  return numbers;
}

class Parser {
 public:
  Parser(std::string_view text, std::string_view file, const spec::Table& table)
      : in_(text, file),
        scenario_{.labels = Labels(table)},
        of_purses_(operations_of(table, spec::Performer::purse)),
        of_issuer_(operations_of(table, spec::Performer::issuer)),
        numbered_(numbers_declared(text)) {}

  Scenario parse() {
    while (in_.next_line()) any_line();
    if (scenario_.balances.empty()) {
      in_.fail("there is no purse; declare one like 'purse alice 10'");
    }
    return std::move(scenario_);
  }

  Scenario continuation(const Scenario& so_far) {
    adopt(so_far);
    steps_ = so_far.lines.size();
    while (in_.next_line()) any_line();
    return std::move(scenario_);
  }

  Expectation condition(const Scenario& setting) {
    adopt(setting);
    if (!in_.next_line()) in_.fail("what to find is missing");
    in_.accept("expect");
    if (in_.accept("accepted") || in_.accept("refused")) {
      in_.fail("that is about a step, and a condition is about a state");
    }
    const std::string text =
        fmt::format("expect {}", fmt::join(in_.left(), " "));
    Expectation e = expectation();
    e.text = text;
    if (in_.next_line()) in_.fail("a condition has one line");
    return e;
  }

 private:
  void adopt(const Scenario& setting) {
    scenario_ = {setting.limits, setting.labels, setting.balances};
    scenario_.stolen = setting.stolen;
    for (const auto& [n, label] : setting.labels.by_name()) add_name(label, n);
  }

  void any_line() {
    if (in_.accept("limits")) {
      limits();
    } else if (in_.accept("purse")) {
      purse();
    } else if (in_.accept("stranger")) {
      declare();
    } else if (!is_stolen_a_name_ && in_.accept(kStolen)) {
      stolen();
    } else if (in_.accept("expect")) {
      scenario_.last_expectations().push_back(expectation());
    } else {
      step();
    }
  }

  // Declarations.

  void limits() {
    if (has_limits_ || steps_ != 0) {
      in_.fail("limits come once, before the first step");
    }
    has_limits_ = true;
    std::set<std::string> given;
    while (!in_.left().empty()) {
      const std::string_view key = in_.left().front();
      if (!given.insert(folded(key)).second)
        in_.fail(quoted(key) + " is given twice");
      limit(scenario_.limits);
    }
    for (const auto& entry : scenario_.balances) check_balance(entry.first);
  }

  void limit(Limits<>& limits) {
    if (in_.accept("max-balance")) {
      limits.max_balance = in_.number("max-balance", UINT64_MAX);
    } else if (in_.accept("max-seq")) {
      limits.max_seq = read_.small("max-seq");
    } else if (in_.accept("log-capacity")) {
      limits.log_capacity =
          static_cast<Native::Count>(in_.number("log-capacity", kLogSlots, 1));
    } else {
      in_.fail(quoted(in_.take("")) +
               " is not max-balance, max-seq or log-capacity");
    }
  }

  void purse() {
    const Name n = declare();
    scenario_.balances[n] = in_.number("a balance", UINT64_MAX);
    check_balance(n);
  }

  void stolen() {
    scenario_.stolen.insert(declare());
    check_stolen_is_no_name();
  }

  void check_stolen_is_no_name() const {
    if (is_stolen_a_name_ && !scenario_.stolen.empty())
      in_.fail("'stolen' cannot be a name where a card is stolen");
  }

  void add_name(std::string_view label, Name n) {
    names_.emplace(label, n);
    is_stolen_a_name_ |= folded(label) == kStolen;
    check_stolen_is_no_name();
  }

  void check_balance(Name n) const {
    if (scenario_.balances.at(n) <= scenario_.limits.max_balance) return;
    in_.fail(fmt::format("the balance of {} is above max-balance {}",
                         quoted(scenario_.labels.text(n)),
                         scenario_.limits.max_balance));
  }

  Name declare() {
    const std::string_view label = in_.take("a name");
    if (std::ranges::count(kReserved, folded(label)) != 0) {
      in_.fail(quoted(label) + " is a keyword, so it cannot be a name");
    }
    if (label.size() > kMaxNameBytes) {
      in_.fail(fmt::format("a name has at most {} bytes", kMaxNameBytes));
    }
    if (names_.size() == kMaxScenarioNames) {
      in_.fail(
          fmt::format("a scenario has at most {} names", kMaxScenarioNames));
    }
    if (names_.contains(label)) in_.fail(quoted(label) + " is declared twice");
    const Name n = number_for(label);
    add_name(label, n);
    scenario_.labels.add(n, std::string(label));
    return n;
  }

  /// A name that is a number is that number. Any other gets the least that is
  /// free.
  [[nodiscard]] Name number_for(std::string_view label) const {
    const auto& taken = scenario_.labels.by_name();
    if (const std::optional<Name> own = as_name(label)) {
      if (!taken.contains(*own)) return *own;
      in_.fail(fmt::format("{} has the number {} already",
                           quoted(taken.at(*own)), *own));
    }
    Name n = 1;
    while (taken.contains(n) || numbered_.contains(n)) ++n;
    return n;
  }

  // Steps.

  void step() {
    if (steps_++ == kMaxScenarioSteps) {
      in_.fail(
          fmt::format("a scenario has at most {} steps", kMaxScenarioSteps));
    }
    Line& line = scenario_.lines.emplace_back(Line{.line = in_.line()});
    if (in_.accept("issuer")) {
      const spec::Operation& row = in_.accept("authorize")
                                       ? scenario_.labels.table()[Op::authorise]
                                       : operation(of_issuer_);
      line.step.actor = read_.name();
      arguments(line, row);
    } else if (in_.accept("lose")) {
      arguments(line, scenario_.labels.table()[Op::lose]);
    } else {
      line.step.actor = read_.name();
      arguments(line, operation(of_purses_));
    }
  }

  const spec::Operation& operation(const Operations& choices) {
    return choices.rows[in_.one_of("an operation", choices.words)];
  }

  void arguments(Line& line, const spec::Operation& row) {
    spec::Step<>& step = line.step;
    step.op = row.op;
    switch (row.takes) {
      case Takes::nothing: break;
      case Takes::start:
        step.start = {read_.name(), in_.number("a value", UINT64_MAX),
                      read_.small("the other purse's sequence number")};
        break;
      case Takes::amount: step.number = read_.small("an amount"); break;
      case Takes::index: step.number = read_.small("an index"); break;
      case Takes::payment: step.payment = payment_in(line, row.consumes); break;
      case Takes::clear: clear(line); break;
      case Takes::records: step.clear = {step.actor, read_.payments()}; break;
      case Takes::message: message(line); break;
    }
    for (const spec::FieldRow& field : row.arguments) {
      std::ranges::copy(read_.words(field), back_inserter(step.arguments));
    }
  }

  /// A line that names no payment means the latest message of its kind. A
  /// result must be named, since it has an owner too.
  Payment<> payment_in(Line& line, Kind kind) {
    const std::size_t own =
        scenario_.labels.table()[line.step.op].arguments.size();
    if (kind == Kind::result || kind == Kind::none || in_.left().size() > own)
      return read_.payment();
    line.latest = kind;
    return {};
  }

  void clear(Line& line) {
    line.latest_clear = in_.left().empty();
    if (line.latest_clear) return;
    const bool named =
        line.step.op == Op::lose || names_.contains(in_.left()[0]);
    line.step.clear = {named ? read_.name() : line.step.actor,
                       read_.payments()};
  }

  void message(Line& line) {
    const auto kinds = scenario_.labels.table().kinds;
    std::vector<std::string_view> words;
    for (const spec::MessageKind& row : kinds) words.push_back(row.word);
    words.emplace_back("clear");
    const std::size_t index = in_.one_of("a message", words);
    if (index == kinds.size()) return clear(line);
    const Kind kind = kinds[index].kind;
    line.step.lost = {kind, kind == Kind::result ? read_.name() : 0,
                      payment_in(line, kind)};
  }

  Expectation expectation() {
    Expectation e = read_expectation(in_, read_, scenario_);
    if (steps_ == 0 && e.of == Expectation::Of::outcome) {
      in_.fail("no step comes before this");
    }
    return e;
  }

  LineReader in_;
  Scenario scenario_;
  Operations of_purses_;
  Operations of_issuer_;
  std::set<Name> numbered_;
  ValueReader::Names names_;
  ValueReader read_{in_, names_};
  bool has_limits_ = false;
  bool is_stolen_a_name_ = false;
  std::size_t steps_ = 0;
};

/// The cause alone, for a text that is in no file.
std::string_view without_place(const BadInput& error) {
  const std::string_view message = error.what();
  return message.substr(message.find(' ') + 1);
}

}  // namespace

Scenario parse_scenario(std::string_view text, std::string_view file,
                        const spec::Table& table) {
  return Parser(text, file, table).parse();
}

Scenario parse_line(std::string_view text, const Scenario& so_far) {
  try {
    return Parser(text, "", so_far.labels.table()).continuation(so_far);
  } catch (const BadInput& error) {
    throw BadInput(std::string(without_place(error)));
  }
}

Expectation parse_condition(std::string_view text, const Scenario& setting) {
  try {
    return Parser(text, "", setting.labels.table()).condition(setting);
  } catch (const BadInput& error) {
    std::vector<std::string> purses;
    for (const auto& each : setting.labels.by_name())
      purses.push_back(each.second);
    throw BadInput(fmt::format("in the condition {}: {} (the purses are {})",
                               quoted(text), without_place(error),
                               fmt::join(purses, ", ")));
  }
}

}  // namespace mondex::world
