add_library(mondex_world STATIC
  lockstep.cpp
  words.cpp
  world.cpp)
target_link_libraries(mondex_world PUBLIC mondex_spec PRIVATE fmt::fmt)
