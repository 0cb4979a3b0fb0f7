include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(sources bytes.cpp card.cpp commands.cpp mondex.cpp store.cpp wire.cpp
  keys/formats.cpp keys/layer.cpp keys/list_store.cpp keys/mondex_keys.cpp)
set(include_dir ${CMAKE_INSTALL_INCLUDEDIR}/mondex)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/mondex)

function(purse_library name type)
  add_library(mondex_${name} ${type} ${sources})
  add_library(mondex::${name} ALIAS mondex_${name})
  set_target_properties(mondex_${name} PROPERTIES
    EXPORT_NAME ${name} OUTPUT_NAME mondex_purse)
  # A project that has only C could not meet a requirement of C++20.
  target_compile_features(mondex_${name} PUBLIC
    $<$<BOOL:$<CXX_COMPILER_ID>>:cxx_std_20>)
  target_include_directories(mondex_${name} PUBLIC
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${include_dir}>)
  # So that a C program can link it with no C++ runtime.
  target_compile_options(mondex_${name} PRIVATE -fno-exceptions -fno-rtti)
  install(TARGETS mondex_${name} EXPORT mondex)
endfunction()

purse_library(purse STATIC)
get_property(can_share GLOBAL PROPERTY TARGET_SUPPORTS_SHARED_LIBS)
if(can_share)
  set_target_properties(mondex_purse PROPERTIES POSITION_INDEPENDENT_CODE ON)
  purse_library(purse_shared SHARED)
  set_target_properties(mondex_purse_shared PROPERTIES
    VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()

install(DIRECTORY . DESTINATION ${include_dir}/purse
  FILES_MATCHING PATTERN *.h PATTERN *.hpp)
install(EXPORT mondex NAMESPACE mondex:: FILE mondexConfig.cmake
  DESTINATION ${package_dir})
write_basic_package_version_file(mondexConfigVersion.cmake
  COMPATIBILITY AnyNewerVersion)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/mondexConfigVersion.cmake
  DESTINATION ${package_dir})

# The prefix can change at install time, so the paths are relative to the file.
file(RELATIVE_PATH pc_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
  ${CMAKE_INSTALL_FULL_INCLUDEDIR}/mondex)
configure_file(mondex.pc.in mondex.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/mondex.pc
  DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
