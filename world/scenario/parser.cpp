// Reads a scenario file.
#include "world/scenario/scenario.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>

#include "world/text/line_reader.hpp"

namespace mondex::world {
namespace {

using spec::Op;
using Name = Native::Name;
using Of = Expectation::Of;

constexpr std::array<std::string_view, 6> kReserved = {
    "limits", "purse", "stranger", "expect", "issuer", "lose"};

class Parser {
 public:
  Parser(std::string_view text, std::string_view file) : in_(text, file) {}

  Scenario parse() {
    while (in_.next_line()) {
      if (in_.accept("limits")) {
        limits();
      } else if (in_.accept("purse")) {
        purse();
      } else if (in_.accept("stranger")) {
        declare();
      } else if (in_.accept("expect")) {
        expect();
      } else {
        step();
      }
    }
    if (scenario_.balances.empty()) {
      in_.fail("there is no purse; declare one like 'purse alice 10'");
    }
    return std::move(scenario_);
  }

 private:
  // Declarations.

  void limits() {
    if (has_limits_ || !scenario_.lines.empty()) {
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
    if (!names_.emplace(label, names_.size() + 1).second) {
      in_.fail(quoted(label) + " is declared twice");
    }
    scenario_.labels.add(names_.size(), std::string(label));
    return names_.size();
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

  // It is cut from the right, since a name may have any of these signs in it.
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
    if (scenario_.lines.size() == kMaxScenarioSteps) {
      in_.fail(
          fmt::format("a scenario has at most {} steps", kMaxScenarioSteps));
    }
    Line& line = scenario_.lines.emplace_back(Line{.line = in_.line()});
    if (in_.accept("issuer")) {
      issuer_step(line.step);
    } else if (in_.accept("lose")) {
      lose(line);
    } else {
      purse_step(line);
    }
  }

  void purse_step(Line& line) {
    spec::Step<>& step = line.step;
    step.actor = name();
    const std::string_view text = in_.take("an operation");
    const std::optional<Op> op = lookup(text, Op::start_from, Op::resend);
    if (!op) {
      in_.fail(quoted(text) +
               " is not startFrom, startTo, req, val, ack, abort, increase, "
               "read, clear or resend");
    }
    step.op = *op;
    if (spec::is_start(*op)) {
      step.start = {name(), in_.number("a value", UINT64_MAX),
                    small("the other purse's sequence number")};
    } else if (*op == Op::increase || *op == Op::read) {
      step.number = small(*op == Op::read ? "an index" : "an amount");
    } else if (*op == Op::clear) {
      clear(line);
    } else if (const auto kind = lookup(text, Kind::req, Kind::ack)) {
      step.payment = payment_or_latest(line, *kind);
    }
  }

  Payment<> payment_or_latest(Line& line, Kind kind) {
    if (!in_.left().empty()) return payment();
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

  void issuer_step(spec::Step<>& step) {
    if (in_.accept("archive")) {
      step = {.op = Op::archive, .actor = name(), .payment = payment()};
    } else if (in_.accept("authorise") || in_.accept("authorize")) {
      step = {.op = Op::authorise, .actor = name()};
      step.clear = {step.actor, payments()};
    } else {
      in_.fail(quoted(in_.take("archive or authorise")) +
               " is not archive or authorise");
    }
  }

  void lose(Line& line) {
    line.step.op = Op::lose;
    if (in_.accept("clear")) return clear(line);
    const std::string_view text = in_.take("a message");
    const std::optional<Kind> kind = lookup(text, Kind::req, Kind::result);
    if (!kind)
      in_.fail(quoted(text) + " is not req, val, ack, result or clear");
    line.step.lost = *kind == Kind::result
                         ? Message<>{*kind, name(), payment()}
                         : Message<>{*kind, 0, payment_or_latest(line, *kind)};
  }

  // Expectations.

  void expect() {
    Expectation e{.text = in_.text(), .line = in_.line()};
    if (in_.accept("accepted")) {
      e.value = "accepted";
    } else if (in_.accept("refused")) {
      e.value = in_.left().empty() ? "refused" : refusal();
    } else {
      subject(e);
      e.value = e.of == Of::status ? status() : in_.decimal();
    }
    if (scenario_.lines.empty() && e.of == Of::outcome) {
      in_.fail("no step comes before this");
    }
    auto& list = scenario_.lines.empty() ? scenario_.expectations
                                         : scenario_.lines.back().expectations;
    list.push_back(std::move(e));
  }

  void subject(Expectation& e) {
    static const std::map<std::string, Of> kSubjects{
        {"inpurses", Of::in_purses}, {"intransit", Of::in_transit},
        {"lost", Of::lost},          {".balance", Of::balance},
        {".status", Of::status},     {".nextseq", Of::next_seq},
        {".next", Of::next_seq},     {".log", Of::log}};
    const std::string_view text = in_.take("what to expect");
    const std::size_t dot = text.rfind('.');
    const bool field = dot != std::string_view::npos;
    const auto found = kSubjects.find(folded(text.substr(field ? dot : 0)));
    if (found == kSubjects.end()) {
      in_.fail(quoted(text) +
               " is not accepted, refused, in-purses, in-transit, lost, or a "
               "purse's .balance, .status, .next-seq or .log");
    }
    e.of = found->second;
    if (!field) return;
    e.purse = known(text.substr(0, dot));
    if (!scenario_.balances.contains(e.purse)) {
      in_.fail(quoted(text.substr(0, dot)) + " is a stranger, not a purse");
    }
  }

  std::string refusal() {
    const std::string_view text = in_.take("");
    const auto own = lookup(text, Refusal::own_name, Refusal::not_waiting);
    const auto barrier =
        lookup(text, spec::Barrier::stranger, spec::Barrier::not_archived);
    if (own) return std::string(word(*own));
    if (barrier) return std::string(word(*barrier));
    in_.fail(fmt::format(
        "{} is not a refusal: {}, {}", quoted(text),
        list_words(Refusal::own_name, Refusal::not_waiting),
        list_words(spec::Barrier::stranger, spec::Barrier::not_archived)));
  }

  std::string status() {
    const std::string_view text = in_.take("a status");
    const auto found = lookup(text, Status::ea_from, Status::epa);
    if (!found)
      in_.fail(quoted(text) + " is not eaFrom, eaTo, epr, epv or epa");
    return std::string(word(*found));
  }

  LineReader in_;
  Scenario scenario_;
  std::map<std::string_view, Name> names_;
  bool has_limits_ = false;
};

}  // namespace

Scenario parse_scenario(std::string_view text, std::string_view file) {
  return Parser(text, file).parse();
}

}  // namespace mondex::world
