add_library(mondex_world STATIC
  card/apdus.cpp
  lockstep/ledger.cpp
  lockstep/lockstep.cpp
  lockstep/recovery.cpp
  machine/bounds.cpp
  machine/world.cpp
  scenario/expectation_reader.cpp
  scenario/explanation.cpp
  scenario/gains.cpp
  scenario/game.cpp
  scenario/moves.cpp
  scenario/parser.cpp
  scenario/player.cpp
  scenario/replay.cpp
  scenario/value_reader.cpp
  scenario/writer.cpp
  terminal/exchange.cpp
  terminal/introduction.cpp
  terminal/terminal.cpp
  terminal/trouble.cpp
  text/hex.cpp
  text/labels.cpp
  text/line_reader.cpp
  text/names.cpp
  variants/catalogue.cpp)
target_link_libraries(mondex_world
  PUBLIC mondex_spec PRIVATE fmt::fmt)
# Only the sources that run a lockstep need Boost, whose headers are large.
compile_in_batches(mondex_world "lockstep|replay")
