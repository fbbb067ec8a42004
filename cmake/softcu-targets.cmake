#[[.rst:
Link one of these targets in place of NVIDIA's ``CUDA::`` target of the same name. It provides the
library's functions, and loads the real library at the first call. It also adds the CUDA toolkit's
include folders, and uses the ABI of that toolkit's CUDA major version. You need not name these
targets if you call :cmake:command:`softcu_relink`.

``softcu::cuda_driver``, ``softcu::nvml``
  The libraries that come with the NVIDIA driver.

``softcu::cudart``
  The shared CUDA runtime.

``softcu::cudart_static``
  The same, but on Linux it also links the toolkit's ``libcudart_static.a``. The program falls back on
  that copy if it finds no suitable shared runtime.

``softcu::nvrtc``, ``softcu::nvvm``, ``softcu::nvJitLink``, ``softcu::nvfatbin``
  The compiler libraries.

``softcu::cublas``, ``softcu::cublasLt``, ``softcu::cufft``, ``softcu::curand``, ``softcu::cusparse``, ``softcu::cusolver``
  The maths libraries. As with NVIDIA's targets, cuBLAS also links cuBLASLt, and cuSOLVER also links
  cuBLAS and cuSPARSE.

``softcu::cufftw``, ``softcu::cusolverMg``, ``softcu::nvjpeg``, ``softcu::cupti``, ``softcu::cuFile``
  The toolkit's other libraries.

``softcu::nppc``, ``softcu::nppial``, ``softcu::nppicc``, ``softcu::nppidei``, ``softcu::nppif``, ``softcu::nppig``, ``softcu::nppim``, ``softcu::nppist``, ``softcu::nppisu``, ``softcu::nppitc``, ``softcu::npps``
  NPP. These targets do not exist on Windows.

``softcu::cudnn``, ``softcu::nccl``, ``softcu::cutensor``, ``softcu::cudss``, ``softcu::cusparseLt``
  Libraries that are not part of the toolkit, so you must add their include folders yourself.
  ``softcu::cusparseLt`` does not exist on Windows.

``softcu::hip``, ``softcu::hiprtc``
  AMD's HIP runtime and its compiler. These add HIP's include folder, and define
  ``__HIP_PLATFORM_AMD__``.

``softcu::softcu``
  softcu's own C and C++ interface. It replaces no library, and needs no CUDA headers.
