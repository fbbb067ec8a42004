# What tests/CMakeLists.txt needs before its targets, when it builds for another system.
# It all has to fit into a few minutes, so nothing is optimised and the headers are precompiled.
enable_language(C)

# Debian has GoogleTest's sources, but libraries only for its own system.
set(googletest /usr/src/googletest)
add_library(gtest_for_target STATIC
  ${googletest}/googletest/src/gtest-all.cc
  ${googletest}/googlemock/src/gmock-all.cc
  ${googletest}/googletest/src/gtest_main.cc)
target_include_directories(gtest_for_target
  SYSTEM PUBLIC ${googletest}/googletest/include ${googletest}/googlemock/include
  PRIVATE ${googletest}/googletest ${googletest}/googlemock)
set_target_properties(gtest_for_target PROPERTIES UNITY_BUILD ON)
add_library(GTest::gmock ALIAS gtest_for_target)
add_library(GTest::gtest_main ALIAS gtest_for_target)

add_compile_definitions(SOFTCU_EMULATED)

foreach(target softcu_core softcu_cli softcu_command ${SOFTCU_ARCHIVES})
  target_compile_options(${target} PRIVATE -O0)
endforeach()
target_precompile_headers(softcu_cli REUSE_FROM softcu_core)
