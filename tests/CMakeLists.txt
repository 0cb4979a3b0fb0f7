find_package(Catch2 2 CONFIG REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(Catch)

add_compile_options(-O0)

add_executable(mondex_tests
  proofs/agreement_test.cpp
  proofs/prover_test.cpp
  props/explore_test.cpp
  props/fuzz_test.cpp
  props/roles_test.cpp
  props/search_test.cpp
  props/terminal_test.cpp
  purse/card_test.cpp
  purse/power_test.cpp
  purse/rules_test.cpp
  spec/contract_test.cpp
  spec/invariants_test.cpp
  spec/machines_test.cpp
  spec/rights_test.cpp
  world/lockstep_test.cpp)
target_compile_definitions(mondex_tests PRIVATE
  MONDEX_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
target_link_libraries(mondex_tests PRIVATE
  mondex_proofs mondex_tools Catch2::Catch2WithMain rapidcheck)
set_source_files_properties(purse/power_test.cpp PROPERTIES
  COMPILE_OPTIONS -O2)
catch_discover_tests(mondex_tests PROPERTIES ENVIRONMENT RC_PARAMS=seed=126)

# A Python unittest file that drives the command as a user would.
function(script_test file)
  add_test(NAME ${file}
    COMMAND Python3::Interpreter -B -m unittest ${file}.py
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${file} PROPERTIES
    ENVIRONMENT MONDEX=$<TARGET_FILE:mondex> ${ARGN})
endfunction()

script_test(tools/card_test)
script_test(tools/check_test)
script_test(tools/contract_check_test)
script_test(tools/contract_files_test)
script_test(tools/contract_monitor_test)
script_test(tools/explore_test)
script_test(tools/fuzz_test)
script_test(tools/pay_test)
script_test(tools/prove_test)
script_test(tools/replay_test)
script_test(tools/terminal_test)

# These are slow, or build their own programs, so sanitizers add little.
if(NOT MONDEX_SANITIZE)
  script_test(fuzz/parsers_test)
  script_test(layers_test)
  script_test(packaging_test)
  script_test(purse/cortex_m0_test)
  script_test(purse/format_test)
  script_test(tools/pcsc_test)
  script_test(tools/chaos_test)
  script_test(tools/conform_test)
  script_test(tools/contract_purse_test)
  script_test(tools/page_test)
  script_test(world/variants_test PROCESSORS 2)
  script_test(props/table_test PROCESSORS 2)
  script_test(proofs/cvc5_test PROCESSORS 2)
  include(proofs/edits.cmake)
endif()
