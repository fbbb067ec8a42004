# The programs that tests/scenarios/test_gpu.py runs. Most are linked twice: directly, and through
# softcu. build.py configures this project once with nvcc 13 and once with nvcc 12.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_CUDA_ARCHITECTURES 75)
project(gpu_programs LANGUAGES CXX CUDA)

find_package(softcu REQUIRED)
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CUDA_STANDARD 17)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${OUTPUT}")
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY "${OUTPUT}")
string(REGEX MATCH "^[0-9]+" major ${CMAKE_CUDA_COMPILER_VERSION})

add_executable(majors_${major} majors.cu)
softcu_relink(majors_${major})

add_executable(libraries_${major} libraries.cpp)
target_include_directories(libraries_${major} SYSTEM BEFORE PRIVATE ${LIBRARY_HEADERS})
target_compile_options(libraries_${major} PRIVATE -Wno-deprecated-declarations)
foreach(name cudart cusolver cufft curand cudnn nccl nvml cuFile nvvm nvJitLink nvfatbin)
  target_link_libraries(libraries_${major} PRIVATE softcu::${name})
endforeach()

# These link NVIDIA's own shared libraries wherever there is a bridge, and have no RPATH to them.
function(link_for_bridges name source)
  add_executable(${name}_${major}_prebuilt ${source})
  set_target_properties(${name}_${major}_prebuilt PROPERTIES
    SKIP_BUILD_RPATH ON CUDA_RUNTIME_LIBRARY None)
  target_include_directories(${name}_${major}_prebuilt SYSTEM BEFORE PRIVATE ${ARGN})
  target_compile_options(${name}_${major}_prebuilt PRIVATE -Wno-deprecated-declarations)
  target_link_libraries(${name}_${major}_prebuilt PRIVATE
    -Wl,--as-needed,--allow-shlib-undefined ${REAL_LIBRARIES})
endfunction()

link_for_bridges(majors majors.cu)

if(major EQUAL 12)
  link_for_bridges(libraries libraries.cpp ${LIBRARY_HEADERS})
  foreach(name cusparse curand cudnn nccl nvml cuFile nvvm)
    target_link_libraries(libraries_12_prebuilt PRIVATE softcu::${name})
  endforeach()
  link_for_bridges(demo ../../examples/demo/demo.cu ${LIBRARY_HEADERS})
  target_link_libraries(demo_12_prebuilt PRIVATE softcu::cuda_driver)

  add_library(kernels_12 SHARED kernel_library.cu)
  softcu_relink(kernels_12)
  return()
endif()

find_package(CUDAToolkit REQUIRED)
set(CMAKE_CUDA_RUNTIME_LIBRARY Shared)
# A toolkit that is made from wheels has no stub of the driver to link against.
set(direct_driver CUDA::cuda_driver)
if(NOT TARGET CUDA::cuda_driver)
  set(direct_driver softcu::cuda_driver)
endif()

# Compiles the sources once, into NAME_objects, and links NAME_direct and NAME_relinked.
function(link_both_ways name type)
  cmake_parse_arguments(PARSE_ARGV 2 "" "" "" "SOURCES;LIBRARIES")
  add_library(${name}_objects OBJECT ${_SOURCES})
  foreach(target ${name}_direct ${name}_relinked)
    if(type STREQUAL "EXECUTABLE")
      add_executable(${target})
    else()
      add_library(${target} ${type})
    endif()
    target_link_libraries(${target} PRIVATE ${name}_objects ${_LIBRARIES})
  endforeach()
  softcu_relink(${name}_relinked)
endfunction()

link_both_ways(variables EXECUTABLE SOURCES variables.cu)
link_both_ways(thrust EXECUTABLE SOURCES thrust.cu)
link_both_ways(destructor EXECUTABLE SOURCES destructor.cu LIBRARIES CUDA::cublas)
link_both_ways(demo EXECUTABLE SOURCES ../../examples/demo/demo.cu
  LIBRARIES ${direct_driver} CUDA::nvrtc CUDA::cublas)

link_both_ways(per_thread EXECUTABLE SOURCES per_thread.cu LIBRARIES ${direct_driver} pthread)
target_compile_options(per_thread_objects PRIVATE --default-stream=per-thread)

link_both_ways(separate EXECUTABLE SOURCES separate.cu separate_part.cu)
set_target_properties(separate_objects separate_direct separate_relinked PROPERTIES
  CUDA_SEPARABLE_COMPILATION ON)

link_both_ways(kernels SHARED SOURCES kernel_library.cu)
link_both_ways(library_user EXECUTABLE SOURCES library_user.cu)
target_link_libraries(library_user_direct PRIVATE kernels_direct)
target_link_libraries(library_user_relinked PRIVATE kernels_relinked)
# OUTPUT is outside the build tree, where CMake writes absolute paths, and is copied to other machines.
set_target_properties(library_user_direct library_user_relinked PROPERTIES BUILD_RPATH "$ORIGIN")

# For the doctor. Each is built for the targets in its name.
foreach(targets sm_80 compute_80 sm_75-sm_86-sm_90 sm_90a sm_100-compute_100 sm_80-sm_120f)
  add_executable(launch_${targets} launch.cu)
  set_target_properties(launch_${targets} PROPERTIES CUDA_ARCHITECTURES OFF CUDA_RUNTIME_LIBRARY Static)
  string(REGEX REPLACE "([a-z]+)_([0-9af]+)-?" "-gencode=arch=compute_\\2,code=\\1_\\2;" flags ${targets})
  target_compile_options(launch_${targets} PRIVATE ${flags})
endforeach()

# With nvcc's default, the static runtime, a program needs nothing but the driver.
foreach(name variables thrust separate)
  add_executable(${name}_built_in)
  target_link_libraries(${name}_built_in PRIVATE ${name}_objects)
  add_executable(${name}_static)
  target_link_libraries(${name}_static PRIVATE ${name}_objects)
  set_target_properties(${name}_built_in ${name}_static PROPERTIES CUDA_RUNTIME_LIBRARY Static)
  softcu_relink(${name}_built_in)
endforeach()
set_target_properties(separate_built_in separate_static PROPERTIES CUDA_SEPARABLE_COMPILATION ON)

add_executable(plugin_host plugin_host.cpp)
target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})

add_executable(demo_mixed)
target_link_libraries(demo_mixed PRIVATE demo_objects softcu::cuda_driver softcu::nvrtc softcu::cublas)
set_target_properties(demo_mixed PROPERTIES CUDA_RUNTIME_LIBRARY Static)
