// Has Z3 decide the obligations of some theories, on several threads.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "proofs/obligations/theory.hpp"
#include "proofs/prover.hpp"

namespace mondex::proofs {

/// Each job has a Z3 context of its own, in which it fills one theory.
struct Job {
  std::string operation;
  std::function<void(Theory&)> fill;
};

/// Throws BadInput if the queries cannot be exported.
Report discharge(const std::vector<Job>& jobs, const Options& options);

/// Does `Options::only` keep the obligation of this name?
bool matches(const std::string& name, const std::string& only);

/// Makes the directory for exported queries. Throws BadInput.
void make_directory(const std::filesystem::path& directory);

}  // namespace mondex::proofs
