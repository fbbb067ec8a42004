# Makes the softcu command a link's linker, as `softcu build` does. It then sees every library that the
# link takes, however the project came by it.

# Sets `folder` to one for the compiler's -B, or to "" where softcu cannot be the linker.
function(_softcu_make_linker_folder prefix)
  set(folder "" PARENT_SCOPE)
  # A package of softcu may have left the command out, and a compiler passes a dead link by in silence.
  if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux"
      OR NOT (TARGET softcu_command OR EXISTS "${prefix}/bin/softcu"))
    return()
  endif()
  set(folder "${CMAKE_BINARY_DIR}/CMakeFiles/softcu-linkers")
  file(MAKE_DIRECTORY "${folder}")
  # These are the linker_names of src/build/real_linker.hpp.
  foreach(name real-ld ld ld.bfd ld.gold ld.lld ld.mold)
    file(CREATE_LINK "${prefix}/bin/softcu" "${folder}/${name}" RESULT problem SYMBOLIC)
    if(problem)
      return()
    endif()
  endforeach()
  set(folder "${folder}" PARENT_SCOPE)
endfunction()

# Sets `can_link` to whether softcu can be this target's linker, and then defines softcu::linker.
function(_softcu_prepare_linker target)
  set(can_link FALSE PARENT_SCOPE)
  get_property(options TARGET ${target} PROPERTY LINK_OPTIONS)
  get_property(flags TARGET ${target} PROPERTY LINK_FLAGS)
  list(APPEND options ${flags} ${CMAKE_EXE_LINKER_FLAGS} ${CMAKE_SHARED_LINKER_FLAGS}
    ${CMAKE_MODULE_LINKER_FLAGS} ${CMAKE_C_FLAGS} ${CMAKE_CXX_FLAGS})
  # A compiler does not look for a linker that it is given by path.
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
    # As a library, the flag also passes through static libraries under old policies. An option would not.
    set_property(TARGET softcu::linker PROPERTY INTERFACE_LINK_LIBRARIES "-B\"${folder}\"")
    if(TARGET softcu_command)
      get_property(source TARGET softcu_command PROPERTY SOURCE_DIR)
      get_directory_property(archives DIRECTORY "${source}" DEFINITION SOFTCU_ARCHIVES)
      add_dependencies(softcu::linker softcu_command ${archives})
    endif()
  endif()
  set(can_link TRUE PARENT_SCOPE)
endfunction()
