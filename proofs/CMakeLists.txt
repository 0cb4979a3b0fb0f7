add_library(mondex_proofs STATIC
  counterexample.cpp
  jobs.cpp
  obligations/abstract.cpp
  obligations/concrete.cpp
  obligations/intermediate.cpp
  obligations/postconditions.cpp
  obligations/theory.cpp
  prover.cpp
  search/conditions.cpp
  search/cut_down.cpp
  safety/expression.cpp
  search/inference.cpp
  safety/obligations.cpp
  search/questions.cpp
  search/safety_proof.cpp
  search/unrolling.cpp
  smt/sat_solver.cpp
  smt/solver.cpp
  smt/stoppable.cpp
  smt/term.cpp
  symbolic/agreement.cpp
  symbolic/any_world.cpp
  symbolic/paths.cpp
  symbolic/rules.cpp)
target_link_libraries(mondex_proofs
  PUBLIC mondex_world
  PRIVATE PkgConfig::z3 fmt::fmt Threads::Threads)
# The time goes in Z3, so optimising this code would only slow the build.
target_compile_options(mondex_proofs PRIVATE -O0)
compile_in_batches(mondex_proofs "/solver|obligations/intermediate" "safety/|search/")

# These two are the only hot code of our own in this folder.
add_library(mondex_candidates STATIC search/candidates.cpp search/samples.cpp)
target_link_libraries(mondex_candidates PUBLIC mondex_world PRIVATE mondex_proofs)
compile_in_batches(mondex_candidates)
target_link_libraries(mondex_proofs PRIVATE mondex_candidates)

add_subdirectory(firmware)
