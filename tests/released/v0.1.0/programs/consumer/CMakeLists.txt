# A project that wants only the purse. packaging_test.py copies it elsewhere.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES ${LANGUAGE})

if(DEFINED GIT_URL)
  include(FetchContent)
  FetchContent_Declare(mondex GIT_REPOSITORY ${GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(mondex)
else()
  find_package(mondex 0.1 REQUIRED)
endif()

if(LANGUAGE STREQUAL C)
  add_executable(pay pay.c)
  target_link_libraries(pay PRIVATE mondex::purse sodium)
else()
  add_executable(pay pay.cpp)
  target_link_libraries(pay PRIVATE mondex::purse)
endif()
