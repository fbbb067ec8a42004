# Makes the compiler run the softcu command as its linker, as `softcu build` does. softcu then sees the
# whole link command, so it can replace a CUDA library whether that came from a target, a path or a flag.

# Makes a folder in which each linker's name is a symbolic link to the softcu command, for the compiler's
# -B option. Sets `folder` to its path, or to "" where softcu cannot be the linker.
function(_softcu_make_linker_folder prefix)
  set(folder "" PARENT_SCOPE)
  # A package of softcu may lack the command. The compiler would then ignore the dangling links, and use
  # the real linker without a warning.
  if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux"
      OR NOT (TARGET softcu_command OR EXISTS "${prefix}/bin/softcu"))
    return()
  endif()
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/softcu-linkers")
  file(MAKE_DIRECTORY "${folder}")
  # Keep this list the same as linker_names in src/build/real_linker.hpp.
  foreach(name real-ld ld ld.bfd ld.gold ld.lld ld.mold)
    file(CREATE_LINK "${prefix}/bin/softcu" "${folder}/${name}" RESULT problem SYMBOLIC)
    if(problem)
      return()
    endif()
  endforeach()
  set(folder "${folder}" PARENT_SCOPE)
endfunction()

# Sets `can_link` to whether softcu can be this target's linker. If it can, this also defines the target
# softcu::linker, which adds the -B option to any link that uses it.
function(_softcu_prepare_linker target)
  set(can_link FALSE PARENT_SCOPE)
  get_property(options TARGET ${target} PROPERTY LINK_OPTIONS)
  get_property(flags TARGET ${target} PROPERTY LINK_FLAGS)
  list(APPEND options ${flags} ${CMAKE_EXE_LINKER_FLAGS} ${CMAKE_SHARED_LINKER_FLAGS}
    ${CMAKE_MODULE_LINKER_FLAGS} ${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS})
  # If the flags give the linker's path, the compiler does not search the -B folder.
  if(options MATCHES "--ld-path|-fuse-ld=/")
    return()
  endif()
  foreach(language C CXX)
    if(NOT "${CMAKE_${language}_COMPILER_ID}" MATCHES "^(GNU|Clang|)$")
      return()
    endif()
  endforeach()
  if(NOT TARGET softcu::linker)
    get_property(data TARGET softcu::cudart_static PROPERTY _softcu_data)
    get_filename_component(prefix "${data}/../.." ABSOLUTE)
    _softcu_make_linker_folder("${prefix}")
    if(NOT folder)
      return()
    endif()
    add_library(softcu::linker INTERFACE IMPORTED GLOBAL)
    # The flag is listed as a library, since under CMake's old policies a link option does not pass from
    # a static library to the targets that link it.
    set_property(TARGET softcu::linker PROPERTY INTERFACE_LINK_LIBRARIES "-B\"${folder}\"")
    if(TARGET softcu_command)
      get_property(source TARGET softcu_command PROPERTY SOURCE_DIR)
      get_directory_property(archives DIRECTORY "${source}" DEFINITION SOFTCU_ARCHIVES)
      add_dependencies(softcu::linker softcu_command ${archives})
    endif()
  endif()
  set(can_link TRUE PARENT_SCOPE)
endfunction()
