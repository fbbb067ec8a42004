include(GoogleTest)
if(CMAKE_CROSSCOMPILING)
  include(cross/prepare.cmake)
else()
  find_package(GTest REQUIRED)
endif()

# These builds have to fit into a few minutes, so nothing is optimised. The last such flag wins.
if(CMAKE_CROSSCOMPILING OR SOFTCU_OFFLINE_TESTS)
  get_directory_property(targets DIRECTORY "${PROJECT_SOURCE_DIR}/src" BUILDSYSTEM_TARGETS)
  set_property(TARGET ${targets} APPEND PROPERTY COMPILE_OPTIONS -O0)
  target_precompile_headers(softcu_cli REUSE_FROM softcu_core)
endif()

function(softcu_configure_test target)
  target_compile_features(${target} PRIVATE cxx_std_17)
  target_compile_options(${target} PRIVATE -O0 -Wall -Wextra -Werror)
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}/tests" "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/api")
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endfunction()

# An emulator starts slowly, so there a suite is one test. The arguments name tests to leave out.
function(softcu_add_suite target prefix)
  if(CMAKE_CROSSCOMPILING)
    list(JOIN ARGN ":" left_out)
    add_test(NAME ${target} COMMAND ${target} --gtest_brief=1 --gtest_filter=-${left_out})
    set_tests_properties(${target} PROPERTIES TIMEOUT 600)
  else()
    gtest_discover_tests(${target} TEST_PREFIX "${prefix}" DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)
  endif()
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  if(target STREQUAL "core_tests")
    target_precompile_headers(${target} PRIVATE <gmock/gmock.h> <gtest/gtest.h>)
  else()
    target_precompile_headers(${target} REUSE_FROM core_tests)
  endif()
endfunction()

file(GLOB core_tests CONFIGURE_DEPENDS support/*.cpp unit/*.cpp machines/*.cpp doctor/*.cpp subject/*.cpp)
set(left_out "")
if(WIN32)
  # These are about Linux's files, names and layouts. cross/windows and pe_test have Windows' own.
  list(FILTER core_tests EXCLUDE REGEX
    "/((machines|doctor|subject)/[^/]*|binary_test.cpp|elf_writer.cpp|linux_layouts.cpp)$")
  set(left_out Catalog.UnderstandsTheNamesThatPeopleUse Catalog.TakesOnlyExactFileNames)
  file(GLOB own_tests CONFIGURE_DEPENDS cross/windows/*_test.cpp)
elseif(CMAKE_SYSTEM_PROCESSOR STREQUAL "aarch64")
  # Under qemu the cache is the host's.
  set(left_out Binary.ReadsThisMachinesLinkerCache)
  file(GLOB own_tests CONFIGURE_DEPENDS cross/aarch64/*_test.cpp)
endif()
add_executable(core_tests ${core_tests} ${own_tests})
softcu_configure_test(core_tests)
target_link_libraries(core_tests PRIVATE softcu::softcu GTest::gmock GTest::gtest_main)
softcu_add_suite(core_tests "" ${left_out})

if(NOT CMAKE_CROSSCOMPILING)
  add_test(NAME command.starts COMMAND softcu_command --version)
  set_tests_properties(command.starts PROPERTIES TIMEOUT 60)
endif()
if(SOFTCU_OFFLINE_TESTS)
  return()
endif()

include(../cmake/development.cmake)
add_subdirectory(link)

find_program(SOFTCU_PYTEST pytest PATHS "${PROJECT_SOURCE_DIR}/.deps/venv/bin" NO_DEFAULT_PATH REQUIRED)
if(CMAKE_CROSSCOMPILING)
  add_subdirectory(cross)
  return()
endif()

add_subdirectory(lifetimes)

# The scenarios build and run whole programs. The Makefile picks a tier of them by pytest's marks.
# Only the exit code says that a file was skipped, since a failure's text can hold any words.
file(GLOB scenarios CONFIGURE_DEPENDS scenarios/test_*.py)
foreach(scenario IN LISTS scenarios)
  get_filename_component(name "${scenario}" NAME_WE)
  add_test(NAME scenarios.${name} COMMAND "${SOFTCU_PYTEST}" "${scenario}" -q -ra --skip-code=77)
  set_tests_properties(scenarios.${name} PROPERTIES LABELS scenarios SKIP_RETURN_CODE 77
    TIMEOUT 1800 COST 100 ENVIRONMENT "SOFTCU_BUILD_FOLDER=${PROJECT_BINARY_DIR}")
endforeach()
set_property(TEST scenarios.test_gpu scenarios.test_gpu_build APPEND PROPERTY LABELS gpu)

add_test(NAME python COMMAND bash "${CMAKE_CURRENT_SOURCE_DIR}/python/run.sh" -q)
set_tests_properties(python PROPERTIES TIMEOUT 1800)
add_test(NAME fuzz COMMAND "${Python3_EXECUTABLE}" "${CMAKE_CURRENT_SOURCE_DIR}/fuzz/run.py" corpus)
set_tests_properties(fuzz PROPERTIES LABELS slow TIMEOUT 900 COST 100)

# The longest start first.
set_tests_properties(python scenarios.test_tables scenarios.test_consumers PROPERTIES COST 200)
