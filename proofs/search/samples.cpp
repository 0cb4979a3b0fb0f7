#include "proofs/search/samples.hpp"

#include <random>
#include "spec/machines/concrete.hpp"
#include "spec/properties/postconditions.hpp"
#include "world/lockstep/recovery.hpp"
#include "world/lockstep/step_checks.hpp"
#include "world/scenario/replay.hpp"

namespace mondex::proofs {
namespace {

constexpr int kMaxSearches = 200;

class Sampler {
 public:
  Sampler(const spec::Protocol<>& protocol, const Vocabulary& vocabulary)
      : protocol_(protocol), vocabulary_(vocabulary) {}

  Sampled found;

  void follow(const world::Scenario& run) {
    world::World world = world::initial_world(run);
    met_.clear();
    // The first purse is there in every run, and so is a blank payment.
    note(world, {{1}, {{}}, {{1, {}}}, {}, {{}}, {{}}});
    for (const world::Line& line : run.lines) {
      const spec::Step<>& step = line.step;
      const spec::ModelPurse<> before = world.purse(step.actor);
      const spec::Effect<> effect = spec::perform(protocol_, world, step);
      if (effect.barrier != spec::Barrier::none) continue;
      if (effect.accepted())
        found.accepted.insert(step.op);
      else if (spec::identical(before, effect.purse) &&
               spec::is_blank(effect.sent))
        continue;
      world.enter(
          spec::entry_for(protocol_.table, world, before, step, effect));
      world.apply(step.actor, effect);
      world::find_touched(before, effect, touched_);
      for (const Payment<>& p :
           spec::payments_met(protocol_.table, before, step, effect)) {
        if (p != Payment<>{} && std::ranges::count(touched_, p) == 0)
          touched_.push_back(p);
      }
      note(world, points_after(world, step));
      if (protocol_.checks(spec::kRecoverable)) recover(world, step.actor);
    }
  }

 private:
  /// The payments that the step touched, some that nobody has started, and the
  /// last few that its actor was a party to.
  const spec::Points<>& points_after(const world::World& world,
                                     const spec::Step<>& step) {
    at_.reset();
    at_.mention(made_up(world, step.actor));
    at_.names.push_back(step.actor);
    for (const Payment<>& p : touched_) {
      at_.mention_record(step.actor, p);
      if (std::ranges::count(met_, p) != 0) continue;
      met_.push_back(p);
      for (const Native::Name n : {p.payer, p.payee})
        at_.records.emplace_back(n, p);
      at_.mention({p.payer, p.payee, p.value + 1, p.payer_seq, p.payee_seq});
      at_.mention(
          {p.payer, p.payee, p.value, p.payer_seq + 1, p.payee_seq + 1});
      at_.mention({p.payee, p.payer, p.value, p.payee_seq, p.payer_seq});
      at_.mention({p.payer, p.payer, p.value, p.payer_seq, p.payee_seq});
    }
    int wanted = 4;
    for (auto p = met_.rbegin(); p != met_.rend() && wanted > 0; ++p) {
      if (p->payer != step.actor && p->payee != step.actor) continue;
      at_.mention(*p);
      --wanted;
    }
    if (!spec::is_blank(step.clear)) at_.clears.push_back(step.clear);
    if (vocabulary_.pairs) at_.pair_with(touched_);
    return at_;
  }

  /// A payment that has most likely never been started. A name that is one more
  /// or less than a purse's may be a stranger's.
  Payment<> made_up(const world::World& world, Native::Name actor) {
    const auto near = [&](std::uint64_t number) {
      return std::array{number - 1, number,      number,
                        number + 1, dice_() % 4, dice_() >> dice_() % 64}
          .at(dice_() % 6);
    };
    const Native::Name payer = near(actor);
    const Native::Name payee = near(actor);
    return {payer, payee, near(world.purse(payer).balance),
            static_cast<Native::Seq>(near(world.purse(payer).next_seq)),
            static_cast<Native::Seq>(near(world.purse(payee).next_seq))};
  }

  void recover(const world::World& world, Native::Name actor) {
    std::vector<spec::Recovery>& recoveries = found.recoveries;
    for (const Payment<>& p : world.open_payments()) {
      found.pays_itself |= p.payer == p.payee;
      const auto works = [&](const spec::Recovery& way) {
        return world::closes(protocol_, world, p, way);
      };
      if ((p.payer != actor && p.payee != actor) ||
          !world::needs_recovery(world, p) ||
          std::ranges::any_of(recoveries, works) || searches_ == kMaxSearches)
        continue;
      ++searches_;
      try {
        const auto fresh =
            world::find_recovery(protocol_, world::only_parties(world, p), p);
        if (fresh) recoveries.push_back(*fresh);
      } catch (const world::Inconclusive&) {
        searches_ = std::min(searches_ + kMaxSearches / 10,
                             kMaxSearches);  // Such a search is slow.
      }
    }
  }

  void note(const world::World& world, const spec::Points<>& at) {
    const auto visit = [&](Family family, bool applies, auto&& ask) {
      if (!applies) return;
      AtomSet truths;
      std::size_t count = 0;
      ask([&](bool truth, const auto&... /*words*/) {
        if (count < kMaxAtoms) truths[count++] = truth;
      });
      found.atoms[family].add(truths);
    };
    Atoms(protocol_, vocabulary_, world).for_each_point(at, visit);
  }

  const spec::Protocol<>& protocol_;
  const Vocabulary& vocabulary_;
  std::vector<Payment<>> touched_;
  std::vector<Payment<>> met_;
  spec::Points<> at_;
  int searches_ = 0;
  std::mt19937_64 dice_;
};

}  // namespace

Sampled sample(const spec::Protocol<>& protocol, const Vocabulary& vocabulary,
               const RandomRuns& runs) {
  constexpr std::uint64_t kRuns = 400;
  Sampler sampler(protocol, vocabulary);
  for (std::uint64_t number = 0; number < kRuns; ++number)
    sampler.follow(runs(number));
  return std::move(sampler.found);
}

}  // namespace mondex::proofs
