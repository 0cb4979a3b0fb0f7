foreach(file model.v proof.v)
  string(MAKE_C_IDENTIFIER ${file} variable)
  file(READ ${file} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
endforeach()
configure_file(files.hpp.in files.hpp @ONLY)

# The search for a proof is the only hot code here.
add_library(mondex_resolution STATIC
  oracle.cpp proof_writer.cpp resolution.cpp syntax.cpp terms.cpp)
target_link_libraries(mondex_resolution PUBLIC mondex_proofs PRIVATE fmt::fmt)
target_compile_options(mondex_resolution PRIVATE -O1)
compile_in_batches(mondex_resolution)

add_library(mondex_certificate STATIC
  cases.cpp
  certificate.cpp
  claims.cpp
  examples.cpp
  model.cpp
  names.cpp
  printer.cpp
  symbols.cpp)
target_include_directories(mondex_certificate PRIVATE ${PROJECT_BINARY_DIR})
target_link_libraries(mondex_certificate
  PUBLIC mondex_resolution mondex_search
  PRIVATE fmt::fmt)
target_compile_options(mondex_certificate PRIVATE -O0)
compile_in_batches(mondex_certificate)
