#include "props/explore/upper_models.hpp"

#include <fmt/format.h>

#include <cstring>

#include "props/explore/witnesses.hpp"
#include "props/search/interner.hpp"
#include "world/text/names.hpp"

namespace mondex::props {
namespace {

namespace abstract = spec::abstract;
using Totals = abstract::Totals<spec::Wide>;

class AbstractModel final : public UpperModel {
 public:
  explicit AbstractModel(const world::Bounds& bounds)
      : start_{spec::wide(bounds.balance) * bounds.purses},
        max_value_(bounds.max_value) {}

  State initial() override { return number(start_); }

 private:
  State number(const Totals& totals) {
    return states_.number(
        {reinterpret_cast<const char*>(&totals), sizeof totals});
  }

  static bool correct(const Totals& from, const Totals& to) {
    bool holds = natural(to);
    abstract::correct(from, to, [&](const char*, bool ok) { holds &= ok; });
    return holds;
  }

  Marks visit_steps(State state, const Visit& visit) override {
    Totals totals;
    std::memcpy(static_cast<void*>(&totals), states_.bytes(state).data(),
                sizeof totals);
    const auto take = [&](abstract::Op op, std::uint64_t value, bool to_lost) {
      const abstract::Step<spec::Wide> step{op, value, to_lost};
      if (!enabled(totals, step)) return;
      const Totals next = after(totals, step);
      const Marks marks = correct(totals, next) ? 0 : kBadStep;
      visit({static_cast<std::size_t>(op), number(next), marks}, [&] {
        return fmt::format("{} {}{}", world::word(op), value,
                           to_lost ? " to lost" : "");
      });
    };
    take(abstract::Op::no_op, 0, false);
    for (std::uint64_t value = 1; value <= max_value_; ++value) {
      take(abstract::Op::transfer_left, value, false);
      take(abstract::Op::transfer_left, value, true);
      take(abstract::Op::transfer_right, value, false);
      take(abstract::Op::abort, value, false);
    }
    return (correct(start_, totals) ? 0 : kBadState) |
           (totals.lost > 0 ? kLoses : 0);
  }

  Totals start_;
  std::uint64_t max_value_;
  Interner states_;
};

}  // namespace

Marks UpperModel::expand(State state, std::vector<State>& next, Tally& fired) {
  Marks seen = 0;
  const Marks own = visit_steps(state, [&](const Step& step, const Describe&) {
    next.push_back(step.to);
    ++fired.at(step.op);
    seen |= step.marks;
  });
  return own | seen;
}

std::vector<std::string> UpperModel::steps_along(std::span<const State> path,
                                                 Marks last) {
  std::vector<std::string> steps;
  for (std::size_t i = 0; i < path.size(); ++i) {
    visit_steps(path[i], [&](const Step& step, const Describe& describe) {
      const bool wanted = i + 1 < path.size() ? step.to == path[i + 1]
                                              : (step.marks & last) != 0;
      if (wanted && steps.size() == i) steps.push_back(describe());
    });
  }
  return steps;
}

std::unique_ptr<UpperModel> abstract_model(const world::Bounds& bounds) {
  return std::make_unique<AbstractModel>(bounds);
}

}  // namespace mondex::props
