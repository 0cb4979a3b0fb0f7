// Cutting out a start shifts every later sequence number of its purse, and a
// smaller value must be smaller in every message that carries it. So each edit
// here keeps the rest of the run consistent.
#include "props/fuzz/shrink.hpp"

#include <rapidcheck/seq/Create.h>
#include <rapidcheck/seq/Transform.h>
#include <rapidcheck/shrinkable/Create.h>

#include <functional>
#include <set>
#include <utility>

#include "spec/machines/concrete.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::props {
namespace {

using world::Scenario;
using Name = Native::Name;
using Seq = Native::Seq;
using Value = Native::Value;
using Edit = std::function<void(Scenario&)>;

/// Calls `on_party(name, its number)` and `on_value` wherever a step has them.
void for_each_field(const Scenario& run, spec::Step<>& step, auto&& on_party,
                    auto&& on_value) {
  const auto payment = [&](Payment<>& p) {
    if (p == Payment<>{}) return;
    on_party(p.payer, p.payer_seq);
    on_party(p.payee, p.payee_seq);
    on_value(p.value);
  };
  // Names count from 1, so a step that takes no start has 0 here.
  if (step.start.other != 0) {
    on_party(step.start.other, step.start.seq);
    on_value(step.start.value);
  }
  payment(step.payment);
  payment(step.lost.payment);
  for (Payment<>& p : step.clear.code.records.items) payment(p);
  for (const spec::FieldRow& field : run.labels.table()[step.op].arguments) {
    spec::for_each_word(field, [&](spec::Type type, std::size_t place) {
      Seq unused = 0;
      std::uint64_t& word = step.arguments[place];
      if (type == spec::Type::name && word != 0) on_party(word, unused);
      if (type == spec::Type::value) on_value(word);
    });
  }
}

void for_each_name(Scenario& run, auto&& visit) {
  for (world::Line& line : run.lines) {
    spec::Step<>& step = line.step;
    for (Name* n : {&step.actor, &step.clear.name, &step.lost.name}) {
      if (*n != 0) visit(*n);
    }
    for_each_field(run, step, [&](Name& n, Seq&) { visit(n); }, [](Value&) {});
  }
}

void for_each_value(Scenario& run, auto&& visit) {
  for (world::Line& line : run.lines) {
    for_each_field(run, line.step, [](Name&, Seq&) {}, visit);
  }
}

/// What a step did to its actor's counter.
struct Advance {
  Name actor;
  Seq from;
  Seq by;
  bool accepted;
};
using Advances = std::vector<Advance>;

Advances advances_of(const spec::Protocol<>& protocol, const Scenario& run) {
  Advances advances;
  world::World world = world::initial_world(run);
  for (const world::Line& line : run.lines) {
    const Name actor = line.step.actor;
    const Seq from = world.purse(actor).next_seq;
    const spec::Effect<> effect = spec::perform(protocol, world, line.step);
    const Seq to = std::max(effect.purse.next_seq, from);
    advances.push_back({actor, from, to - from, effect.accepted()});
    world.apply(actor, effect);
  }
  return advances;
}

enum class Numbers : std::uint8_t { keep, close_up, close_up_with_limit };
constexpr std::array kRenumberings = {
    Numbers::close_up, Numbers::close_up_with_limit, Numbers::keep};

/// Sequence numbers that each purse no longer uses.
using Gaps = std::map<Name, Advances>;

void close_gaps(Scenario& run, Gaps gaps, Numbers numbers) {
  if (numbers == Numbers::keep) return;
  const auto closed_up = [&](Name n, Seq seq) {
    Seq shift = 0;
    for (const Advance& gap : gaps[n]) {
      if (gap.from < seq) shift += std::min(gap.by, seq - gap.from);
    }
    return seq - std::min(shift, seq);
  };
  for (world::Line& line : run.lines) {
    for_each_field(
        run, line.step, [&](Name& n, Seq& seq) { seq = closed_up(n, seq); },
        [](Value&) {});
  }
  if (numbers == Numbers::close_up_with_limit && !run.lines.empty()) {
    run.limits.max_seq =
        closed_up(run.lines.back().step.actor, run.limits.max_seq);
  }
}

/// Cuts out the steps that `doomed(index)` picks.
void cut(Scenario& run, const Advances& advances, Numbers numbers,
         auto&& doomed) {
  Gaps gaps;
  std::vector<world::Line> kept;
  for (std::size_t i = 0; i < run.lines.size(); ++i) {
    if (!doomed(i)) {
      kept.push_back(run.lines[i]);
    } else if (advances[i].by != 0) {
      gaps[advances[i].actor].push_back(advances[i]);
    }
  }
  run.lines = std::move(kept);
  close_gaps(run, std::move(gaps), numbers);
}

void add_cuts(std::vector<Edit>& edits, const spec::Protocol<>& protocol,
              const Scenario& run) {
  const auto advances = std::make_shared<Advances>(advances_of(protocol, run));
  const auto add = [&](const auto& doomed) {
    for (const Numbers numbers : kRenumberings) {
      edits.emplace_back(
          [=](Scenario& s) { cut(s, *advances, numbers, doomed); });
    }
  };
  const std::size_t size = run.lines.size();
  for (std::size_t keep = 1; keep < size; keep *= 2) {
    edits.emplace_back([=](Scenario& s) { s.lines.resize(keep); });
  }
  add([=](std::size_t i) { return i + 1 < size && !(*advances)[i].accepted; });
  for (const auto& entry : run.balances) {
    add([=, n = entry.first](std::size_t i) {
      return (*advances)[i].actor == n;
    });
  }
  for (std::size_t width = size / 2; width > 0;
       width = width > 8 ? width / 2 : width - 1) {
    const std::size_t stride = width > 8 ? width : 1;
    for (std::size_t end = size; end >= width; end -= stride) {
      add([=](std::size_t i) { return i < end && i + width >= end; });
    }
  }
}

void drop_unused_names(Scenario& run) {
  std::map<Name, Name> renamed;
  for_each_name(run, [&](Name& n) {
    n = renamed.try_emplace(n, renamed.size() + 1).first->second;
  });
  std::map<Name, Value> balances;
  const std::set<Name> stolen = std::exchange(run.stolen, {});
  run.labels = world::Labels(run.labels.table());
  for (const auto& [was, is] : renamed) {
    const bool authentic = run.balances.contains(was);
    if (authentic) balances[is] = run.balances[was];
    if (stolen.contains(was)) run.stolen.insert(is);
    const std::size_t strangers =
        run.labels.by_name().size() + 1 - balances.size();
    run.labels.add(
        is, authentic ? world::stock_name(is)
                      : "mallory" +
                            (strangers == 1 ? "" : std::to_string(strangers)));
  }
  run.balances = balances;
}

void add_fewer_names(std::vector<Edit>& edits, const Scenario& run) {
  edits.emplace_back(drop_unused_names);
  for (const Name n : run.stolen)
    edits.emplace_back([n](Scenario& s) { s.stolen.erase(n); });
  for (const auto& kept : run.balances) {
    for (const auto& merged : run.labels.by_name()) {
      if (merged.first == kept.first) continue;
      edits.emplace_back([from = merged.first, to = kept.first](Scenario& s) {
        for_each_name(s, [&](Name& n) { n = n == from ? to : n; });
        drop_unused_names(s);
      });
    }
  }
}

Edit replace_value(Value large, Value small) {
  return [=](Scenario& s) {
    for_each_value(
        s, [&](Value& value) { value = value == large ? small : value; });
  };
}

Edit cap_balances(Value cap) {
  return [=](Scenario& s) {
    s.limits.max_balance = cap;
    for (auto& entry : s.balances) entry.second = std::min(entry.second, cap);
  };
}

Edit set_balance(Name n, Value balance) {
  return [=](Scenario& s) { s.balances[n] = balance; };
}

std::set<Value> values_of(Scenario run) {
  std::set<Value> values;
  for_each_value(run, [&](Value& value) { values.insert(value); });
  return values;
}

void add_smaller_numbers(std::vector<Edit>& edits, const Scenario& run) {
  for (const Native::Count capacity : {1U, 2U, run.limits.log_capacity - 1}) {
    edits.emplace_back([=](Scenario& s) { s.limits.log_capacity = capacity; });
  }
  const std::set<Value> values = values_of(run);
  for (const Value small : {1U, 2U, 3U}) {
    edits.emplace_back([=](Scenario& s) {
      for_each_value(s, [&](Value& value) { value = std::min(value, small); });
    });
    for (const Value large : values)
      edits.push_back(replace_value(large, small));
  }
  for (const Value small : {0U, 1U, 2U, 10U}) {
    edits.push_back(cap_balances(small));
    for (const auto& entry : run.balances)
      edits.push_back(set_balance(entry.first, small));
  }
  for (const Seq small : {1U, 2U, 9U}) {
    edits.emplace_back([=](Scenario& s) { s.limits.max_seq = small; });
  }
}

/// The number less a half, less a quarter, and so on to about a thousandth.
/// With finer cuts, two large numbers that must stay close would creep down in
/// turns for ever.
template <class Number>
std::vector<Number> bisections(Number number) {
  std::vector<Number> smaller;
  for (Number less = number - number / 2; less > number / 2048; less /= 2) {
    smaller.push_back(number - less);
  }
  return smaller;
}

/// These edits find the threshold at which a fault begins.
void add_bisected_amounts(std::vector<Edit>& edits, const Scenario& run) {
  for (const Value cap : bisections(run.limits.max_balance))
    edits.push_back(cap_balances(cap));
  for (const Value large : values_of(run)) {
    for (const Value small : bisections(large))
      edits.push_back(replace_value(large, small));
  }
  for (const auto& [n, large] : run.balances) {
    for (const Value small : bisections(large))
      edits.push_back(set_balance(n, small));
  }
}

/// Lowers the amount of an increase or the index of a read.
Edit lower_number(std::size_t index, Seq small, Advance was, Numbers numbers) {
  return [=](Scenario& s) {
    s.lines[index].step.number = small;
    if (was.by <= small) return;
    const Advance gap{was.actor, was.from + small, was.by - small, true};
    close_gaps(s, {{was.actor, {gap}}}, numbers);
  };
}

void add_bisected_numbers(std::vector<Edit>& edits, const Advances& advances,
                          const Scenario& run) {
  for (std::size_t i = 0; i < run.lines.size(); ++i) {
    for (const Seq small : bisections(run.lines[i].step.number)) {
      for (const Numbers numbers : kRenumberings) {
        edits.push_back(lower_number(i, small, advances[i], numbers));
      }
    }
  }
}

/// Orders runs from simple to complex.
auto complexity(Scenario run) {
  spec::Wide amounts = run.limits.max_balance;
  for_each_value(run, [&](Value& value) { amounts += value; });
  for (const auto& entry : run.balances) amounts += entry.second;
  for (const world::Line& line : run.lines) amounts += line.step.number;
  return std::tuple(run.lines.size(), run.labels.by_name().size(),
                    run.stolen.size(), run.limits.log_capacity, amounts,
                    run.limits.max_seq);
}

bool is_legal(const Scenario& run) {
  return !run.balances.empty() && run.limits.log_capacity >= 1 &&
         std::ranges::all_of(run.balances, [&](const auto& entry) {
           return entry.second <= run.limits.max_balance;
         });
}

}  // namespace

rc::Seq<Scenario> simpler_runs(const spec::Protocol<>& protocol,
                               const Scenario& run) {
  std::vector<Edit> edits;
  add_cuts(edits, protocol, run);
  add_fewer_names(edits, run);
  add_smaller_numbers(edits, run);
  add_bisected_amounts(edits, run);
  add_bisected_numbers(edits, advances_of(protocol, run), run);
  const auto apply = [run](const Edit& edit) {
    Scenario edited = run;
    edit(edited);
    return edited;
  };
  const auto simpler = [limit = complexity(run)](const Scenario& edited) {
    return is_legal(edited) && complexity(edited) < limit;
  };
  return rc::seq::filter(
      rc::seq::map(rc::seq::fromContainer(std::move(edits)), apply), simpler);
}

rc::Shrinkable<Scenario> shrinkable(const spec::Protocol<>& protocol,
                                    Scenario run) {
  return rc::shrinkable::shrinkRecur(std::move(run),
                                     [protocol](const Scenario& each) {
                                       return simpler_runs(protocol, each);
                                     });
}

}  // namespace mondex::props
