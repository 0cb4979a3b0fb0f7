// Reads a scenario file.
#include "world/scenario/scenario.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <set>

#include "world/errors.hpp"
#include "world/text/line_reader.hpp"

namespace mondex::world {
namespace {

using spec::Op;
using spec::Takes;
using Name = Native::Name;

constexpr std::array<std::string_view, 6> kReserved = {
    "limits", "purse", "stranger", "expect", "issuer", "lose"};

/// The operations that a line may name after its first word.
struct Operations {
  std::vector<std::string_view> words;
  std::vector<spec::Operation> rows;
};

/// Those of ours that a variant has removed are still read, so that a scenario
/// written for our purse shows what the variant makes of it.
Operations operations_of(const spec::Table& table, spec::Performer by) {
  Operations found;
  for (const auto rows : {table.operations, spec::Table{}.operations}) {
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

template <class E>
void add_words(std::vector<std::string_view>& words) {
  for (const E value : every<E>()) words.push_back(word(value));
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
    if ((in.accept("purse") || in.accept("stranger")) && !in.left().empty()) {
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
  using Of = Expectation::Of;

  void adopt(const Scenario& setting) {
    scenario_ = {setting.limits, setting.labels, setting.balances};
    for (const auto& [n, label] : setting.labels.by_name()) names_[label] = n;
  }

  void any_line() {
    if (in_.accept("limits")) {
      limits();
    } else if (in_.accept("purse")) {
      purse();
    } else if (in_.accept("stranger")) {
      declare();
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
      limits.max_seq = small("max-seq");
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
    names_.emplace(label, n);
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

  // Values.

  std::uint32_t small(std::string_view what) {
    return static_cast<std::uint32_t>(in_.number(what, UINT32_MAX));
  }

  [[nodiscard]] Name known(std::string_view label) const {
    const auto found = names_.find(label);
    if (found != names_.end()) return found->second;
    in_.fail(quoted(label) + " is not declared as a purse or a stranger");
  }

  Name name() { return known(in_.take("a name")); }

  // A payment is cut from the right, since a name may have any of these signs
  // in it.
  Payment<> payment() {
    const std::string_view whole = in_.take("a payment");
    std::string_view rest = whole;
    const auto field = [&](char sign, const char* what, std::uint64_t max) {
      const std::size_t at = rest.rfind(sign);
      if (at == std::string_view::npos || whole.find('>') > at ||
          at + 1 == rest.size()) {
        in_.fail(quoted(whole) +
                 " is not a payment like alice>bob:3@0,0, with no spaces");
      }
      const std::uint64_t number =
          in_.as_number(rest.substr(at + 1), what, max);
      rest = rest.substr(0, at);
      return number;
    };
    Payment<> p;
    p.payee_seq = static_cast<Native::Seq>(field(',', "a number", UINT32_MAX));
    p.payer_seq = static_cast<Native::Seq>(field('@', "a number", UINT32_MAX));
    p.value = field(':', "a value", UINT64_MAX);
    std::size_t arrow = rest.find('>');
    for (auto at = arrow; at <= kMaxNameBytes; at = rest.find('>', at + 1)) {
      if (names_.contains(rest.substr(0, at)) &&
          names_.contains(rest.substr(at + 1))) {
        arrow = at;
      }
    }
    p.payer = known(rest.substr(0, arrow));
    p.payee = known(rest.substr(arrow + 1));
    return p;
  }

  Log<> payments() {
    Log<> set;
    do {
      const Payment<> p = payment();
      if (spec::contains(set, p)) continue;
      if (set.size == kLogSlots) {
        in_.fail(fmt::format("a clear has at most {} records", kLogSlots));
      }
      set.append(p);
    } while (!in_.left().empty());
    return set;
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
      line.step.actor = name();
      arguments(line, row);
    } else if (in_.accept("lose")) {
      arguments(line, scenario_.labels.table()[Op::lose]);
    } else {
      line.step.actor = name();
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
        step.start = {name(), in_.number("a value", UINT64_MAX),
                      small("the other purse's sequence number")};
        break;
      case Takes::amount: step.number = small("an amount"); break;
      case Takes::index: step.number = small("an index"); break;
      case Takes::payment: step.payment = payment_in(line, row.consumes); break;
      case Takes::clear: clear(line); break;
      case Takes::records: step.clear = {step.actor, payments()}; break;
      case Takes::message: message(line); break;
    }
  }

  /// A line that names no payment means the latest message of its kind. A
  /// result must be named, since it has an owner too.
  Payment<> payment_in(Line& line, Kind kind) {
    if (kind == Kind::result || !in_.left().empty()) return payment();
    line.latest = kind;
    return {};
  }

  void clear(Line& line) {
    line.latest_clear = in_.left().empty();
    if (line.latest_clear) return;
    const bool named =
        line.step.op == Op::lose || names_.contains(in_.left()[0]);
    line.step.clear = {named ? name() : line.step.actor, payments()};
  }

  void message(Line& line) {
    const auto kinds = scenario_.labels.table().kinds;
    std::vector<std::string_view> words;
    for (const spec::MessageKind& row : kinds) words.push_back(row.word);
    words.emplace_back("clear");
    const std::size_t index = in_.one_of("a message", words);
    if (index == kinds.size()) return clear(line);
    const Kind kind = kinds[index].kind;
    line.step.lost = {kind, kind == Kind::result ? name() : 0,
                      payment_in(line, kind)};
  }

  // Expectations.

  Expectation expectation() {
    Expectation e{.text = in_.text(), .line = in_.line()};
    if (in_.accept("accepted")) {
      e.value = "accepted";
    } else if (in_.accept("refused")) {
      e.value = in_.left().empty() ? "refused" : refusal();
    } else {
      subject(e);
      e.value = e.of == Of::status ? status() : in_.decimal();
    }
    if (steps_ == 0 && e.of == Of::outcome) {
      in_.fail("no step comes before this");
    }
    return e;
  }

  void subject(Expectation& e) {
    static const std::map<std::string, Of> kSubjects{
        {"inpurses", Of::in_purses}, {"intransit", Of::in_transit},
        {"lost", Of::lost},          {".balance", Of::balance},
        {".status", Of::status},     {".nextseq", Of::next_seq},
        {".next", Of::next_seq},     {".log", Of::log},
        {".lost", Of::lost_by}};
    const std::string_view text = in_.take("what to expect");
    const std::size_t dot = text.rfind('.');
    const bool field = dot != std::string_view::npos;
    const auto found = kSubjects.find(folded(text.substr(field ? dot : 0)));
    if (found == kSubjects.end()) {
      in_.fail(quoted(text) +
               " is not accepted, refused, in-purses, in-transit, lost, or a "
               "purse's .balance, .status, .next-seq, .log or .lost");
    }
    e.of = found->second;
    if (!field) return;
    e.purse = known(text.substr(0, dot));
    if (!scenario_.balances.contains(e.purse)) {
      in_.fail(quoted(text.substr(0, dot)) + " is a stranger, not a purse");
    }
  }

  std::string refusal() {
    std::vector<std::string_view> words;
    add_words<Refusal>(words);
    add_words<spec::Barrier>(words);
    return std::string(words[in_.one_of("a refusal", words)]);
  }

  std::string status() {
    std::vector<std::string_view> words;
    add_words<Status>(words);
    return std::string(words[in_.one_of("a status", words)]);
  }

  LineReader in_;
  Scenario scenario_;
  Operations of_purses_;
  Operations of_issuer_;
  std::set<Name> numbered_;
  std::map<std::string_view, Name> names_;
  bool has_limits_ = false;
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
