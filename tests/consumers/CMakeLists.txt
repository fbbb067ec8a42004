# Takes softcu by find_package, or from SOFTCU_SOURCE by add_subdirectory, in the given LANGUAGES.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_CUDA_ARCHITECTURES 75)
project(consumer LANGUAGES ${LANGUAGES})

if(SOFTCU_SOURCE)
  add_subdirectory("${SOFTCU_SOURCE}" softcu)
else()
  find_package(softcu 0.1 REQUIRED)
endif()

add_library(part SHARED library.c)
target_link_libraries(part PRIVATE softcu::cudart)

add_executable(from_c main.c)
target_link_libraries(from_c PRIVATE part softcu::cudart softcu::softcu)

if("CXX" IN_LIST LANGUAGES)
  add_executable(from_cpp main.cpp)
  target_link_libraries(from_cpp PRIVATE part softcu::cudart softcu::softcu)
endif()

if("CUDA" IN_LIST LANGUAGES)
  find_package(CUDAToolkit REQUIRED)
  add_library(demo_code STATIC ../../examples/demo/demo.cu)
  softcu_relink(demo_code)
  target_link_libraries(demo_code PRIVATE CUDA::cuda_driver CUDA::cudart_static "$<1:CUDA::nvrtc>" CUDA::cublas)

  file(GENERATE OUTPUT nothing.cu CONTENT "")
  add_executable(demo "${CMAKE_CURRENT_BINARY_DIR}/nothing.cu")
  target_link_libraries(demo PRIVATE demo_code)
  softcu_relink(demo)
endif()
