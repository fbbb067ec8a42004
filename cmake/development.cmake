# For the tests and the benchmarks.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# Sets `variable` to the real headers of a CUDA release, for the libraries that follow it.
function(softcu_real_headers variable release)
  execute_process(
    COMMAND "${Python3_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/tools/cuda_headers.py" ${release} ${ARGN}
    OUTPUT_VARIABLE folders
    TIMEOUT 1800
    COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${folders}" PARENT_SCOPE)
endfunction()
