# Switches every link of a project, with no edit:
#
#   cmake -DCMAKE_PROJECT_INCLUDE=PREFIX/lib/cmake/softcu/relink-project.cmake ...
include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/softcu-linker.cmake")

function(_softcu_relink_project prefix)
  _softcu_make_linker_folder("${prefix}")
  if(NOT folder)
    message(FATAL_ERROR "softcu can switch a whole project only in a native build on Linux, with its "
      "command installed, in a folder that can hold symbolic links. Use softcu_relink for each target.")
  endif()
  add_link_options("$<HOST_LINK:-B${folder}>")
endfunction()

_softcu_relink_project("${CMAKE_CURRENT_LIST_DIR}/../../..")
