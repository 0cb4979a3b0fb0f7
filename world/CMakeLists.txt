add_library(mondex_world STATIC
  apdus.cpp
  bounds.cpp
  catalogue.cpp
  issuing.cpp
  lockstep.cpp
  replay.cpp
  scenario.cpp
  terminal.cpp
  tokens.cpp
  words.cpp
  world.cpp)
target_link_libraries(mondex_world PUBLIC mondex_spec PRIVATE fmt::fmt)
