# Builds for manylinux_2_28 with the machine's GCC, against glibc 2.28 and the libstdc++ of GCC 8. The
# archives then also link on such a system, which a newer libstdc++'s headers would prevent.
# tools/wheels.py sets the processor, and the conda prefix that has those two.
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES SOFTCU_PROCESSOR SOFTCU_SYSROOT_PREFIX)
if(NOT SOFTCU_PROCESSOR STREQUAL CMAKE_HOST_SYSTEM_PROCESSOR)
  set(CMAKE_SYSTEM_NAME Linux)
  set(CMAKE_SYSTEM_PROCESSOR ${SOFTCU_PROCESSOR})
endif()
set(CMAKE_CXX_COMPILER ${SOFTCU_PROCESSOR}-linux-gnu-g++)

set(target ${SOFTCU_PROCESSOR}-conda-linux-gnu)
set(root "${SOFTCU_SYSROOT_PREFIX}/${target}")
set(CMAKE_SYSROOT "${root}/sysroot")

# A cross compiler has its own glibc outside any sysroot, so every folder is named.
file(GLOB cpp_headers "${root}/include/c++/*")
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=include
  OUTPUT_VARIABLE own_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
set(CMAKE_CXX_FLAGS_INIT -nostdinc)
foreach(folder "${cpp_headers}" "${cpp_headers}/${target}" "${cpp_headers}/backward" "${own_headers}"
    "${CMAKE_SYSROOT}/usr/include")
  string(APPEND CMAKE_CXX_FLAGS_INIT " -isystem \"${folder}\"")
endforeach()
if(SOFTCU_PROCESSOR STREQUAL "aarch64")
  # Those helpers came with GCC 10's libgcc.
  string(APPEND CMAKE_CXX_FLAGS_INIT " -mno-outline-atomics")
endif()

# The compiler's own libgcc_s wants a newer glibc, but only its oldest functions are used.
set(flags "-Wl,--allow-shlib-undefined -B\"${CMAKE_SYSROOT}/usr/lib64\"")
foreach(folder "${root}/lib" "${SOFTCU_SYSROOT_PREFIX}/lib" "${CMAKE_SYSROOT}/usr/lib64" "${CMAKE_SYSROOT}/lib64")
  string(APPEND flags " -L\"${folder}\"")
endforeach()
foreach(kind EXE SHARED MODULE)
  set(CMAKE_${kind}_LINKER_FLAGS_INIT "${flags}")
endforeach()
