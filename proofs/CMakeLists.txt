add_library(mondex_proofs STATIC
  counterexample.cpp
  obligations/abstract.cpp
  obligations/concrete.cpp
  obligations/intermediate.cpp
  obligations/postconditions.cpp
  obligations/theory.cpp
  prover.cpp
  smt/solver.cpp
  smt/term.cpp
  symbolic/any_world.cpp
  symbolic/paths.cpp
  symbolic/rules.cpp)
target_link_libraries(mondex_proofs
  PUBLIC mondex_world
  PRIVATE PkgConfig::z3 fmt::fmt Threads::Threads)
# The time goes in Z3, so optimising this code would only slow the build.
target_compile_options(mondex_proofs PRIVATE -O0)
compile_in_batches(mondex_proofs "solver|obligations/intermediate")
