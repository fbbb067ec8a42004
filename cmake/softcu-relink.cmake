# Defines softcu_relink, which is documented at the end of this file.
#
# It has two methods. Where it can, it makes softcu the target's linker, and leaves the target's libraries
# as they are. Elsewhere it swaps each CUDA::x that the target names for softcu::x, and warns about the
# CUDA libraries that remain.

# Sets `twin` to the replacement for a target such as CUDA::cublas. The replacement links softcu's archive,
# and keeps the original's include folders, definitions and dependencies. If softcu does not cover the
# library, `twin` is the original.
function(_softcu_twin_of name)
  string(REPLACE "CUDA::" "softcu::" own "${name}")
  string(REPLACE "CUDA::" "softcu::as_" made "${name}")
  if(NOT name MATCHES "^CUDA::" OR NOT TARGET ${own})
    set(made "${name}")
  elseif(NOT TARGET ${name})
    set(made ${own})
  elseif(NOT TARGET ${made})
    add_library(${made} INTERFACE IMPORTED)
    set_property(TARGET ${made} PROPERTY INTERFACE_LINK_LIBRARIES ${own})
    foreach(property INCLUDE_DIRECTORIES SYSTEM_INCLUDE_DIRECTORIES COMPILE_DEFINITIONS LINK_DIRECTORIES)
      get_property(value TARGET ${name} PROPERTY INTERFACE_${property})
      set_property(TARGET ${made} PROPERTY INTERFACE_${property} ${value})
    endforeach()
    get_property(items TARGET ${name} PROPERTY INTERFACE_LINK_LIBRARIES)
    foreach(item IN LISTS items)
      _softcu_twin_of("${item}")
      set_property(TARGET ${made} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "${twin}")
    endforeach()
  endif()
  set(twin "${made}" PARENT_SCOPE)
endfunction()

# Sets `choice` to a generator expression for a target's INTERFACE_LINK_LIBRARIES. In the build tree it
# gives `here`. In the installed project it gives softcu's target `own` to users who have found softcu, and
# `original` to the others, so that the installed project does not depend on softcu.
function(_softcu_choose_for_interface here own original)
  set(installed "$<IF:$<TARGET_EXISTS:${own}>,${own},${original}>")
  set(choice "$<BUILD_INTERFACE:${here}>$<INSTALL_INTERFACE:${installed}>" PARENT_SCOPE)
endfunction()

function(_softcu_swap_libraries target property uses_linker)
  get_property(old_items TARGET ${target} PROPERTY ${property})
  set(items "")
  foreach(item IN LISTS old_items)
    string(REGEX MATCHALL "CUDA::[A-Za-z0-9_]+|hip::(host|amdhip64)|hiprtc::hiprtc" names "${item}")
    list(REMOVE_DUPLICATES names)
    foreach(name IN LISTS names)
      string(REGEX REPLACE "^hip::.*" "softcu::hip" own ${name})
      string(REGEX REPLACE "^(CUDA|hiprtc)::" "softcu::" own ${own})
      if(NOT TARGET ${own})
        continue()
      elseif(name MATCHES "^hip")
        set(twin ${own})
      elseif(uses_linker)
        set(twin ${name})
      else()
        _softcu_twin_of(${name})
      endif()
      set(choice ${twin})
      if(property MATCHES "^INTERFACE")
        _softcu_choose_for_interface(${twin} ${own} ${name})
      endif()
      string(REGEX REPLACE "${name}($|[^A-Za-z0-9_])" "${choice}\\1" item "${item}")
    endforeach()
    list(APPEND items "${item}")
  endforeach()
  set_property(TARGET ${target} PROPERTY ${property} ${items})
endfunction()

