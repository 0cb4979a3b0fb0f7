function(tools_library name)
  add_library(${name} STATIC ${ARGN})
  target_link_libraries(${name} PUBLIC mondex_props fmt::fmt)
  compile_in_batches(${name})
endfunction()

# Reading and writing a long run is the only hot code in this folder.
tools_library(mondex_formats
  io/file.cpp
  io/prompt.cpp
  io/protect.cpp
  io/text_file.cpp
  io/unicode.cpp
  report/docs.cpp
  report/dot_graph.cpp
  report/html.cpp
  report/page.cpp
  report/playable_page.cpp
  report/replay_json.cpp
  report/replay_text.cpp)
target_link_libraries(mondex_formats
  PUBLIC nlohmann_json::nlohmann_json
  PRIVATE PkgConfig::libraries)

tools_library(mondex_tools
  card/card_file.cpp
  card/emulated_card.cpp
  card/script.cpp
  cli/output.cpp
  conformance/junit.cpp
  conformance/keyed_suite.cpp
  conformance/layer_tests.cpp
  conformance/reset.cpp
  conformance/runner.cpp
  issuer/database.cpp
  issuer/issuing.cpp
  issuer/reading.cpp
  transport/link.cpp
  transport/pcsc.cpp
  transport/server.cpp
  transport/short_apdus.cpp
  transport/socket.cpp)
target_link_libraries(mondex_tools
  PUBLIC mondex_firmware mondex_formats
  PRIVATE PkgConfig::libraries pugixml::pugixml Threads::Threads)

# An audit passes over all of the books, so their code is optimised.
tools_library(mondex_books
  card/dates.cpp
  card/key.cpp
  card/scheme_keys.cpp
  issuer/audit.cpp
  issuer/blocking.cpp
  issuer/books.cpp
  issuer/collection.cpp
  issuer/evidence.cpp
  issuer/issuer.cpp
  issuer/order.cpp
  issuer/own_purse.cpp
  issuer/schema.cpp
  issuer/sql.cpp
  issuer/tables.cpp
  issuer/write_off.cpp)
target_link_libraries(mondex_books PRIVATE SQLiteCpp PkgConfig::libraries)
target_link_libraries(mondex_tools PUBLIC mondex_books)

# The commit is looked up at each build. Only this one file is compiled again
# when it changes.
add_custom_target(mondex_commit
  COMMAND ${CMAKE_COMMAND} -DVERSION=${PROJECT_VERSION}
    -DSOURCE=${PROJECT_SOURCE_DIR} -P ${PROJECT_SOURCE_DIR}/cmake/version.cmake
  BYPRODUCTS version.cpp)
add_library(mondex_version STATIC ${CMAKE_CURRENT_BINARY_DIR}/version.cpp)
add_dependencies(mondex_version mondex_commit)
target_include_directories(mondex_version PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(mondex_formats PUBLIC mondex_version)

add_subdirectory(contract)
add_subdirectory(variants)

tools_library(mondex_commands
  cli/commands/card_apdu.cpp
  cli/commands/card_serve.cpp
  cli/commands/card_show.cpp
  cli/commands/check.cpp
  cli/commands/conform.cpp
  cli/commands/contract_analyse.cpp
  cli/commands/contract_check.cpp
  cli/commands/contract_common.cpp
  cli/commands/contract_compose.cpp
  cli/commands/contract_monitor.cpp
  cli/commands/estimate.cpp
  cli/commands/explore.cpp
  cli/commands/explore_find.cpp
  cli/commands/explore_graph.cpp
  cli/commands/explore_terminal.cpp
  cli/commands/fuzz.cpp
  cli/commands/issuer_audit.cpp
  cli/commands/issuer_block.cpp
  cli/commands/issuer_collect.cpp
  cli/commands/issuer_common.cpp
  cli/commands/issuer_init.cpp
  cli/commands/issuer_issue.cpp
  cli/commands/issuer_load.cpp
  cli/commands/issuer_reconcile.cpp
  cli/commands/issuer_redeem.cpp
  cli/commands/issuer_refund.cpp
  cli/commands/issuer_retire.cpp
  cli/commands/issuer_show.cpp
  cli/commands/issuer_write_off.cpp
  cli/commands/pay.cpp
  cli/commands/play.cpp
  cli/commands/prove.cpp
  cli/commands/prove_firmware.cpp
  cli/commands/replay.cpp
  cli/commands/variants.cpp
  cli/common_flags.cpp
  cli/progress.cpp
  cli/proof_files.cpp
  cli/safety_report.cpp
  cli/trace.cpp
  cli/variant_words.cpp
  safety/invariant_file.cpp
  safety/safety.cpp)
target_link_libraries(mondex_commands
  PUBLIC mondex_certificate mondex_contract mondex_flags mondex_tools
  mondex_variants)

# CLI11 has a unit to itself, which an edit to a command does not rebuild.
tools_library(mondex_flags
  cli/command_line.cpp
  cli/flags.cpp
  cli/manual.cpp
  cli/streams.cpp)
target_link_libraries(mondex_flags PRIVATE mondex_tools mondex_variants CLI11::CLI11)

foreach(never_hot mondex_tools mondex_commands mondex_flags)
  target_compile_options(${never_hot} PRIVATE -O0)
endforeach()

# The linker keeps the first copy that it meets of an inline function. The
# optimised objects come first, so that no engine gets an unoptimised copy.
add_executable(mondex cli/main.cpp
  $<TARGET_OBJECTS:mondex_world>
  $<TARGET_OBJECTS:mondex_spec>
  $<TARGET_OBJECTS:mondex_props>
  $<TARGET_OBJECTS:mondex_books>
  $<TARGET_OBJECTS:mondex_contract>
  $<TARGET_OBJECTS:mondex_sampling>
  $<TARGET_OBJECTS:mondex_firmware>
  $<TARGET_OBJECTS:mondex_proofs>
  $<TARGET_OBJECTS:mondex_formats>)
target_link_libraries(mondex PRIVATE mondex_commands)
install(TARGETS mondex)
# Building the command should be enough for `cmake --install`.
add_dependencies(mondex mondex_purse_shared)

# The command writes its own man page and completion, from its definitions.
include(GNUInstallDirs)
add_custom_command(TARGET mondex POST_BUILD
  COMMAND mondex --man-page > mondex.1
  COMMAND gzip --force --best --no-name mondex.1
  COMMAND mondex --bash-completion > mondex.bash)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/mondex.1.gz
  DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/mondex.bash RENAME mondex
  DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)

# Each of these becomes a variable, such as page_css, for the two headers below.
foreach(file IN ITEMS ../docs/assurance.md ../docs/firmware.md
    ../docs/glossary.md ../docs/safety.md report/web/game.js
    report/web/grid.js report/web/page.css report/web/play.js
    report/web/report.js report/web/run.js report/web/state.js
    report/web/words.js safety/ours.invariant safety/ours-stolen.invariant)
  cmake_path(GET file FILENAME name)
  string(MAKE_C_IDENTIFIER ${name} variable)
  file(READ ${file} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
configure_file(report/web/files.hpp.in report_files.hpp @ONLY)
configure_file(safety/our_invariant.hpp.in our_invariant.hpp @ONLY)
foreach(target mondex_formats mondex_commands)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endforeach()
