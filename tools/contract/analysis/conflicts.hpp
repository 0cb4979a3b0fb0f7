// Finds the runs after which every step would breach some clause.
#pragma once

#include "tools/contract/analysis/analyse.hpp"
#include "tools/contract/analysis/demands.hpp"

namespace mondex::contract {

/// Adds sets of clauses until every such run has the conflict of one of them.
void find_conflicts(Demands& demands, std::vector<Conflict>& conflicts);

}  // namespace mondex::contract
