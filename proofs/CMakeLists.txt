add_library(mondex_proofs STATIC
  counterexample.cpp
  jobs.cpp
  obligations/abstract.cpp
  obligations/concrete.cpp
  obligations/intermediate.cpp
  obligations/postconditions.cpp
  obligations/theory.cpp
  prover.cpp
  safety/conditions.cpp
  safety/cut_down.cpp
  safety/expression.cpp
  safety/inference.cpp
  safety/obligations.cpp
  safety/questions.cpp
  safety/safety_proof.cpp
  safety/unrolling.cpp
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
compile_in_batches(mondex_proofs "/solver|obligations/intermediate" safety/)

# These two are the only hot code of our own in this folder.
add_library(mondex_candidates STATIC safety/clauses.cpp safety/samples.cpp)
target_link_libraries(mondex_candidates PUBLIC mondex_world PRIVATE mondex_proofs)
compile_in_batches(mondex_candidates)
target_link_libraries(mondex_proofs PRIVATE mondex_candidates)

# The proof of machine code. It runs millions of instructions on symbols, and
# what does that is optimised the most.
add_library(mondex_machine_code STATIC
  bits/bit_solver.cpp
  bits/bits.cpp
  bits/guesser.cpp
  bits/terms.cpp
  bits/z3_bits.cpp
  firmware/brancher.cpp
  firmware/executor.cpp
  firmware/machine.cpp
  firmware/state.cpp
  thumb/decoder.cpp
  thumb/memory.cpp
  thumb/program.cpp
  thumb/semantics.cpp)
target_link_libraries(mondex_machine_code
  PUBLIC mondex_proofs
  PRIVATE mondex_firmware PkgConfig::capstone PkgConfig::z3 fmt::fmt)
compile_in_batches(mondex_machine_code)

add_library(mondex_firmware STATIC
  firmware/cases.cpp
  firmware/counterexample.cpp
  firmware/prover.cpp
  firmware/ram.cpp
  firmware/reference.cpp
  firmware/replay.cpp
  firmware/row_proof.cpp
  firmware/storage.cpp
  firmware/unknowns.cpp)
target_link_libraries(mondex_firmware
  PUBLIC mondex_machine_code PRIVATE fmt::fmt)
target_compile_options(mondex_firmware PRIVATE -O1)
compile_in_batches(mondex_firmware)
