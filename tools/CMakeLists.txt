add_executable(mondex
  cli/main.cpp
  cli/output.cpp
  cli/prove.cpp)
target_compile_definitions(mondex PRIVATE MONDEX_VERSION="${PROJECT_VERSION}")
target_link_libraries(mondex PRIVATE
  mondex_proofs CLI11::CLI11 fmt::fmt nlohmann_json::nlohmann_json)
# Parsing flags and printing are never the slow part, but compiling them is.
target_compile_options(mondex PRIVATE -O0)
