#include "proofs/firmware/row_proof.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "world/stop.hpp"

namespace mondex::firmware {

constexpr const char* kAnyOrder =
    "in a long log each comparison of records is taken to go either way, and a "
    "sort must be safe even so; --clear-records 8 follows the true order";

RowProof::RowProof(Row proved, const chip::Image& image, const Options& options,
                   const Tell& tell)
    : row(std::move(proved)),
      options_(options),
      pace_(image, options.timeout_seconds,
            [this, tell](const std::string& function) {
              tell(fmt::format("{} is mostly in {}", row.name, function));
            }),
      solver_(options.timeout_seconds,
              options.smt2.empty() ? options.smt2
                                   : options.smt2 / ("firmware." + row.name)),
      program_(image) {}

void RowProof::prove(const ArbitraryBytes& arbitrary, Cases cases) {
  const bool has_result = failure || has_run_every_case;
  if (has_result && (arbitrary == arbitrary_ || world::must_stop())) return;
  const bool had_run_every_case = std::exchange(has_run_every_case, false);
  terms_.enter();
  arbitrary_ = arbitrary;
  is_finished_ = false;
  changed = {};
  paths = 0;
  pace_.begin_again();
  std::optional<Failure> found = first_failure(cases);
  // Being stopped says nothing against what an earlier round has found.
  if (has_result && world::must_stop() && found && !found->counterexample) {
    has_run_every_case = had_run_every_case;
  } else {
    failure = std::move(found);
  }
  is_finished_ = true;
}

void RowProof::prove_cases(Cases cases) {
  const Ram ram(program_, solver_, unknowns_, arbitrary_,
                [&](const State&, Site site, std::size_t forks) {
                  pace_.keep(site, forks);
                });
  std::set<Before> begun;
  bool every_case = true;
  for (const Case& each : row.cases) {
    const bool is_first_of_kind = begun.insert(each.before).second;
    if (cases == Cases::all || is_first_of_kind ||
        changed == ArbitraryBytes()) {
      prove_case(each, ram);
    } else {
      every_case = false;
    }
  }
  has_run_every_case = every_case;
}

std::optional<Failure> RowProof::first_failure(Cases cases) {
  const Concern first = row.concerns.front();
  if (world::must_stop()) return Failure{first};
  try {
    prove_cases(cases);
    return std::nullopt;
  } catch (Failure& found) {
    if (std::ranges::count(row.concerns, found.concern) == 0)
      found.concern = first;
    return std::move(found);
  } catch (const OutOfTime& limit) {
    return Failure{first, pace_.on_giving_up(limit.why)};
  } catch (const world::Inconclusive& limit) {
    return Failure{first, pace_.on_giving_up(limit.what())};
  }
}

void RowProof::prove_case(const Case& given, const Ram& ram) {
  const Reference& reference = reference_for(given);
  Setting setting{program_, solver_, unknowns_, given, reference};
  setting.require = [&](const State& state, const std::vector<Claim>& claims) {
    require(setting, state, claims);
  };
  setting.sort = [&](const State& state) {
    return sorts_.run_through(setting, state);
  };
  setting.watch = [&](const State& state, Site site, std::size_t forks) {
    pace_.keep(site, forks);
    pace_.when_slow([&](double seconds) { try_path(setting, state, seconds); });
  };
  const Run done = run(
      setting, at_entry(setting, ram.at_start(given.before, reference.purse)));
  deepest_stack =
      std::max(deepest_stack, chip::kStackTop - setting.lowest_stack_pointer);
  paths += done.ends.size();
  check_all_followed(done, reference);
  check_secrets(setting, done, ram);

  const IsPossible is_possible = [&](const Path& path, Bit condition) {
    return satisfiable(reference, path, condition).has_value();
  };
  // Those that fail come first, since they show what `init` leaves unused.
  for (const bool settled : {false, true}) {
    for (const State& end : done.ends) {
      if (end.storage.slots.are_settled() == settled)
        ram.compare(end, is_possible, row.name, changed);
    }
  }
  pace_.keep(kAtEnd, 0);
}

/// Cases that differ only in the card's RAM and buffers share one.
const Reference& RowProof::reference_for(const Case& given) {
  const auto key = [](const Case& each) {
    return std::tuple(each.call.function, each.form ? each.form->size() : 0,
                      each.records, each.length, each.example.has_value());
  };
  for (const auto& [earlier, reference] : references_) {
    if (!given.example && key(*earlier) == key(given)) return reference;
  }
  Reference made(given, unknowns_, solver_);
  check_reference(made);
  return references_.emplace_back(&given, std::move(made)).second;
}

/// Claims are made of each outcome, so an input with none would go unchecked.
/// And the next call assumes of the new slot what this one did of the old.
void RowProof::check_reference(const Reference& reference) {
  const auto can = [&](Bit condition) {
    return satisfiable(reference, reference.hypotheses, condition).has_value();
  };
  if (!can(truth(true)))
    throw std::logic_error("the hypotheses of " + row.name + " are impossible");
  Path no_outcome;
  for (const Outcome& each : reference.outcomes) {
    no_outcome.push_back(~each.condition);
    if (each.next.empty()) continue;
    for (const Bit holds : local_invariants_of(each.next)) {
      if (std::ranges::count(reference.hypotheses, holds) == 0 &&
          can(each.condition & ~holds))
        throw world::Inconclusive("the rules break a local invariant");
    }
  }
  if (can(conjunction(no_outcome)))
    throw std::logic_error("the outcomes of " + row.name +
                           " leave out an input");
}

/// Z3 confirms that the paths leave out no input, so that no slip in following
/// or joining them can hide one.
void RowProof::check_all_followed(const Run& run, const Reference& reference) {
  for (const auto& [path, limit] : run.unfinished) {
    if (satisfiable(reference, path, truth(true)))
      throw Failure{Concern::memory, pace_.on_giving_up(limit)};
  }
  Path left_out;
  const auto exclude = [&](const Path& path) {
    const auto taken = std::span(path).subspan(reference.hypotheses.size());
    left_out.push_back(~conjunction(taken));
  };
  for (const State& end : run.ends) exclude(end.path);
  for (const Path& path : run.excused) exclude(path);
  for (const auto& [path, limit] : run.unfinished) exclude(path);
  if (satisfiable(reference, reference.hypotheses, conjunction(left_out)))
    throw world::Inconclusive(
        "the paths that were followed leave out an input");
}

/// Returns the whole query, if the condition can hold on the path.
std::optional<Path> RowProof::satisfiable(const Reference& reference,
                                          const Path& path, Bit condition) {
  if (!solver_.may_hold(path, condition)) return std::nullopt;
  Path query = path;
  query.push_back(condition);
  std::ranges::copy(reference.blank_records, std::back_inserter(query));
  unknowns_.add_laws_of_mac(query);
  if (!solver_.solve(query)) return std::nullopt;
  return query;
}

void RowProof::require(Setting& setting, const State& state,
                       const std::vector<Claim>& claims) {
  for (const Claim& claim : claims) {
    for (const Bit holds : claim.holds) {
      const auto query = satisfiable(setting.reference, state.path, ~holds);
      if (!query) continue;
      try_example(setting, state, *query);
      Failure unshown = unconfirmed(claim, *query);
      if (state.sorts > 0) unshown.explanation.emplace_back(kAnyOrder);
      throw unshown;
    }
  }
}

/// A byte of RAM that is newly found to be given out is checked in the next
/// round.
void RowProof::check_secrets(Setting& setting, const Run& run, const Ram& ram) {
  if (options_.allowed.empty()) return;
  const Secrets secrets(setting, run.ends, ram, arbitrary_.given_out);
  for (const Leak& leak : secrets.possible_leaks()) {
    std::optional<Model> model = solver_.solve(leak.conditions);
    if (!model) continue;
    for (const Address each : leak.bytes_of_ram)
      changed.given_out.emplace(each, row.name);
    if (!leak.bytes_of_ram.empty()) continue;
    for (const State& end : run.ends) {
      Path query = leak.conditions;
      query.push_back(conjunction(end.path));
      if (setting.given.own && (*model)(query.back()).is(1))
        try_example(setting, end, query);
    }
    throw Failure{Concern::authenticity, {leak.explanation}};
  }
}

/// A wrong card can have far more paths than a right one, and its claims are
/// checked only at their ends. So a row that is slow runs an example of the
/// path in hand now and then.
void RowProof::try_path(Setting& setting, const State& state, double seconds) {
  if (const auto query =
          satisfiable(setting.reference, state.path, truth(true)))
    try_example(setting, state, *query, seconds);
}

/// Throws if the emulator shows a failure in a case that meets the query.
void RowProof::try_example(Setting& setting, const State& state,
                           const Path& query, double seconds) {
  const auto shown =
      confirm(query, state.storage.accesses, setting, options_, seconds);
  if (!shown) return;
  throw Failure{shown->concern, shown->counterexample.lines,
                shown->counterexample};
}

/// A query may mention many arbitrary bytes. One that a call changes is a more
/// likely cause than one that is merely never set.
std::optional<std::string> RowProof::suspect_byte(const Path& query) const {
  std::optional<std::string> unset;
  for (const Bits symbol : Terms::current().symbols_in(conjunction(query))) {
    const std::optional<Address> address = Ram::address_of(symbol);
    if (!address) continue;
    const std::string place = chip::place_of(*address, program_.image());
    for (const ChangedBytes* bytes :
         {&arbitrary_.at_reset, &arbitrary_.powered_up,
          &arbitrary_.initialised}) {
      if (bytes->contains(*address))
        return fmt::format("{}, which {} changes", place, bytes->at(*address));
    }
    if (!unset) unset = place + ", which init does not set";
  }
  return unset;
}

Failure RowProof::unconfirmed(const Claim& claim, const Path& query) const {
  if (const std::optional<std::string> byte = suspect_byte(query)) {
    return {Concern::hidden_state,
            {"the call may depend on the byte of RAM at " + *byte,
             "with some value there, " + claim.failure,
             "one call from a fresh start does not show it; look at what a "
             "call leaves in RAM, above all after a failed write"}};
  }
  return {claim.concern,
          {"Z3 finds a case in which " + claim.failure,
           "the emulator does not confirm it; it may depend on uninitialised "
           "memory, on the value of a tag, or on a long log's code"}};
}

}  // namespace mondex::firmware
