// The intermediate and abstract machines of a bounded scenario, as models to
// search. They have no purse in them, so they check the specification itself.
#pragma once

#include <memory>

#include "props/search/search.hpp"
#include "world/lockstep/lockstep.hpp"
#include "world/machine/bounds.hpp"

namespace mondex::props {

class UpperModel : public Model {
 public:
  struct Step {
    std::size_t op;
    State to;
    Marks marks;
  };
  using Describe = std::function<std::string()>;
  using Visit = std::function<void(const Step&, const Describe&)>;

  Marks expand(State state, std::vector<State>& next, Tally& fired) final;

  /// This does as `ConcreteModel::steps_along`, and gives the steps in words.
  std::vector<std::string> steps_along(std::span<const State> path, Marks last);

 private:
  /// Visits each step out of a state, and returns the state's own marks.
  virtual Marks visit_steps(State state, const Visit& visit) = 0;
};

std::unique_ptr<UpperModel> intermediate_model(const world::Bounds& bounds,
                                               world::Checks checks,
                                               bool symmetry);
std::unique_ptr<UpperModel> abstract_model(const world::Bounds& bounds);

}  // namespace mondex::props