# Sets `left` to the CUDA libraries that the target would still link after the swap: those that it names
# plainly or by path, those that softcu has no table for, and those of its dependencies.
function(_softcu_find_unswappable target)
  set(file_names "cuda|cudart|cublas|cufft|cufile|cupti|curand|cuso|cusp|cudnn|cudss|cutensor|nccl|npp|nv")
  get_property(pending TARGET ${target} PROPERTY LINK_LIBRARIES)
  foreach(property INTERFACE_LINK_LIBRARIES LINK_OPTIONS LINK_FLAGS)
    get_property(more TARGET ${target} PROPERTY ${property})
    list(APPEND pending ${more})
  endforeach()
  set(own_items "${pending}")
  set(seen "")
  set(left "")
  while(NOT "${pending}" STREQUAL "")
    list(POP_FRONT pending item)
    # A generator expression's value is not known yet, so whatever it may give counts.
    string(REGEX REPLACE "^\\$<.*>:|^(\\$<[A-Z_]+:)+|>+$" "" name "${item}")
    string(REPLACE "CUDA::" "softcu::" own "${name}")
    if(name MATCHES "^softcu|_static|culibos|cudadevrt|^CUDA::(toolkit|nvtx3)$" OR name IN_LIST seen
        OR (name MATCHES "^CUDA::" AND TARGET ${own} AND item IN_LIST own_items))
      continue()
    endif()
    list(APPEND seen "${name}")
    if(name MATCHES "^CUDA::")
      list(APPEND left ${name})
    elseif(TARGET "${name}")
      foreach(property INTERFACE_LINK_LIBRARIES IMPORTED_LOCATION IMPORTED_IMPLIB)
        get_property(more TARGET ${name} PROPERTY ${property})
        list(APPEND pending ${more})
      endforeach()
    elseif(name MATCHES "(^|^-l| -l|/|/lib)(${file_names})[^/]*$")
      list(APPEND left "${name}")
    endif()
  endwhile()
  set(left "${left}" PARENT_SCOPE)
endfunction()

# Links `item` into the target. A static, object or interface library has no link step of its own, so it
# passes the item on to the targets that link it.
function(_softcu_link target item)
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(NOT type STREQUAL "INTERFACE_LIBRARY")
    set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES "${item}")
  endif()
  if(type MATCHES "^(STATIC|OBJECT|INTERFACE)_LIBRARY$")
    set(choice "$<BUILD_INTERFACE:${item}>")
    if(item MATCHES "^softcu::")
      _softcu_choose_for_interface(${item} ${item} "")
    endif()
    set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES "$<LINK_ONLY:${choice}>")
  endif()
endfunction()

# softcu_relink has stopped CMake from linking the CUDA runtime. This links softcu's runtime target and
# NVIDIA's device runtime in its place.
function(_softcu_replace_runtime target had_runtime)
  get_property(type TARGET ${target} PROPERTY TYPE)
  if(NOT CMAKE_CUDA_COMPILER_LOADED OR type STREQUAL "INTERFACE_LIBRARY")
    return()
  endif()
  # If the target also names the shared runtime, an ordinary link would have used that and not the static one.
  get_property(items TARGET ${target} PROPERTY LINK_LIBRARIES)
  string(TOUPPER "${had_runtime}" had_runtime)
  set(runtime softcu::cudart)
  if(had_runtime MATCHES "^(STATIC)?$" AND NOT items MATCHES "(CUDA|softcu)::cudart($|[;>])")
    set(runtime softcu::cudart_static)
  endif()
  find_library(device_runtime cudadevrt PATHS ${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES}
    NO_DEFAULT_PATH NO_CACHE)
  if(device_runtime)
    _softcu_link(${target} "${device_runtime}")
  endif()
  _softcu_link(${target} ${runtime})
endfunction()

