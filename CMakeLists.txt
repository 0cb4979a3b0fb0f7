cmake_minimum_required(VERSION 3.25)
project(mondex VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "The Mondex electronic purse: proved, explored, fuzzed and run")

option(MONDEX_TOOLS "Build the mondex command, not only the purse"
  ${PROJECT_IS_TOP_LEVEL})
option(MONDEX_TESTS "Build the tests" ${MONDEX_TOOLS})
option(MONDEX_WERROR "Treat warnings as errors" OFF)
option(MONDEX_BATCHES "Compile several sources as one, which is faster" ON)
option(MONDEX_SANITIZE "Build with ASan and UBSan" OFF)

if(PROJECT_IS_TOP_LEVEL)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2")
  set(CMAKE_CXX_EXTENSIONS OFF)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  # Designated initialisers leave out blank fields on purpose.
  add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wshadow
    -Wno-missing-field-initializers $<$<BOOL:${MONDEX_WERROR}>:-Werror>)
  if(MONDEX_SANITIZE)
    # The purse is built without RTTI, which the vptr check needs. Sanitizers
    # also make GCC warn falsely of <regex>; the plain build keeps that warning.
    add_compile_options(-O1 -fsanitize=address,undefined -fno-sanitize=vptr
      -fno-sanitize-recover=all
      $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)
    add_link_options(-fsanitize=address,undefined)
  endif()
endif()

add_subdirectory(purse)

if(MONDEX_TOOLS)
  find_package(Boost 1.74 CONFIG REQUIRED)
  find_package(CLI11 CONFIG REQUIRED)
  find_package(fmt CONFIG REQUIRED)
  find_package(nlohmann_json CONFIG REQUIRED)
  find_package(PkgConfig REQUIRED)
  find_package(pugixml CONFIG REQUIRED)
  find_package(rapidcheck CONFIG REQUIRED)
  find_package(SQLite3 REQUIRED)
  find_package(SQLiteCpp CONFIG REQUIRED)
  find_package(Threads REQUIRED)
  pkg_check_modules(libraries REQUIRED IMPORTED_TARGET
    icu-uc libedit libpcsclite libsodium)
  pkg_check_modules(capstone REQUIRED IMPORTED_TARGET capstone)
  pkg_check_modules(chip REQUIRED IMPORTED_TARGET libelf unicorn)
  pkg_check_modules(z3 REQUIRED IMPORTED_TARGET z3)

  include(cmake/batches.cmake)
  add_subdirectory(spec)
  add_subdirectory(world)
  add_subdirectory(proofs)
  add_subdirectory(props)
  add_subdirectory(tools)
endif()

if(MONDEX_TOOLS AND MONDEX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(GNUInstallDirs)
  install(DIRECTORY docs examples DESTINATION ${CMAKE_INSTALL_DOCDIR}
    USE_SOURCE_PERMISSIONS)
  install(FILES README.md DESTINATION ${CMAKE_INSTALL_DOCDIR})
  set(CPACK_GENERATOR DEB)
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_MAINTAINER "The Mondex project")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS g++)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_PACKAGE_DESCRIPTION "The mondex command, and the purse for C and C++.")
  include(CPack)
endif()
