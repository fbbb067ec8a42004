# `make tables` builds this folder as a project of its own.
if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
  cmake_minimum_required(VERSION 3.21)
  project(softcu-scan LANGUAGES CXX)
endif()

file(GLOB llvm_folders /usr/lib/llvm-*)
list(SORT llvm_folders COMPARE NATURAL ORDER DESCENDING)
find_path(SOFTCU_LIBCLANG_INCLUDE clang-c/Index.h
  HINTS ${llvm_folders} PATH_SUFFIXES include REQUIRED)
find_library(SOFTCU_LIBCLANG clang HINTS "${SOFTCU_LIBCLANG_INCLUDE}/../lib" REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(softcu-scan ${sources})
# A scan spends its time in libclang, so optimising the scanner would only lengthen its build.
target_compile_options(softcu-scan PRIVATE -O0)
target_compile_features(softcu-scan PRIVATE cxx_std_17)
target_include_directories(softcu-scan SYSTEM PRIVATE ${SOFTCU_LIBCLANG_INCLUDE})
target_link_libraries(softcu-scan PRIVATE ${SOFTCU_LIBCLANG})
set_target_properties(softcu-scan PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
