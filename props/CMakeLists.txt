add_library(mondex_props STATIC
  conformance/generator.cpp
  conformance/random_run.cpp
  conformance/script.cpp
  conformance/spoilt.cpp
  conformance/suite.cpp
  conformance/tours.cpp
  explore/concrete_checks.cpp
  explore/concrete_model.cpp
  explore/explore.cpp
  explore/find_harm.cpp
  explore/find_state.cpp
  explore/harm_checks.cpp
  explore/intermediate_model.cpp
  explore/local_states.cpp
  explore/local_steps.cpp
  explore/model_checks.cpp
  explore/sides.cpp
  explore/state_graph.cpp
  explore/symmetry.cpp
  explore/transition_cache.cpp
  explore/upper_models.cpp
  fuzz/attacker.cpp
  fuzz/fuzz.cpp
  fuzz/run_builder.cpp
  fuzz/setting.cpp
  fuzz/shrink.cpp
  search/compact_table.cpp
  search/graph.cpp
  search/huge_pages.cpp
  search/memory_usage.cpp
  search/search.cpp
  search/state_set.cpp
  terminal/card_pair.cpp
  terminal/estimate.cpp
  terminal/model.cpp)
target_link_libraries(mondex_props
  PUBLIC mondex_world
  PRIVATE fmt::fmt rapidcheck Threads::Threads)
compile_in_batches(mondex_props conformance/ explore/ search/ terminal/)
