#[[.rst:
.. cmake:variable:: SOFTCU_INSTALL

  An option of softcu's own build. If it is on, every archive and the ``softcu`` command are built,
  and ``cmake --install`` installs them with the headers and the files for CMake and pkg-config.

  It is on by default when softcu is the top-level project. Under ``add_subdirectory`` it is off, so
  only the archives that your project links are built, and nothing of softcu is installed.
#]]
include(CMakePackageConfigHelpers)

# These folders do not follow GNUInstallDirs. With a fixed layout the prefix can be moved, and the paths
# in the manual hold on every system.
install(TARGETS softcu_core ${SOFTCU_ARCHIVES} EXPORT softcu-archives ARCHIVE DESTINATION lib)
install(TARGETS softcu_command RUNTIME DESTINATION bin)
install(FILES
  "${PROJECT_BINARY_DIR}/lib/softcu/wrap-runtime.flags"
  "${PROJECT_BINARY_DIR}/lib/softcu/static-runtime.flags"
  DESTINATION lib/softcu)
install(DIRECTORY include/softcu DESTINATION include)
install(EXPORT softcu-archives NAMESPACE softcu:: DESTINATION lib/cmake/softcu)

configure_file(cmake/softcu-config.cmake.in softcu-config.cmake @ONLY)
write_basic_package_version_file(softcu-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES
  "${PROJECT_BINARY_DIR}/softcu-config.cmake"
  "${PROJECT_BINARY_DIR}/softcu-config-version.cmake"
  cmake/relink-project.cmake
  cmake/softcu-linker.cmake
  cmake/softcu-relink.cmake
  cmake/softcu-targets.cmake
  DESTINATION lib/cmake/softcu)

function(softcu_install_pkg_config name description archives)
  list(TRANSFORM archives PREPEND "-l")
  list(TRANSFORM CMAKE_DL_LIBS PREPEND "-l" OUTPUT_VARIABLE linker)
  list(APPEND archives -lsoftcu [[${cxx_runtime}]] -lm ${linker} -lpthread)
  list(JOIN archives " " libraries)
  configure_file(cmake/softcu.pc.in ${name}.pc @ONLY)
  install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION lib/pkgconfig)
endfunction()

softcu_install_pkg_config(softcu "Finds and loads the components of CUDA" "")
foreach(major IN LISTS SOFTCU_ROCM_MAJORS)
  softcu_install_pkg_config(softcu-hip${major} "Stands in for the runtime and hiprtc of HIP ${major}"
    "softcu_link${major}_hip;softcu_link${major}_hiprtc")
endforeach()
foreach(major IN LISTS SOFTCU_CUDA_MAJORS)
  set(archives ${SOFTCU_ARCHIVES})
  list(FILTER archives INCLUDE REGEX "^softcu_link(${major})?_")
  foreach(api IN LISTS SOFTCU_APIS)
    file(STRINGS "${PROJECT_SOURCE_DIR}/api/${api}.overlay" stands_apart REGEX "^OWN_PKG_CONFIG")
    if(stands_apart AND TARGET softcu_link${major}_${api})
      list(REMOVE_ITEM archives softcu_link${major}_${api})
      softcu_install_pkg_config(softcu-cuda${major}-${api} "Stands in for ${api} with CUDA ${major}"
        softcu_link${major}_${api})
    endif()
  endforeach()
  softcu_install_pkg_config(softcu-cuda${major} "Stands in for the libraries of CUDA ${major}" "${archives}")
endforeach()