function(_softcu_relink_now target had_runtime)
  get_property(directory TARGET ${target} PROPERTY SOURCE_DIR)
  string(COMPARE EQUAL "${directory}" "${CMAKE_CURRENT_SOURCE_DIR}" is_here)
  _softcu_find_unswappable(${target})
  # Under add_subdirectory, using softcu as the linker means building all of softcu. So there the targets
  # are swapped instead, wherever that is enough.
  set(can_link FALSE)
  if(NOT TARGET softcu_command OR left OR NOT is_here)
    _softcu_prepare_linker(${target})
  endif()
  if(can_link)
    get_property(interface TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES)
    _softcu_link(${target} softcu::linker)
    if(interface MATCHES "CUDA::")
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
        $<BUILD_INTERFACE:softcu::linker>)
    endif()
  elseif(left)
    list(JOIN left ", " left)
    message(WARNING "${target} still needs ${left} to start. softcu cannot be the linker of this build, so "
      "it swaps only the CUDA:: targets that ${target} names itself. Link softcu:: targets in their place, "
      "or call softcu_relink for the dependencies too.")
  endif()
  if(can_link AND NOT is_here)
    # The target's directory may have a toolkit and imported targets that are not visible from here, so
    # leave all the replacing to softcu as the linker.
    set_property(TARGET ${target} PROPERTY CUDA_RUNTIME_LIBRARY ${had_runtime})
    return()
  endif()
  _softcu_replace_runtime(${target} "${had_runtime}")
  _softcu_swap_libraries(${target} LINK_LIBRARIES ${can_link})
  _softcu_swap_libraries(${target} INTERFACE_LINK_LIBRARIES ${can_link})
endfunction()

function(_softcu_require target)
  get_property(type TARGET ${target} PROPERTY TYPE)
  foreach(name IN LISTS ARGN)
    if(MSVC)
      message(FATAL_ERROR "REQUIRE needs GCC or Clang")
    elseif(NOT TARGET softcu::${name} OR name MATCHES "^(cuda|hip|softcu|link|as_)")
      message(FATAL_ERROR "REQUIRE takes libraries such as cublas or nvrtc, not \"${name}\"")
    endif()
    set(option "$<HOST_LINK:LINKER:--undefined=softcu_require_${name}>")
    if(type MATCHES "^(STATIC|OBJECT|INTERFACE)_LIBRARY$")
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_LIBRARIES
        $<TARGET_NAME_IF_EXISTS:softcu::${name}>)
      set_property(TARGET ${target} APPEND PROPERTY INTERFACE_LINK_OPTIONS "${option}")
    else()
      set_property(TARGET ${target} APPEND PROPERTY LINK_LIBRARIES softcu::${name})
      set_property(TARGET ${target} APPEND PROPERTY LINK_OPTIONS "${option}")
    endif()
  endforeach()
endfunction()

#[[.rst:
.. cmake:command:: softcu_relink

  Makes a target load CUDA's libraries through softcu, each at its first call, so that the program
  starts on a machine that lacks them.

  .. code-block:: cmake

    softcu_relink(<target> [REQUIRE <library>...])

  ``<target>``
    An executable or a library. Call the function for each executable and shared library that uses
    CUDA, either before or after ``target_link_libraries``. On a static library, it affects every
    target that links that library.

  ``REQUIRE <library>...``
    The libraries that the target cannot use a GPU without, such as ``cublas nvrtc``. They are loaded
    at the first call to the runtime or the driver. If one of them is unusable, the program sees no
    GPU, and the error text names that library. This option needs GCC or Clang.

  On Linux, the function makes the ``softcu`` command the target's linker, which replaces the CUDA
  libraries in the link wherever they came from. That is not possible on Windows, in a cross build, or
  if the linker is named by its path. There it swaps each ``CUDA::x`` that the target itself names for
  ``softcu::x``, and warns about the CUDA libraries that remain. Under ``add_subdirectory`` it also
  swaps wherever that is enough, to avoid building all of softcu.

  If the target used the static CUDA runtime, as nvcc does by default, it keeps that runtime on Linux:
  see ``softcu::cudart_static``. To leave it out, link ``CUDA::cudart``, or set the target's
  ``CUDA_RUNTIME_LIBRARY`` to ``Shared`` before the call.
#]]
function(softcu_relink target)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" REQUIRE)
  if(NOT TARGET ${target} OR given_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "softcu_relink takes the name of one target, not \"${ARGV}\"")
  endif()
  _softcu_require(${target} ${given_REQUIRE})
  get_property(had_runtime TARGET ${target} PROPERTY CUDA_RUNTIME_LIBRARY)
  set_property(TARGET ${target} PROPERTY CUDA_RUNTIME_LIBRARY None)
  cmake_language(EVAL CODE
    "cmake_language(DEFER CALL _softcu_relink_now [[${target}]] [[${had_runtime}]])")
endfunction()
