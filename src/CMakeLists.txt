# The archives end up inside other people's programs, so their flags do not depend on the build type.
function(softcu_configure_target target optimisation)
  set_target_properties(${target} PROPERTIES
    CXX_STANDARD 17
    CXX_STANDARD_REQUIRED ON
    CXX_EXTENSIONS OFF
    POSITION_INDEPENDENT_CODE ON
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    INTERPROCEDURAL_OPTIMIZATION OFF
    UNITY_BUILD OFF
    ARCHIVE_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/lib"
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  target_include_directories(${target} PRIVATE
    "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include" "${PROJECT_SOURCE_DIR}/api")
  if(MSVC)
    # The tables need the standard preprocessor, and the struct layouts need many constexpr steps.
    target_compile_options(${target} PRIVATE
      /EHsc /Gy /Gw /utf-8 /permissive- /Zc:preprocessor /bigobj /constexpr:steps100000000)
  else()
    target_compile_options(${target} PRIVATE
      ${optimisation} -fexceptions -Wall -Wextra "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/="
      # With these, --gc-sections leaves a program only the functions that it can reach.
      -ffunction-sections -fdata-sections
      # A GNU unique symbol would keep a plug-in that holds softcu from ever being unloaded.
      $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>
      # Clang warns when an extern "C" function returns record<>, the template that stands for a C
      # struct.
      $<$<CXX_COMPILER_ID:Clang>:-Wno-return-type-c-linkage>
      $<$<BOOL:${SOFTCU_DEVELOP}>:-Werror -Wshadow -Wconversion>)
  endif()
  if(NOT SOFTCU_INSTALL)
    set_target_properties(${target} PROPERTIES EXCLUDE_FROM_ALL ON)
  endif()
endfunction()

if(WIN32)
  set(SOFTCU_SYSTEM windows)
else()
  set(SOFTCU_SYSTEM posix)
endif()

file(GLOB core_sources CONFIGURE_DEPENDS
  base/*.cpp os/*.cpp binary/*.cpp catalog/*.cpp discover/*.cpp resolve/*.cpp load/*.cpp bind/*.cpp
  jit/*.cpp cufile/*.cpp callback/*.cpp subject/*.cpp launch/*.cpp doctor/*.cpp os/${SOFTCU_SYSTEM}/*.cpp)
add_library(softcu_core STATIC ${core_sources} link/api.cpp link/stand_in.cpp)
set_source_files_properties(link/stand_in.cpp PROPERTIES
  COMPILE_OPTIONS $<$<NOT:$<BOOL:${MSVC}>>:-fno-lto>)
add_library(softcu::softcu ALIAS softcu_core)
softcu_configure_target(softcu_core -Os)
set_target_properties(softcu_core PROPERTIES OUTPUT_NAME softcu EXPORT_NAME softcu)
target_include_directories(softcu_core INTERFACE
  "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
target_precompile_headers(softcu_core PRIVATE
  <algorithm> <array> <atomic> <list> <map> <memory> <optional> <string> <vector>)
target_compile_features(softcu_core INTERFACE cxx_std_17)
if(NOT MSVC)
  target_link_libraries(softcu_core INTERFACE
    ${CMAKE_DL_LIBS} pthread "$<$<LINK_LANGUAGE:C>:stdc++>" "$<$<LINK_LANGUAGE:C>:m>")
endif()

file(GLOB cli_sources CONFIGURE_DEPENDS build/*.cpp cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main.cpp$")
add_library(softcu_cli STATIC ${cli_sources})
softcu_configure_target(softcu_cli -Os)
target_compile_definitions(softcu_cli PRIVATE SOFTCU_VERSION="${PROJECT_VERSION}")
target_link_libraries(softcu_cli PUBLIC softcu_core)

add_executable(softcu_command cli/main.cpp)
softcu_configure_target(softcu_command -Os)
set_target_properties(softcu_command PROPERTIES OUTPUT_NAME softcu)
target_link_libraries(softcu_command PRIVATE softcu_cli)
if(NOT MSVC)
  target_link_options(softcu_command PRIVATE LINKER:--gc-sections)
endif()

if(NOT WIN32)
  add_library(softcu_watch MODULE doctor/audit/module.cpp)
  softcu_configure_target(softcu_watch -Os)
  set_target_properties(softcu_watch PROPERTIES PREFIX "" OUTPUT_NAME watch
    LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/softcu>")
  # The audit module must bring nothing but the C library into the programs that it watches.
  target_compile_options(softcu_watch PRIVATE -fno-exceptions -fno-sanitize=all)
  target_link_options(softcu_watch PRIVATE -s -fno-sanitize=all LINKER:--as-needed)
  add_dependencies(softcu_command softcu_watch)
  if(SOFTCU_INSTALL)
    install(TARGETS softcu_watch LIBRARY DESTINATION lib/softcu)
  endif()
endif()

include(link/archives.cmake)
include(link/bridges.cmake)
include(link/stubs.cmake)

foreach(variable SOFTCU_SYSTEM SOFTCU_APIS SOFTCU_ARCHIVES SOFTCU_CUDA_MAJORS SOFTCU_ROCM_MAJORS)
  set(${variable} ${${variable}} PARENT_SCOPE)
endforeach()
