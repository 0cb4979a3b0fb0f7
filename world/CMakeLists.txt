add_library(mondex_world STATIC
  card/apdus.cpp
  contract/audit.cpp
  machine/bounds.cpp
  variants/catalogue.cpp
  issuer/issuer.cpp
  lockstep/lockstep.cpp
  scenario/replay.cpp
  scenario/parser.cpp
  terminal/terminal.cpp
  text/line_reader.cpp
  contract/purse_events.cpp
  text/names.cpp
  machine/world.cpp)
target_link_libraries(mondex_world PUBLIC mondex_spec PRIVATE fmt::fmt)
