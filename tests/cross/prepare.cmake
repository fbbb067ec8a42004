# What tests/CMakeLists.txt needs before its targets, when it builds for another system.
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
