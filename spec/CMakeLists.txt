add_library(mondex_spec STATIC
  contract/action_parser.cpp
  contract/actions.cpp
  contract/clauses.cpp
  contract/contract.cpp
  contract/lexer.cpp
  contract/monitor.cpp
  contract/parser.cpp
  contract/rights.cpp
  contract/withdrawal.cpp
  contract/writer.cpp
  table_builder.cpp)
target_link_libraries(mondex_spec PUBLIC mondex_purse Boost::headers)
compile_in_batches(mondex_spec)
