add_library(mondex_proofs STATIC
  abstract.cpp
  asked.cpp
  concrete.cpp
  intermediate.cpp
  paths.cpp
  prover.cpp
  rules.cpp
  solver.cpp
  story.cpp
  symbols.cpp
  term.cpp
  theory.cpp)
target_link_libraries(mondex_proofs
  PUBLIC mondex_world
  PRIVATE PkgConfig::z3 fmt::fmt Threads::Threads)
# The time goes in Z3, so optimising this code would only slow the build.
target_compile_options(mondex_proofs PRIVATE -O0)
