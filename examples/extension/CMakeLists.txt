# A Python extension that calls CUDA, and still imports where there is none. With a wheel of
# softcu in FOLDER: `pip install --find-links FOLDER .`
cmake_minimum_required(VERSION 3.21)
project(gpu_count LANGUAGES CXX)

find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(softcu REQUIRED)
execute_process(COMMAND "${Python_EXECUTABLE}" -m softcu find cuda --headers
  OUTPUT_VARIABLE SOFTCU_CUDA_INCLUDE_DIRS OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

python_add_library(gpu_count MODULE WITH_SOABI gpu_count.cpp)
target_link_libraries(gpu_count PRIVATE softcu::cuda_driver)
install(TARGETS gpu_count LIBRARY DESTINATION .)
