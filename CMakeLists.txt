cmake_minimum_required(VERSION 3.21)
project(director VERSION 1.0.0 LANGUAGES C
        DESCRIPTION "An AI director for games: a C core with live Lua rules")

option(DIRECTOR_BUILD_TOOLS "Build the director program and the libraries behind it"
       ${PROJECT_IS_TOP_LEVEL})
option(DIRECTOR_BUILD_EXAMPLES "Build the example hosts" ${PROJECT_IS_TOP_LEVEL})
option(DIRECTOR_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(DIRECTOR_WERROR "Treat compiler warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "The kind of build" FORCE)
endif()

include(bindings/cmake/targets.cmake)
find_package(PkgConfig REQUIRED)
pkg_search_module(DIRECTOR_LUA REQUIRED IMPORTED_TARGET lua5.4 lua-5.4 lua54)

add_subdirectory(core)
foreach(part lua c)
  director_add_part(bindings/${part})
endforeach()
if(DIRECTOR_BUILD_TOOLS)
  foreach(part levels service live sim inspector cli)
    director_add_part(bindings/${part})
  endforeach()
endif()
if(DIRECTOR_BUILD_EXAMPLES)
  director_add_part(examples)
endif()
if(DIRECTOR_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
