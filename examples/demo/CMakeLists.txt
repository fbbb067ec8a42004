# An ordinary CUDA project. Only the last two lines know of softcu.
cmake_minimum_required(VERSION 3.21)
set(CMAKE_CUDA_ARCHITECTURES 75 80 90 CACHE STRING "")
project(demo LANGUAGES CXX CUDA)

find_package(CUDAToolkit REQUIRED)
add_executable(demo demo.cu)
target_link_libraries(demo PRIVATE CUDA::cuda_driver CUDA::nvrtc CUDA::cublas)

find_package(softcu REQUIRED)
softcu_relink(demo)
