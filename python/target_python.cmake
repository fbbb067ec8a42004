# Finds the Python that runs the generator, and the one that the extension is built for. They differ
# under tools/wheels.py, which specifies the second only by its headers and its ABI.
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

# nanobind derives the extension's file name from these, and detects free-threading from the first.
set(SKBUILD_SOABI "${SOFTCU_PYTHON_ABI}")
if(WIN32)
  set(NB_SUFFIX ".${SOFTCU_PYTHON_ABI}.pyd")
endif()
