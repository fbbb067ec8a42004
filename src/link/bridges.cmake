# One shared library for each BRIDGE row of an overlay: the entry points, under NVIDIA's name.
# subject/bridges.cpp finds the files by the names that they get here.

function(softcu_add_bridge api built_for found soname dll)
  set(target softcu_bridge${built_for}_${api})
  softcu_add_entry_points(${target} MODULE ${api} ${built_for} ${built_for})
  target_compile_definitions(${target} PRIVATE SOFTCU_BRIDGE_TO=${found})
  file(STRINGS "${PROJECT_SOURCE_DIR}/api/${api}.overlay" row REGEX "^LIBRARY")
  string(REGEX REPLACE "^[^\"]*\"([^\"]*)\".*" "\\1-${built_for}" name "${row}")
  set(folder lib/softcu/bridges)
  if(WIN32)
    # Windows identifies a DLL by its file name, so the bridge must have NVIDIA's. Each bridge gets
    # its own folder, so that putting one on PATH does not expose the others.
    string(APPEND folder /${name})
    get_filename_component(name ${dll} NAME_WE)
  else()
    # The file does not get NVIDIA's name, because programs look for that name in their own memory
    # map. NVIDIA's symbols have the soname as their symbol version, and programs linked against
    # them require that version, so the bridge defines it too.
    set(versions "${CMAKE_CURRENT_BINARY_DIR}/${name}.versions")
    file(GENERATE OUTPUT "${versions}" CONTENT "${soname} { global: *; local: _Z*; };\n")
    target_link_options(${target} PRIVATE
      LINKER:-soname,${soname},-z,defs "LINKER:--version-script=${versions}")
  endif()
  if(NOT MSVC)
    target_link_options(${target} PRIVATE -s LINKER:--gc-sections)
  endif()
  set_target_properties(${target} PROPERTIES
    PREFIX "" OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/${folder}>")
  if(SOFTCU_INSTALL)
    install(TARGETS ${target} LIBRARY DESTINATION ${folder})
  endif()
endfunction()

foreach(api IN LISTS SOFTCU_APIS)
  set(overlay "${PROJECT_SOURCE_DIR}/api/${api}.overlay")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${overlay}")
  file(STRINGS "${overlay}" rows REGEX "^BRIDGE")
  foreach(row IN LISTS rows)
    string(REGEX MATCHALL "[^(), \"]+" fields "${row}")
    list(POP_FRONT fields)
    softcu_add_bridge(${api} ${fields})
  endforeach()
endforeach()
