# The core and the runtime's archive of an earlier release, whose tree lies in SOURCE.
cmake_minimum_required(VERSION 3.21)
project(released CXX)

set(SOFTCU_CUDA_MAJOR 13)
add_subdirectory("${SOURCE}" softcu)
# The layouts are the same without optimisation, and the build takes half the time.
set_property(TARGET softcu_core softcu_link13_cudart APPEND PROPERTY COMPILE_OPTIONS -O0)
