cmake_minimum_required(VERSION 3.21)
project(hip_user CXX)

find_package(softcu REQUIRED)
add_executable(program program.cpp)
target_link_libraries(program PRIVATE hip::host hiprtc::hiprtc)
softcu_relink(program)
