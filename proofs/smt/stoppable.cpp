// A signal handler may not call Z3, so a thread passes the request on.
#include "proofs/smt/stoppable.hpp"

#include <map>
#include <mutex>
#include <thread>

#include "world/stop.hpp"

namespace mondex::proofs {
namespace {

class RunningQueries {
 public:
  RunningQueries() {
    std::thread([this] {
      for (;;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(100));
        if (world::must_stop()) interrupt();
      }
    }).detach();
  }

  void add(Z3_context z3, Z3_solver solver) {
    const std::scoped_lock lock(mutex_);
    contexts_[solver] = z3;
  }

  void remove(Z3_solver solver) {
    const std::scoped_lock lock(mutex_);
    contexts_.erase(solver);
  }

 private:
  void interrupt() {
    const std::scoped_lock lock(mutex_);
    for (const auto& [solver, z3] : contexts_) Z3_solver_interrupt(z3, solver);
  }

  std::mutex mutex_;
  std::map<Z3_solver, Z3_context> contexts_;
};

}  // namespace

Z3_lbool stoppable_check(Z3_context z3, Z3_solver solver,
                         std::span<const Z3_ast> assumptions) {
  // The list is never destroyed, since its thread runs until the process has
  // gone.
  static auto* const kRunning = new RunningQueries;
  struct Entry {
    Z3_solver solver;
    ~Entry() { kRunning->remove(solver); }
  } const entry{solver};
  kRunning->add(z3, solver);
  return Z3_solver_check_assumptions(z3, solver,
                                     static_cast<unsigned>(assumptions.size()),
                                     assumptions.data());
}

}  // namespace mondex::proofs
