find_package(Catch2 CONFIG REQUIRED)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
include(Catch)

add_compile_options(-O0)

add_executable(mondex_tests
  proofs/firmware/bits_test.cpp
  tools/contract/analyse_test.cpp
  proofs/symbolic/agreement_test.cpp
  proofs/symbolic/disagreement_test.cpp
  proofs/prover_test.cpp
  proofs/safety/clauses_test.cpp
  proofs/safety/mutants_test.cpp
  proofs/firmware/semantics_test.cpp
  props/explore/explore_test.cpp
  props/explore/passed_checks_test.cpp
  props/fuzz/fuzz_test.cpp
  props/terminal/roles_test.cpp
  props/search/memory_usage_test.cpp
  props/search/search_test.cpp
  props/search/state_set_test.cpp
  props/terminal/terminal_test.cpp
  purse/card_test.cpp
  purse/list_store_test.cpp
  purse/power_test.cpp
  purse/rules_test.cpp
  tools/contract/contract_test.cpp
  spec/properties/invariants_test.cpp
  spec/machines/machines_test.cpp
  spec/table_test.cpp
  tools/contract/rights_test.cpp
  tools/conformance/faulty_cards_test.cpp
  tools/issuer/simulation_test.cpp
  world/lockstep/lockstep_test.cpp)
# A protocol's file calls this code, although no test does.
target_sources(mondex_tests PRIVATE $<TARGET_OBJECTS:mondex_spec>)
target_compile_definitions(mondex_tests PRIVATE
  MONDEX_EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
target_link_libraries(mondex_tests PRIVATE
  mondex_contract mondex_search mondex_tools mondex_variants
  PkgConfig::chip Catch2::Catch2WithMain rapidcheck)
set_source_files_properties(purse/power_test.cpp PROPERTIES
  COMPILE_OPTIONS -O2)
compile_in_batches(mondex_tests "props/|card_test")

# `tools/test` leaves out the tests that have the label "long". They take long,
# or need programs that only `tools/test --all` installs.
set(seeded ENVIRONMENT RC_PARAMS=seed=126)
catch_discover_tests(mondex_tests TEST_SPEC "~[long]~[.]" PROPERTIES ${seeded})
catch_discover_tests(mondex_tests TEST_SPEC "[long]"
  PROPERTIES ${seeded} LABELS long)

# Each file is a Python unittest that drives the command as a user would.
function(script_tests)
  cmake_parse_arguments(PARSE_ARGV 0 "" "" "" "FILES;PROPERTIES")
  foreach(file IN LISTS _FILES)
    add_test(NAME ${file}
      COMMAND Python3::Interpreter -B -m unittest ${file}.py
      WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${file} PROPERTIES
      ENVIRONMENT MONDEX=$<TARGET_FILE:mondex> ${_PROPERTIES})
  endforeach()
endfunction()

script_tests(FILES
  tools/card/card_test
  tools/cli/explore_test
  tools/cli/find_test
  tools/cli/fuzz_test
  tools/cli/pay_test
  tools/cli/play_test
  tools/cli/replay_test
  tools/cli/terminal_test
  tools/contract/contract_files_test
  tools/contract/contract_monitor_test
  tools/io/unicode_test
  tools/issuer/database_test
  tools/issuer/orders_test
  tools/transport/links_test)

# The rest are slow, or build their own programs, so sanitizers add little.
if(MONDEX_SANITIZE)
  return()
endif()

script_tests(FILES
  layers_test
  proofs/firmware/chip_test
  purse/format_test
  purse/keys_test
  purse/purity_test
  released/library_test
  tools/cli/check_test
  tools/cli/every_command_test
  tools/cli/json_test
  tools/cli/outputs_test
  tools/issuer/audit_test
  tools/issuer/keys_test
  tools/variants/domains_test
  trusted_test)

# The longest of the others come next, so that none is left running alone.
script_tests(PROPERTIES LABELS long COST 100 FILES
  fuzz/parsers_test
  proofs/certificate/certificate_test
  released/commands_test
  tools/issuer/crash_test
  tools/safety/invariant_file_test
  tools/safety/own_words_test
  tools/safety/unknown_test
  tools/safety/unsafe_test)

script_tests(PROPERTIES LABELS long FILES
  docs_test
  packaging_test
  purse/microbit_test
  tools/card/chaos_test
  tools/cli/flags_test
  tools/cli/manual_test
  tools/cli/prove_test
  tools/cli/stopping_test
  tools/conformance/conform_test
  tools/contract/contract_analyse_test
  tools/contract/contract_check_test
  tools/contract/contract_purse_test
  tools/issuer/scheme_test
  tools/report/firefox_test
  tools/report/playable_test
  tools/report/report_test
  tools/report/run_test
  tools/transport/pcsc_test
  tools/variants/faults_test)

# These keep both cores, though they often use one. A high cost makes them run
# first, while `.ci/run` still has the linters to fill the other.
script_tests(PROPERTIES LABELS long PROCESSORS 2 COST 1000 FILES
  proofs/firmware/clear_test
  proofs/firmware/comparing_test
  proofs/firmware/faults_test
  proofs/firmware/ordinary_test
  proofs/firmware/own_commands_test
  proofs/firmware/proof_test
  proofs/firmware/slow_test
  proofs/firmware/start_up_test
  proofs/smt/cvc5_test
  props/explore/peers_test
  props/explore/state_counts_test
  tools/safety/protocols_test
  tools/safety/safe_test
  tools/safety/stolen_test
  tools/variants/loading_test
  tools/variants/refusals_test
  world/variants/variants_test)

add_library(lossy_reader MODULE tools/transport/lossy_reader.cpp)
target_link_libraries(lossy_reader PRIVATE PkgConfig::libraries)
include(proofs/edits.cmake)
