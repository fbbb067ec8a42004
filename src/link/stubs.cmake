# The stub libraries that --toolkit adds when it makes a toolkit folder from wheels. As with the
# bridges, the files do not get NVIDIA's names; build/toolkit.cpp finds them by the names given
# here.
function(softcu_add_stub api name)
  set(target softcu_stub_${api})
  add_library(${target} MODULE link/stub.cpp)
  softcu_configure_target(${target} -Os)
  target_compile_definitions(${target} PRIVATE SOFTCU_API=${api})
  target_link_options(${target} PRIVATE -s LINKER:-soname,lib${name}.so.1,--as-needed)
  set_target_properties(${target} PROPERTIES PREFIX "" OUTPUT_NAME ${name}
    LIBRARY_OUTPUT_DIRECTORY "$<1:${PROJECT_BINARY_DIR}/lib/softcu/stubs>")
  if(SOFTCU_INSTALL)
    install(TARGETS ${target} LIBRARY DESTINATION lib/softcu/stubs)
  endif()
endfunction()

if(NOT WIN32)
  softcu_add_stub(cuda_driver cuda)
  softcu_add_stub(nvml nvidia-ml)
endif()
