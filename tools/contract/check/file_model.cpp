// Checks a contract on a transition system from a file. See check.hpp.
#include "tools/contract/check/check.hpp"
#include "tools/contract/check/machine.hpp"
#include "tools/contract/monitor/log_monitor.hpp"

namespace mondex::contract {
namespace {

class FileModel final : public System {
 public:
  FileModel(const Contract& contract, std::string_view text,
            std::string_view file) {
    world::LineReader in(text, file);
    const auto learn = [&](std::string_view label) {
      step_of_[std::string(label)] = steps.id(read_step(contract, label, in));
    };
    while (in.next_line()) {
      if (!machine_.edges.empty() && in.accept("prop")) {
        read_prop(contract, in);
      } else {
        machine_.read_line(in, learn);
      }
    }
    if (machine_.finals.empty())
      in.fail("a model needs 'initial STATE' and 'final STATE...'");
    machine_.check_states(file);
  }

  std::vector<Edge> edges(std::uint32_t state) override {
    std::vector<Edge> list;
    for (const auto& [label, to] : machine_.edges[state]) {
      list.push_back({step_of_[label], to, step_of_[label]});
    }
    return list;
  }
  Props props(std::uint32_t state) override { return props_[state]; }
  bool is_final(std::uint32_t state) override {
    return machine_.finals.contains(state);
  }

  /// A rule about something that never happens holds for no good reason.
  [[nodiscard]] std::vector<std::string> notes(const Contract& contract) const {
    Mentions missing = contract.mentions(contract.initial_clauses());
    for (const Id prop : mentioned_) missing.props.erase(prop);
    for (Id step = 0; step < steps.size(); ++step) {
      for (const Id each : steps[step]) missing.actions.erase(each);
    }
    std::vector<std::string> lines = machine_.dead_ends();
    const auto note = [&](std::string_view name, const char* so) {
      lines.push_back("the model never mentions " + world::quoted(name) + so);
    };
    for (const Id prop : missing.props)
      note(contract.props[prop], ", so it is false everywhere");
    for (const auto& [action, repeats] : missing.actions)
      note(contract.actions[action], ", so it never happens");
    return lines;
  }

 private:
  void read_prop(const Contract& contract, world::LineReader& in) {
    const std::string_view name = take_name(in, "a proposition");
    const auto prop = contract.props.find(name);
    if (!prop) in.fail(world::quoted(name) + " is not declared under 'props'");
    mentioned_.insert(*prop);
    while (has_more_names(in))
      props_[machine_.mention(in)] |= Props{1} << *prop;
  }

  Machine machine_;
  std::set<Id> mentioned_;  ///< propositions
  std::map<std::string, Id> step_of_;
  std::map<std::uint32_t, Props> props_;
};

}  // namespace

std::vector<ClauseResult> check_on_model(Contract& contract,
                                         std::string_view text,
                                         std::string_view file,
                                         const props::Budget& budget,
                                         std::vector<std::string>* notes) {
  FileModel model(contract, text, file);
  if (notes != nullptr) *notes = model.notes(contract);
  std::vector<ClauseResult> results;
  for (const Id item : contract.initial_clauses()) {
    const Judgement found = model_check(
        contract.clauses, contract.items[item].clause, model, budget);
    results.push_back({contract.names[item], found.outcome, found.why});
    for (const Id step : found.trace)
      results.back().steps.push_back(contract.text(model.steps[step]));
  }
  return results;
}

}  // namespace mondex::contract
