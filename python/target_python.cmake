# Finds the Python that runs the generator, and the one that the extension is for. They differ when
# tools/wheels.py builds, which names the second by its headers and its ABI.
if(NOT SOFTCU_PYTHON_HEADERS)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  return()
endif()

find_package(Python 3.10 REQUIRED COMPONENTS Interpreter)
add_library(Python::Module INTERFACE IMPORTED)
set_target_properties(Python::Module PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${SOFTCU_PYTHON_HEADERS}"
  INTERFACE_LINK_LIBRARIES "${SOFTCU_PYTHON_LIBRARY}")
set(Python_INCLUDE_DIRS "${SOFTCU_PYTHON_HEADERS}")

# nanobind names the extension after these, and tells a free-threaded Python by the first.
set(SKBUILD_SOABI "${SOFTCU_PYTHON_ABI}")
if(WIN32)
  set(NB_SUFFIX ".${SOFTCU_PYTHON_ABI}.pyd")
endif()
