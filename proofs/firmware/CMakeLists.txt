add_library(mondex_firmware STATIC
  any_order.cpp
  bits/bit_solver.cpp
  bits/bits.cpp
  bits/diagrams.cpp
  bits/guesser.cpp
  bits/terms.cpp
  bits/z3_bits.cpp
  brancher.cpp
  cases.cpp
  chip/constructors.cpp
  chip/emulator.cpp
  chip/image.cpp
  chip/loading.cpp
  chip/memory_map.cpp
  chip/other_writers.cpp
  counterexample.cpp
  effort.cpp
  executor.cpp
  machine.cpp
  memory.cpp
  pace.cpp
  program.cpp
  prover.cpp
  ram.cpp
  reference.cpp
  replay.cpp
  row_proof.cpp
  secrets.cpp
  shortcuts.cpp
  sorts.cpp
  state.cpp
  storage.cpp
  thumb/arithmetic.cpp
  thumb/attributes.cpp
  thumb/cortex_m.cpp
  thumb/data_processing.cpp
  thumb/decoder.cpp
  thumb/encodings.cpp
  thumb/semantics.cpp
  unknowns.cpp)
target_link_libraries(mondex_firmware
  PUBLIC mondex_proofs
  PRIVATE PkgConfig::capstone PkgConfig::chip PkgConfig::z3 fmt::fmt iberty)
compile_in_batches(mondex_firmware "bits/|thumb/" chip/)
