add_executable(mondex
  cli/commands/card.cpp
  cli/commands/check.cpp
  cli/commands/compose.cpp
  cli/commands/conform.cpp
  cli/commands/contract.cpp
  cli/commands/explore.cpp
  cli/commands/fuzz.cpp
  cli/commands/issuer.cpp
  cli/main.cpp
  cli/output.cpp
  cli/commands/pay.cpp
  cli/commands/prove.cpp
  cli/commands/replay.cpp
  cli/commands/terminal.cpp
  cli/trace.cpp
  cli/progress.cpp)
target_compile_definitions(mondex PRIVATE MONDEX_VERSION="${PROJECT_VERSION}")
target_link_libraries(mondex PRIVATE mondex_tools mondex_proofs CLI11::CLI11)
install(TARGETS mondex)
# So that building the command is enough for `cmake --install`.
add_dependencies(mondex mondex_purse_shared)
# Parsing flags is never the slow part, but compiling it is.
set_source_files_properties(cli/main.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_library(mondex_tools STATIC
  card/card_file.cpp
  conformance/runner.cpp
  issuer/database.cpp
  issuer/issuer.cpp
  card/key.cpp
  transport/link.cpp
  transport/pcsc.cpp
  transport/server.cpp
  transport/socket.cpp
  report/replay_json.cpp
  report/replay_text.cpp
  io/file.cpp
  io/text_file.cpp
  report/page.cpp)
target_link_libraries(mondex_tools
  PUBLIC mondex_props fmt::fmt nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::libraries Threads::Threads)

file(READ report/page.css page_css)
file(READ report/page.js page_js)
set_property(DIRECTORY APPEND PROPERTY
  CMAKE_CONFIGURE_DEPENDS report/page.css report/page.js)
configure_file(report/page_template.hpp.in page_template.hpp @ONLY)
target_include_directories(mondex_tools PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
