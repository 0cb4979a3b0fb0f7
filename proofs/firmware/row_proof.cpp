#include "proofs/firmware/row_proof.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "world/stop.hpp"

namespace mondex::firmware {

constexpr const char* kAnyOrder =
    "in a long log each comparison of records is taken to go either way, and a "
    "sort must be safe even so; --clear-records 8 follows the true order";

namespace {

/// The whole row ends, and not just the path in hand.
struct OutOfTime {
  std::string why;
};

}  // namespace

RowProof::RowProof(Row proved, const chip::Image& image, const Options& options,
                   Tell tell)
    : row(std::move(proved)),
      options_(options),
      tell_(std::move(tell)),
      solver_(options.timeout_seconds,
              options.smt2.empty() ? options.smt2
                                   : options.smt2 / ("firmware." + row.name)),
      program_(image) {}

void RowProof::prove(const ArbitraryBytes& arbitrary) {
  if (arbitrary_ == arbitrary) return;
  const bool was_tried = arbitrary_.has_value();
  const std::optional<Failure> earlier = std::exchange(failure, std::nullopt);
  terms_.enter();
  arbitrary_ = arbitrary;
  is_finished_ = false;
  changed = {};
  paths = 0;
  effort_ = {};
  seconds_to_next_example_ = seconds_to_next_word_ = 1;
  prove_cases();
  if (failure && std::ranges::count(row.concerns, failure->concern) == 0)
    failure->concern = row.concerns.front();
  if (was_tried && world::must_stop() && failure && !failure->counterexample)
    failure = earlier;
  is_finished_ = true;
}

void RowProof::prove_cases() {
  const Concern first = row.concerns.front();
  if (world::must_stop()) {
    failure = {first};
    return;
  }
  try {
    const Ram ram(program_, solver_, unknowns_, *arbitrary_,
                  [&](const State&, Site site, std::size_t forks) {
                    keep_time(site, forks);
                  });
    for (const Case& each : row.cases) prove_case(each, ram);
  } catch (Failure& found) {
    failure = std::move(found);
  } catch (const OutOfTime& limit) {
    failure = giving_up(first, limit.why);
  } catch (const world::Inconclusive& limit) {
    effort_.spend({chip::kReturn, chip::kReturn}, 0);
    failure = giving_up(first, limit.what());
  }
}

/// A row that has been slow, or has had many paths, says where.
Failure RowProof::giving_up(Concern concern, const std::string& why) const {
  constexpr std::size_t kManyForks = 800;
  Failure made{concern, {why}};
  if (effort_.seconds() >= std::min(1.0, options_.timeout_seconds) ||
      effort_.forks() >= kManyForks) {
    std::ranges::copy(effort_.account(program_.image()),
                      std::back_inserter(made.explanation));
  }
  return made;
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
    keep_time(site, forks);
    look_for_example(setting, state);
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
  keep_time({chip::kReturn, chip::kReturn}, 0);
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
      throw giving_up(Concern::memory, limit);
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

/// The answer of a card's own command must not depend on a secret, nor must any
/// call's effect on the bytes of RAM that such a command gives out. A byte that
/// is newly found to be given out is checked in the next round.
void RowProof::check_secrets(Setting& setting, const Run& run, const Ram& ram) {
  const ChangedBytes& given_out = arbitrary_->given_out;
  const Output output = [&](const State& end) {
    std::vector<Bits> bytes;
    if (setting.given.own) {
      bytes = end.response;
      bytes.resize(MONDEX_MAX_RESPONSE, number(0, 8));
      bytes.push_back(number(static_cast<std::uint32_t>(end.response.size())));
    }
    for (const auto& [address, reader] : given_out)
      bytes.push_back(ram.byte_in(end.memory, address));
    return bytes;
  };
  const auto is_public = [&](Bits symbol) {
    const std::optional<Address> address = Ram::address_of(symbol);
    return address ? given_out.contains(*address) : unknowns_.is_public(symbol);
  };
  const auto leak = possible_leak(run.ends, output, is_public, unknowns_);
  const auto model = leak ? solver_.solve(leak->conditions) : std::nullopt;
  if (!leak || !model) return;
  bool is_put_off = false;
  for (const Bits each : leak->secrets) {
    const std::optional<Address> address = Ram::address_of(each);
    if (address) changed.given_out.emplace(*address, row.name);
    is_put_off |= address.has_value();
  }
  if (!is_put_off) report_leak(setting, run, *leak, *model);
}

void RowProof::report_leak(Setting& setting, const Run& run, const Leak& leak,
                           Model model) {
  const ChangedBytes& given_out = arbitrary_->given_out;
  std::vector<std::string> why;
  if (setting.given.own) {
    for (const State& end : run.ends) {
      Path query = leak.conditions;
      query.push_back(conjunction(end.path));
      if (model(query.back()).is(1)) try_example(setting, end, query);
    }
    why.emplace_back(
        "the answer may depend on a tag, or on memory that held one");
  }
  if (!given_out.empty()) {
    const auto& [first, reader] = *given_out.begin();
    why.push_back(fmt::format(
        "the call may leave something of a tag in the {} bytes of RAM that {} "
        "gives out, from {}",
        given_out.size(), reader, chip::place_of(first, program_.image())));
  }
  throw Failure{Concern::authenticity, why};
}

void RowProof::keep_time(Site site, std::size_t forks) {
  constexpr unsigned kTimeoutsForRow = 5;
  effort_.spend(site, forks);
  if (world::must_stop()) throw OutOfTime{world::stop_reason.load()};
  const double seconds = effort_.seconds();
  const double limit = kTimeoutsForRow * options_.timeout_seconds;
  if (seconds >= limit) {
    throw OutOfTime{fmt::format(
        "the paths have not all been followed after {} s, which is five times "
        "--timeout",
        limit)};
  }
  if (seconds < seconds_to_next_word_) return;
  seconds_to_next_word_ = seconds + 1;
  tell_(fmt::format("{} is mostly in {}", row.name,
                    effort_.busiest_function(program_.image())));
}

/// A wrong card can have far more paths than a right one, and its claims are
/// checked only at their ends. So a row that is slow runs an example of the
/// path in hand now and then.
void RowProof::look_for_example(Setting& setting, const State& state) {
  const double seconds = effort_.seconds();
  if (seconds < seconds_to_next_example_) return;
  seconds_to_next_example_ = 1.5 * seconds;
  if (const auto query =
          satisfiable(setting.reference, state.path, truth(true)))
    try_example(setting, state, *query);
}

/// Throws if the emulator shows a failure in a case that meets the query.
void RowProof::try_example(Setting& setting, const State& state,
                           const Path& query) {
  const auto shown = confirm(query, state.storage.accesses, setting, options_);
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
         {&arbitrary_->at_reset, &arbitrary_->powered_up,
          &arbitrary_->initialised}) {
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
