# The whole programs, and their scenarios.
if(WIN32)
  set(system windows)
  add_executable(puppet windows/puppet.cpp)
  softcu_configure_test(puppet)
  target_link_libraries(puppet PRIVATE softcu::softcu)
else()
  set(system aarch64)
  add_dependencies(softcu_command softcu_link13_nppc)
endif()

foreach(release 12.9 13.0)
  string(SUBSTRING ${release} 0 2 major)
  softcu_real_headers(headers ${release} cudart nvrtc)
  add_executable(program_${major} program.cpp)
  softcu_configure_test(program_${major})
  target_include_directories(program_${major} SYSTEM PRIVATE ${headers})
  target_link_libraries(program_${major} PRIVATE softcu_link${major}_cudart softcu_link${major}_nvrtc)
  add_dependencies(program_${major} softcu_command)
endforeach()

execute_process(
  COMMAND "${Python3_EXECUTABLE}" "${PROJECT_SOURCE_DIR}/tools/cross_wheels.py" ${system} 13.0
  OUTPUT_VARIABLE site_packages
  TIMEOUT 900
  COMMAND_ERROR_IS_FATAL ANY)
file(GLOB_RECURSE runtime "${site_packages}/*/cudart64_13.dll" "${site_packages}/*/libcudart.so.13")
add_executable(linked_directly linked_directly.cpp)
softcu_configure_test(linked_directly)
target_include_directories(linked_directly SYSTEM PRIVATE ${headers})
target_link_libraries(linked_directly PRIVATE "${runtime}")
set_target_properties(linked_directly PROPERTIES SKIP_BUILD_RPATH ON)
add_dependencies(linked_directly softcu_bridge12_cudart softcu_bridge13_cudart)

list(JOIN CMAKE_CROSSCOMPILING_EMULATOR " " emulator)
add_test(NAME scenarios.test_programs
  COMMAND "${SOFTCU_PYTEST}" -q -ra "${CMAKE_CURRENT_SOURCE_DIR}/test_programs.py")
set_tests_properties(scenarios.test_programs PROPERTIES TIMEOUT 600 COST 100 ENVIRONMENT
  "SOFTCU_BUILD_FOLDER=${PROJECT_BINARY_DIR};SOFTCU_CROSS_SYSTEM=${system};SOFTCU_CROSS_EMULATOR=${emulator}")
