# The extension and the static runtime. scikit-build-core installs all of softcu into the package.
include(target_python.cmake)
find_package(nanobind CONFIG REQUIRED)

set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
file(GLOB generator_inputs CONFIGURE_DEPENDS
  generate/*.py ../tools/api_tables.py ../api/*.table ../api/*.overlay ../api/*.python
  ../api/*.cython)
add_custom_command(
  OUTPUT generated/signatures.inc generated/cython_stubs.inc generated/static_runtime.inc
  COMMAND "${CMAKE_COMMAND}" -E env "PYTHONPATH=${PROJECT_SOURCE_DIR}/tools"
    "${Python_EXECUTABLE}" -B "${CMAKE_CURRENT_SOURCE_DIR}/generate" "${generated}"
    $<$<BOOL:${WIN32}>:--windows>
  COMMAND_EXPAND_LISTS
  DEPENDS ${generator_inputs}
  COMMENT "Describing the bindings")
add_custom_target(softcu_descriptions DEPENDS generated/signatures.inc)
install(DIRECTORY "${generated}/bindings" DESTINATION .)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS native/*.cpp)
list(FILTER sources EXCLUDE REGEX "/static_runtime.cpp$")
nanobind_add_module(_native NB_DOMAIN softcu FREE_THREADED NOMINSIZE NB_SUPPRESS_WARNINGS ${sources})
add_dependencies(_native softcu_descriptions)
target_include_directories(_native PRIVATE native "${generated}" ../src ../api)
target_compile_definitions(_native PRIVATE SOFTCU_VERSION="${PROJECT_VERSION}")
target_link_libraries(_native PRIVATE softcu_cli softcu_link13_cudart)
install(TARGETS _native LIBRARY DESTINATION .)
if(MSVC)
  target_compile_options(_native PRIVATE /utf-8 /permissive- /Zc:preprocessor /bigobj)
  return()
endif()
target_compile_options(_native PRIVATE -O2 $<$<PLATFORM_ID:Linux>:-fno-plt> -Wall -Wextra -Wshadow)
target_link_options(_native PRIVATE LINKER:--gc-sections)

# The archives' local symbols would make the wheel a twentieth larger, and no link needs them.
install(CODE "
  file(GLOB archives \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/lib/*.a\")
  execute_process(COMMAND \"${CMAKE_STRIP}\" --strip-unneeded -R .comment \${archives}
    COMMAND_ERROR_IS_FATAL ANY)")

# NVIDIA's static runtime for Windows links only with MSVC.
if(WIN32)
  return()
endif()

# NVIDIA's archive comes from a wheel that pyproject.toml lists among the build's requirements.
execute_process(
  COMMAND "${Python_EXECUTABLE}" -c "import sys; print(*sys.path, sep=';', end='')"
  OUTPUT_VARIABLE python_path)
find_file(SOFTCU_STATIC_RUNTIME libcudart_static.a PATHS ${python_path}
  PATH_SUFFIXES nvidia/cuda_runtime/lib NO_DEFAULT_PATH NO_CACHE)
if(NOT SOFTCU_STATIC_RUNTIME)
  message(WARNING "nvidia-cuda-runtime-cu12 is not installed, so this build gets no static runtime")
  return()
endif()

add_library(_static_runtime MODULE native/static_runtime.cpp)
set_target_properties(_static_runtime PROPERTIES PREFIX "")
target_include_directories(_static_runtime PRIVATE "${generated}")
target_link_libraries(_static_runtime PRIVATE
  "${SOFTCU_STATIC_RUNTIME}" -Wl,-z,defs ${CMAKE_DL_LIBS} pthread rt)
add_dependencies(_static_runtime softcu_descriptions)
install(TARGETS _static_runtime LIBRARY DESTINATION .)

# NVIDIA's licence must be shipped with NVIDIA's code.
get_filename_component(site_packages "${SOFTCU_STATIC_RUNTIME}/../../../.." ABSOLUTE)
file(GLOB_RECURSE terms "${site_packages}/nvidia_cuda_runtime_cu12-*/License.txt")
install(FILES ${terms} DESTINATION . RENAME _static_runtime.license.txt)
