cmake_minimum_required(VERSION 3.21)
project(softcu VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Build once; run with any CUDA, or none")

option(SOFTCU_INSTALL "Build every archive and the command, and install them" ${PROJECT_IS_TOP_LEVEL})
option(SOFTCU_DEVELOP "Also build the scanner, the tests and the benchmarks, with warnings as errors" OFF)
option(SOFTCU_OFFLINE_TESTS "With SOFTCU_DEVELOP, build only the tests that need no download" OFF)
mark_as_advanced(SOFTCU_OFFLINE_TESTS)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

add_subdirectory(src)

# Inside another project, this gives the same targets and function as find_package does.
if(NOT PROJECT_IS_TOP_LEVEL)
  include(cmake/softcu-targets.cmake)
  _softcu_define_targets("${SOFTCU_APIS}" GLOBAL "${PROJECT_BINARY_DIR}/lib/softcu")
endif()

if(SOFTCU_INSTALL)
  include(cmake/install.cmake)
endif()

if(SOFTCU_DEVELOP)
  enable_testing()
  add_subdirectory(tests)
  if(NOT CMAKE_CROSSCOMPILING AND NOT SOFTCU_OFFLINE_TESTS)
    add_subdirectory(tools/scan)
    add_subdirectory(bench)
  endif()
endif()

if(SKBUILD)
  add_subdirectory(python)
endif()
