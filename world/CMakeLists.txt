add_library(mondex_world STATIC
  apdus.cpp
  audit.cpp
  bounds.cpp
  catalogue.cpp
  issuing.cpp
  lockstep.cpp
  replay.cpp
  scenario.cpp
  terminal.cpp
  tokens.cpp
  vocabulary.cpp
  words.cpp
  world.cpp)
target_link_libraries(mondex_world PUBLIC mondex_spec PRIVATE fmt::fmt)
