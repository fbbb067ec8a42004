include(../cmake/development.cmake)
find_package(GTest REQUIRED)

function(softcu_configure_test target)
  target_compile_features(${target} PRIVATE cxx_std_17)
  target_compile_options(${target} PRIVATE -O0 -Wall -Wextra -Werror)
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}/tests" "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/api")
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endfunction()

file(GLOB core_tests CONFIGURE_DEPENDS support/*.cpp unit/*.cpp machines/*.cpp doctor/*.cpp)
add_executable(core_tests ${core_tests})
softcu_configure_test(core_tests)
target_link_libraries(core_tests PRIVATE softcu::softcu GTest::gmock GTest::gtest_main)
include(GoogleTest)
gtest_discover_tests(core_tests DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)

add_subdirectory(link)
add_subdirectory(lifetimes)

# The scenarios that build and run whole programs. `make test` sets the environment for them up.
find_program(SOFTCU_PYTEST pytest PATHS "${PROJECT_SOURCE_DIR}/.deps/venv/bin" NO_DEFAULT_PATH REQUIRED)
file(GLOB scenarios CONFIGURE_DEPENDS scenarios/test_*.py)
foreach(scenario IN LISTS scenarios)
  get_filename_component(name "${scenario}" NAME_WE)
  add_test(NAME scenarios.${name} COMMAND "${SOFTCU_PYTEST}" -q -rs "${scenario}")
  set_tests_properties(scenarios.${name} PROPERTIES
    TIMEOUT 1200 COST 100 ENVIRONMENT "SOFTCU_BUILD_FOLDER=${PROJECT_BINARY_DIR}")
endforeach()
set_tests_properties(scenarios.test_gpu PROPERTIES LABELS gpu SKIP_REGULAR_EXPRESSION "needs a GPU")
