file(GLOB purse_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/purse/*.hpp)
file(GLOB spec_headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  ${PROJECT_SOURCE_DIR}/spec/*.hpp)
list(APPEND spec_headers spec/properties/accounting.hpp)

foreach(header ${purse_headers} ${spec_headers} proofs/smt/term.hpp
    proofs/symbolic/domain.hpp proofs/symbolic/fields.hpp
    tools/variants/entry.hpp)
  file(READ ${PROJECT_SOURCE_DIR}/${header} text)
  string(APPEND header_rows "\n{\"${header}\", R\"header(${text})header\"},")
  set_property(DIRECTORY APPEND PROPERTY
    CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${header})
endforeach()
configure_file(headers.cpp.in headers.cpp @ONLY)

# These are installed to be read. The command compiles with its own copies.
include(GNUInstallDirs)
foreach(header ${spec_headers})
  cmake_path(GET header PARENT_PATH folder)
  install(FILES ${PROJECT_SOURCE_DIR}/${header}
    DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/mondex/${folder})
endforeach()

tools_library(mondex_variants
  cache.cpp
  comments.cpp
  compile.cpp
  diagnostics.cpp
  load.cpp
  process.cpp
  purity.cpp
  scratch.cpp
  tokens.cpp
  variant.cpp
  watch.cpp
  ${CMAKE_CURRENT_BINARY_DIR}/headers.cpp)
# An edit to one of the headers then recompiles only their text.
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/headers.cpp
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_compile_options(mondex_variants PRIVATE -O0)
target_link_libraries(mondex_variants
  PUBLIC mondex_proofs
  PRIVATE mondex_formats PkgConfig::libraries Threads::Threads ${CMAKE_DL_LIBS})

set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.list)
target_link_options(mondex_variants INTERFACE LINKER:--dynamic-list=${exports})
set_target_properties(mondex_variants PROPERTIES
  INTERFACE_LINK_DEPENDS ${exports})