#]]
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# Sets `folders` to the CUDA include folders that this project compiles with, and `major` and `minor` to
# the CUDA version of those headers.
function(_softcu_find_headers)
  set(folders "")
  if(SOFTCU_CUDA_INCLUDE_DIRS)
    set(folders ${SOFTCU_CUDA_INCLUDE_DIRS})
  elseif(CUDAToolkit_INCLUDE_DIRS)
    set(folders ${CUDAToolkit_INCLUDE_DIRS})
  elseif(CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES)
    set(folders ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  elseif(NOT SOFTCU_CUDA_MAJOR)
    find_package(CUDAToolkit QUIET)
    set(folders ${CUDAToolkit_INCLUDE_DIRS})
  endif()

  set(major "")
  set(minor "")
  foreach(folder IN LISTS folders)
    if(NOT major AND EXISTS "${folder}/cuda.h")
      file(STRINGS "${folder}/cuda.h" line REGEX "^#define CUDA_VERSION +[0-9]+")
      string(REGEX REPLACE "^[^0-9]*([0-9]+)[0-9][0-9][0-9].*" "\\1" major "${line}")
      string(REGEX REPLACE "^[^0-9]*[0-9]+([0-9])[0-9]([^0-9].*)?$" "\\1" minor "${line}")
    endif()
    foreach(more cccl ../extras/CUPTI/include ../../../extras/CUPTI/include
        ../nvvm/include ../../../nvvm/include)
      get_filename_component(more "${folder}/${more}" ABSOLUTE)
      if(IS_DIRECTORY "${more}")
        list(APPEND folders "${more}")
      endif()
    endforeach()
  endforeach()

  if(SOFTCU_CUDA_MAJOR AND major AND NOT major EQUAL SOFTCU_CUDA_MAJOR)
    message(FATAL_ERROR
      "SOFTCU_CUDA_MAJOR is ${SOFTCU_CUDA_MAJOR}, but the headers in ${folders} are CUDA ${major}'s")
  elseif(SOFTCU_CUDA_MAJOR)
    set(major ${SOFTCU_CUDA_MAJOR})
  endif()
  set(folders ${folders} PARENT_SCOPE)
  set(major ${major} PARENT_SCOPE)
  set(minor ${minor} PARENT_SCOPE)
endfunction()

function(_softcu_fill_hip_targets)
  set(folder folder-NOTFOUND)
  find_path(folder hip/hip_version.h NO_CACHE PATH_SUFFIXES include
    HINTS ${SOFTCU_HIP_INCLUDE_DIRS} ${hip_INCLUDE_DIRS} ENV ROCM_PATH ENV HIP_PATH /opt/rocm)
  set(major 0)
  if(folder)
    file(STRINGS "${folder}/hip/hip_version.h" line REGEX "^#define HIP_VERSION_MAJOR +[0-9]+")
    string(REGEX MATCH "[0-9]+" major "${line}")
  endif()
  # The newest archive also serves every later major version of HIP.
  while(major GREATER 5 AND NOT TARGET softcu::link${major}_hip)
    math(EXPR major "${major} - 1")
  endwhile()
  foreach(api hip hiprtc)
    if(TARGET softcu::link${major}_${api})
      set_target_properties(softcu::${api} PROPERTIES
        INTERFACE_LINK_LIBRARIES softcu::link${major}_${api}
        INTERFACE_INCLUDE_DIRECTORIES "${folder}"
        INTERFACE_COMPILE_DEFINITIONS __HIP_PLATFORM_AMD__)
    else()
      set_property(TARGET softcu::${api} PROPERTY INTERFACE_LINK_LIBRARIES
        softcu::needs_headers_of_HIP_5_or_later__set_SOFTCU_HIP_INCLUDE_DIRS)
    endif()
  endforeach()
endfunction()

# Gives softcu::cudart_static the static runtime that lies beside the headers, if there is one.
function(_softcu_fill_static_runtime folders)
  list(TRANSFORM folders APPEND /.. OUTPUT_VARIABLE roots)
  set(archive archive-NOTFOUND)
  find_file(archive libcudart_static.a NO_DEFAULT_PATH NO_CACHE NO_CMAKE_FIND_ROOT_PATH PATHS ${roots}
    PATH_SUFFIXES lib lib64 lib/${CMAKE_LIBRARY_ARCHITECTURE})
  if(NOT archive OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
    return()
  endif()
  get_property(data TARGET softcu::cudart_static PROPERTY _softcu_data)
  set_property(TARGET softcu::cudart_static APPEND PROPERTY INTERFACE_LINK_LIBRARIES rt)
  set_property(TARGET softcu::cudart_static PROPERTY INTERFACE_LINK_OPTIONS
    "$<HOST_LINK:LINKER:SHELL:\"@${data}/wrap-runtime.flags\" --whole-archive \"${archive}\" --no-whole-archive>")
endfunction()

# The project may choose its toolkit after it has found softcu, so the targets are filled in only when
# CMake reaches the end of `directory`.
function(_softcu_fill_targets_after directory apis scope)
  cmake_language(EVAL CODE
    "cmake_language(DEFER DIRECTORY [[${directory}]] CALL _softcu_fill_targets [[${apis}]] [[${scope}]])")
endfunction()

function(_softcu_fill_targets apis scope)
  # If softcu was added from a directory such as third_party, a parent directory may be the one that
  # chooses the toolkit. Then try again at the end of the parent.
  get_directory_property(parent PARENT_DIRECTORY)
  if(scope STREQUAL "GLOBAL" AND parent AND NOT (SOFTCU_CUDA_INCLUDE_DIRS OR SOFTCU_CUDA_MAJOR
      OR CUDAToolkit_INCLUDE_DIRS OR CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES
      OR SOFTCU_HIP_INCLUDE_DIRS OR hip_INCLUDE_DIRS))
    _softcu_fill_targets_after("${parent}" "${apis}" GLOBAL)
    return()
  endif()
  _softcu_fill_hip_targets()
  _softcu_find_headers()
  # As with NVIDIA's targets, each of these also links the libraries whose types it uses.
  set(brought_by_cublas softcu::cublasLt)
  set(brought_by_cusolver softcu::cublas softcu::cusparse)
  set(brought_by_cusolverMg softcu::cusolver)
  foreach(api IN LISTS apis)
    if(TARGET softcu::link_${api})
      set(archive softcu::link_${api})
    elseif(TARGET softcu::link${major}_${api})
      set(archive softcu::link${major}_${api})
    else()
      # A guess could give the wrong ABI. No target has this name, so CMake prints it as an error, but only
      # if the project links this library.
      set(archive softcu::needs_headers_of_a_known_CUDA_major__set_SOFTCU_CUDA_INCLUDE_DIRS)
    endif()
    if(api MATCHES "^npp[is]")
      set(brought_by_${api} softcu::nppc)
    endif()
    set_property(TARGET softcu::${api} PROPERTY INTERFACE_LINK_LIBRARIES ${archive} ${brought_by_${api}})
    set_property(TARGET softcu::${api} PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${folders})
    if(NOT MSVC AND NOT "${minor}" STREQUAL "")
      set_property(TARGET softcu::${api} PROPERTY INTERFACE_LINK_OPTIONS
        "$<HOST_LINK:LINKER:--undefined=softcu_built_for_${major}_${minor}>")
    endif()
  endforeach()
  _softcu_fill_static_runtime("${folders}")
endfunction()

function(_softcu_define_targets apis scope data)
  if(TARGET softcu::cudart)
    return()
  endif()
  foreach(api IN LISTS apis ITEMS hip hiprtc cudart_static)
    add_library(softcu::${api} INTERFACE IMPORTED ${scope})
  endforeach()
  set_target_properties(softcu::cudart_static PROPERTIES
    INTERFACE_LINK_LIBRARIES softcu::cudart _softcu_data "${data}")
  _softcu_fill_targets_after("${CMAKE_CURRENT_SOURCE_DIR}" "${apis}" "${scope}")
endfunction()

include("${CMAKE_CURRENT_LIST_DIR}/softcu-linker.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/softcu-relink.cmake")

cmake_policy(POP)
