add_library(mondex_contract STATIC
  analysis/analyse.cpp
  analysis/conflicts.cpp
  analysis/demands.cpp
  analysis/inputs.cpp
  check/automata.cpp
  check/compose.cpp
  check/data_file.cpp
  check/file_model.cpp
  check/machine.cpp
  check/model_check.cpp
  check/purse_model.cpp
  check/triggers.cpp
  language/action_parser.cpp
  language/actions.cpp
  language/clauses.cpp
  language/contract.cpp
  language/lexer.cpp
  language/monitor.cpp
  language/parser.cpp
  language/rights.cpp
  language/withdrawal.cpp
  language/writer.cpp
  monitor/findings.cpp
  monitor/log_monitor.cpp
  monitor/purse_events.cpp
  monitor/scenario_monitor.cpp
  reach/frames.cpp
  reach/reachability.cpp
  reach/sat_solver.cpp)
target_link_libraries(mondex_contract
  PUBLIC mondex_proofs mondex_props PRIVATE fmt::fmt)
compile_in_batches(mondex_contract language/ "analysis/|reach/")
