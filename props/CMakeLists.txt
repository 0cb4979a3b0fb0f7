add_library(mondex_props STATIC
  card_pair.cpp
  concrete_checks.cpp
  concrete_model.cpp
  contract/analyse.cpp
  contract/compose.cpp
  contract/file_model.cpp
  contract/graph.cpp
  contract/machine.cpp
  contract/model_check.cpp
  contract/purse_model.cpp
  estimate.cpp
  explore.cpp
  fuzz.cpp
  hostile.cpp
  hunt.cpp
  intermediate_model.cpp
  locals.cpp
  moves.cpp
  pages.cpp
  search.cpp
  shrink.cpp
  suite.cpp
  symmetry.cpp
  terminal_model.cpp
  upper_models.cpp)
target_link_libraries(mondex_props
  PUBLIC mondex_world
  PRIVATE fmt::fmt rapidcheck Threads::Threads)
