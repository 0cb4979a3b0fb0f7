add_library(mondex_proofs STATIC
  counterexample.cpp
  jobs.cpp
  obligations/abstract.cpp
  obligations/concrete.cpp
  obligations/intermediate.cpp
  obligations/postconditions.cpp
  obligations/theory.cpp
  prover.cpp
  safety/expression.cpp
  safety/obligations.cpp
  safety/vocabulary.cpp
  smt/solver.cpp
  smt/stoppable.cpp
  smt/term.cpp
  symbolic/agreement.cpp
  symbolic/any_world.cpp
  symbolic/comparison.cpp
  symbolic/evaluator.cpp
  symbolic/paths.cpp
  symbolic/rules.cpp)
target_link_libraries(mondex_proofs
  PUBLIC mondex_world
  PRIVATE PkgConfig::z3 fmt::fmt Threads::Threads)
compile_in_batches(mondex_proofs "solver|obligations/intermediate")
# These two run thousands of inputs through each rule of a variant.
set_source_files_properties(symbolic/comparison.cpp symbolic/evaluator.cpp
  PROPERTIES COMPILE_OPTIONS -O2)

# These two are the only hot code in the search for an invariant.
add_library(mondex_sampling STATIC search/candidates.cpp search/samples.cpp)
target_link_libraries(mondex_sampling PUBLIC mondex_proofs)
compile_in_batches(mondex_sampling)

add_library(mondex_search STATIC
  safety/safety_proof.cpp
  search/conditions.cpp
  search/inference.cpp
  search/questions.cpp
  search/unrolling.cpp
  search/words.cpp)
target_link_libraries(mondex_search PUBLIC mondex_sampling PRIVATE fmt::fmt)
compile_in_batches(mondex_search)

# The time goes in Z3, so optimising these would only slow the build.
target_compile_options(mondex_proofs PRIVATE -O0)
target_compile_options(mondex_search PRIVATE -O0)

add_subdirectory(certificate)
add_subdirectory(firmware)
