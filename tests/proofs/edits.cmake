# Each test edits a copy of one file in purse/, changes nothing else, and
# expects the prover to refute the obligation named.
function(edit_test name file from to obligation)
  set(original ${PROJECT_SOURCE_DIR}/purse/${file})
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/edits/${name})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
  file(READ ${original} text)
  string(REPLACE "${from}" "${to}" text "${text}")
  file(CONFIGURE OUTPUT ${copy}/purse/${file} CONTENT "${text}" @ONLY)

  add_executable(edit_${name} proofs/edited_purse.cpp)
  target_include_directories(edit_${name} BEFORE PRIVATE ${copy})
  target_link_libraries(edit_${name} PRIVATE mondex_proofs)
  set_target_properties(edit_${name} PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${copy} EXPORT_COMPILE_COMMANDS ${lint_this_one})
  set(lint_this_one OFF PARENT_SCOPE)
  add_test(NAME edit/${name} COMMAND edit_${name} ${obligation})
  set_tests_properties(edit/${name} PROPERTIES LABELS long)
endfunction()
set(lint_this_one ON)

edit_test(blind_equality purse.hpp
  "a.value == b.value," ""
  lemma/equality)
edit_test(no_log_write rules.hpp
  "if (must_log(purse)) purse.log.append(purse.payment);" ""
  concrete/abort/req-tracked)
edit_test(no_funds_check rules.hpp
  "if (!has_funds(purse, start.value))" "if (false)"
  concrete/startFrom/epr-funded)
edit_test(pays_everything rules.hpp
  ".value = start.value" ".value = purse.balance"
  purse/startFrom/holds-as-asked)
edit_test(refuses_large_val rules.hpp
  "if (!val_matches(purse, payment))"
  "if (!val_matches(purse, payment) || payment.value > 1000)"
  purse/val/refused-only-with-cause)
