add_library(mondex_proofs STATIC
  obligations/abstract.cpp
  obligations/postconditions.cpp
  obligations/concrete.cpp
  obligations/intermediate.cpp
  symbolic/paths.cpp
  prover.cpp
  symbolic/rules.cpp
  smt/solver.cpp
  counterexample.cpp
  symbolic/any_world.cpp
  smt/term.cpp
  obligations/theory.cpp)
target_link_libraries(mondex_proofs
  PUBLIC mondex_world
  PRIVATE PkgConfig::z3 fmt::fmt Threads::Threads)
# The time goes in Z3, so optimising this code would only slow the build.
target_compile_options(mondex_proofs PRIVATE -O0)
