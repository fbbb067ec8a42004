#[[.rst:
This script makes every executable and shared library of a project load CUDA through softcu, with no
change to the project's files. Name it when you configure the project, where ``PREFIX`` is the folder
in which softcu is installed:

.. code-block:: sh

  cmake -DCMAKE_PROJECT_INCLUDE=PREFIX/lib/cmake/softcu/relink-project.cmake -S . -B build

It works by making the ``softcu`` command the project's linker. So it needs a native build on Linux,
an installation that has the command, and a build folder that can hold symbolic links. Otherwise
it stops with an error, and you must call :cmake:command:`softcu_relink` for each target instead.
#]]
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
