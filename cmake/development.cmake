# Helpers that only the tests and the benchmarks use.
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# Sets `variable` to the include folders of a CUDA release such as 12.9. The remaining arguments name
# the libraries whose headers are wanted.
function(softcu_real_headers variable release)
  execute_process(
    COMMAND "${Python3_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/tools/cuda_headers.py" ${release} ${ARGN}
    OUTPUT_VARIABLE folders
    TIMEOUT 1800
    COMMAND_ERROR_IS_FATAL ANY)
  set(${variable} "${folders}" PARENT_SCOPE)
endfunction()
