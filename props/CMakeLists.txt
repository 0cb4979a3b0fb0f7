add_library(mondex_props STATIC
  terminal/card_pair.cpp
  explore/concrete_checks.cpp
  explore/concrete_model.cpp
  contract/analyse.cpp
  contract/compose.cpp
  contract/file_model.cpp
  search/graph.cpp
  contract/machine.cpp
  contract/model_check.cpp
  contract/purse_model.cpp
  terminal/estimate.cpp
  explore/explore.cpp
  fuzz/fuzz.cpp
  fuzz/attacker.cpp
  explore/find_harm.cpp
  explore/intermediate_model.cpp
  explore/local_states.cpp
  explore/transition_cache.cpp
  search/huge_pages.cpp
  search/search.cpp
  fuzz/shrink.cpp
  conformance/generator.cpp
  explore/symmetry.cpp
  terminal/model.cpp
  explore/upper_models.cpp)
target_link_libraries(mondex_props
  PUBLIC mondex_world
  PRIVATE fmt::fmt rapidcheck Threads::Threads)
