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
    "${PROJECT_SOURCE_DIR}/src" "${PROJECT_SOURCE_DIR}/include")
  if(MSVC)
    # The tables need the standard preprocessor, and the layouts many steps at compile time.
    target_compile_options(${target} PRIVATE
      /EHsc /utf-8 /permissive- /Zc:preprocessor /bigobj /constexpr:steps100000000)
  else()
    target_compile_options(${target} PRIVATE
      ${optimisation} -fexceptions -Wall -Wextra "-ffile-prefix-map=${PROJECT_SOURCE_DIR}/="
      # A unique symbol would keep a plug-in that holds softcu from ever being unloaded.
      $<$<CXX_COMPILER_ID:GNU>:-fno-gnu-unique>
      # It doubts a template that stands for a C struct.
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
  base/*.cpp os/*.cpp binary/*.cpp catalog/*.cpp discover/*.cpp resolve/*.cpp load/*.cpp jit/*.cpp
  cufile/*.cpp callback/*.cpp launch/*.cpp doctor/*.cpp os/${SOFTCU_SYSTEM}/*.cpp)
add_library(softcu_core STATIC ${core_sources} link/api.cpp)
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

file(GLOB cli_sources CONFIGURE_DEPENDS cli/*.cpp)
list(FILTER cli_sources EXCLUDE REGEX "/main.cpp$")
add_library(softcu_cli STATIC ${cli_sources})
softcu_configure_target(softcu_cli -Os)
target_compile_definitions(softcu_cli PRIVATE SOFTCU_VERSION="${PROJECT_VERSION}")
target_link_libraries(softcu_cli PUBLIC softcu_core)

add_executable(softcu_command cli/main.cpp)
softcu_configure_target(softcu_command -Os)
set_target_properties(softcu_command PROPERTIES OUTPUT_NAME softcu)
target_link_libraries(softcu_command PRIVATE softcu_cli)

# One archive for each overlay under api/ and each CUDA major; the driver's libraries need just one.
function(softcu_add_link_archive api name built_for)
  add_library(softcu_${name} STATIC link/entry_points.cpp)
  add_library(softcu::${name} ALIAS softcu_${name})
  softcu_configure_target(softcu_${name} -O2)
  set_target_properties(softcu_${name} PROPERTIES EXPORT_NAME ${name})
  target_include_directories(softcu_${name} PRIVATE "${PROJECT_SOURCE_DIR}/api")
  target_compile_definitions(softcu_${name} PRIVATE
    SOFTCU_TABLE="${api}.table" SOFTCU_OVERLAY="${api}.overlay" SOFTCU_BUILT_FOR=${built_for})
  target_link_libraries(softcu_${name} PRIVATE softcu_core)
  if(api STREQUAL "cudart")
    target_compile_definitions(softcu_${name} PRIVATE SOFTCU_IS_RUNTIME)
    target_sources(softcu_${name} PRIVATE
      link/runtime/registration.cpp link/runtime/struct_adapters.cpp)
  endif()
  set(SOFTCU_ARCHIVES ${SOFTCU_ARCHIVES} softcu_${name} PARENT_SCOPE)
endfunction()

set(SOFTCU_APIS "")
set(SOFTCU_ARCHIVES "")
file(GLOB overlays CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/api/*.overlay")
foreach(overlay IN LISTS overlays)
  get_filename_component(api "${overlay}" NAME_WE)
  list(APPEND SOFTCU_APIS ${api})
  file(STRINGS "${overlay}" comes_with_driver REGEX "^COMES_WITH_DRIVER")
  if(comes_with_driver)
    softcu_add_link_archive(${api} link_${api} 0)
  else()
    softcu_add_link_archive(${api} link12_${api} 12)
    softcu_add_link_archive(${api} link13_${api} 13)
  endif()
endforeach()

# The last archive serves every ROCm that is newer than the tables.
set(majors 5 6 7 8)
set(rows 5 6 7 7)
foreach(major rows_of IN ZIP_LISTS majors rows)
  foreach(api hip hiprtc)
    softcu_add_link_archive(rocm/${api} link${major}_${api} ${major})
    target_compile_definitions(softcu_link${major}_${api} PRIVATE SOFTCU_ROCM_ROWS=${rows_of})
  endforeach()
endforeach()

set(SOFTCU_SYSTEM ${SOFTCU_SYSTEM} PARENT_SCOPE)
set(SOFTCU_APIS ${SOFTCU_APIS} PARENT_SCOPE)
set(SOFTCU_ARCHIVES ${SOFTCU_ARCHIVES} PARENT_SCOPE)
