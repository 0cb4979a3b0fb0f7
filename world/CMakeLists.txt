add_library(mondex_world STATIC
  words.cpp)
target_link_libraries(mondex_world PUBLIC mondex_spec PRIVATE fmt::fmt)
