include(../cmake/development.cmake)
find_package(benchmark REQUIRED)
softcu_real_headers(headers 13.0 cudart nvrtc)

# run.py links this twice: through softcu, and against the real libraries that it fetches.
add_library(bench_calls OBJECT calls.cpp)
target_include_directories(bench_calls SYSTEM PRIVATE ${headers})
target_link_libraries(bench_calls PRIVATE benchmark::benchmark)

foreach(name start_up first_find)
  add_executable(bench_${name} ${name}.cpp)
  target_link_libraries(bench_${name} PRIVATE softcu::softcu)
  set_target_properties(bench_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
endforeach()
