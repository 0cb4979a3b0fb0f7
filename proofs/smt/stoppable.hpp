// Lets Ctrl-C end a query that Z3 is working on.
#pragma once

#include <z3.h>

#include <span>

namespace mondex::proofs {

/// Z3's own check under assumptions, which gives up soon after a request to
/// stop (world/stop.hpp).
Z3_lbool stoppable_check(Z3_context z3, Z3_solver solver,
                         std::span<const Z3_ast> assumptions);

}  // namespace mondex::proofs
