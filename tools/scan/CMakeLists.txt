file(GLOB llvm_folders /usr/lib/llvm-*)
list(SORT llvm_folders COMPARE NATURAL ORDER DESCENDING)
find_path(SOFTCU_LIBCLANG_INCLUDE clang-c/Index.h
  HINTS ${llvm_folders} PATH_SUFFIXES include REQUIRED)
find_library(SOFTCU_LIBCLANG clang HINTS "${SOFTCU_LIBCLANG_INCLUDE}/../lib" REQUIRED)

add_executable(softcu-scan
  clang_types.cpp compare.cpp function_rows.cpp main.cpp names.cpp reader.cpp table.cpp)
target_compile_features(softcu-scan PRIVATE cxx_std_17)
target_include_directories(softcu-scan SYSTEM PRIVATE ${SOFTCU_LIBCLANG_INCLUDE})
target_link_libraries(softcu-scan PRIVATE ${SOFTCU_LIBCLANG})
set_target_properties(softcu-scan PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
