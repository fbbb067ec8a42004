# One archive of entry points for each table under api/, and each major that the table has.

# Sets `variable` to the majors of the releases that a table was scanned from.
function(softcu_majors_of variable api)
  set(table "${PROJECT_SOURCE_DIR}/api/${api}.table")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
  file(STRINGS "${table}" rows REGEX "^RELEASE\\(")
  set(numbers "")
  foreach(row IN LISTS rows)
    string(REGEX MATCH "[0-9]+" number "${row}")
    math(EXPR number "${number} / 1000")
    list(APPEND numbers ${number})
  endforeach()
  list(REMOVE_DUPLICATES numbers)
  set(${variable} ${numbers} PARENT_SCOPE)
endfunction()

function(softcu_add_entry_points target type api built_for rows_of)
  file(STRINGS "${PROJECT_SOURCE_DIR}/api/${api}.overlay" is_untyped REGEX "^UNTYPED")
  add_library(${target} ${type} link/entry_points.cpp)
  softcu_configure_target(${target} -O2)
  target_compile_definitions(${target} PRIVATE
    SOFTCU_API=${api} SOFTCU_BUILT_FOR=${built_for} SOFTCU_ROWS_OF=${rows_of})
  target_link_libraries(${target} PRIVATE softcu_core)
  if(api STREQUAL "cudart")
    target_compile_definitions(${target} PRIVATE SOFTCU_IS_RUNTIME)
    target_sources(${target} PRIVATE link/runtime/registration.cpp)
  elseif(api STREQUAL "cuda_driver")
    target_compile_definitions(${target} PRIVATE SOFTCU_IS_DRIVER)
  elseif(is_untyped)
    target_compile_definitions(${target} PRIVATE SOFTCU_IS_UNTYPED)
    # Link-time optimisation cannot see what assembly defines.
    target_compile_options(${target} PRIVATE -fno-lto)
  endif()
endfunction()

# Writes two files of linker arguments that put softcu's entry points in front of NVIDIA's static
# runtime; see runtime/built_in.cpp. The second file also links that archive, for builds that have
# its folder on their library path.
function(softcu_write_wrappers)
  set(text "--wrap=softcu_open_runtime\n")
  foreach(kind table overlay)
    file(STRINGS "${PROJECT_SOURCE_DIR}/api/cudart.${kind}" rows REGEX "^FUNCTION")
    string(REGEX MATCHALL "FUNCTION\\([A-Za-z0-9_]+" names "${rows}")
    list(REMOVE_DUPLICATES names)
    string(REPLACE "FUNCTION(" "--wrap=" names "${names}")
    string(REPLACE ";" "\n" names "${names}")
    string(APPEND text "${names}\n")
  endforeach()
  set(folder "${PROJECT_BINARY_DIR}/lib/softcu")
  file(CONFIGURE OUTPUT "${folder}/wrap-runtime.flags" CONTENT "${text}")
  file(CONFIGURE OUTPUT "${folder}/static-runtime.flags"
    CONTENT "${text}--whole-archive\n-lcudart_static\n--no-whole-archive\n")
endfunction()

function(softcu_add_link_archive api name built_for rows_of)
  softcu_add_entry_points(softcu_${name} STATIC ${api} ${built_for} ${rows_of})
  if(NOT MSVC AND NOT api MATCHES "/")
    target_sources(softcu_${name} PRIVATE link/required.cpp)
    target_compile_definitions(softcu_${name} PRIVATE
      SOFTCU_REQUIRE=softcu_require_${api} SOFTCU_API_OF=softcu_api_of_${api})
  endif()
  if(NOT WIN32 AND api STREQUAL "cudart")
    target_sources(softcu_${name} PRIVATE link/runtime/built_in.cpp)
  endif()
  add_library(softcu::${name} ALIAS softcu_${name})
  set_target_properties(softcu_${name} PROPERTIES EXPORT_NAME ${name})
  set(SOFTCU_ARCHIVES ${SOFTCU_ARCHIVES} softcu_${name} PARENT_SCOPE)
endfunction()

# A CUDA 11 library can serve a program at run time, but no archive is built for CUDA 11 programs.
set(oldest_built_for 12)

set(SOFTCU_APIS "")
set(SOFTCU_ARCHIVES "")
set(SOFTCU_CUDA_MAJORS "")
set(namespaces "")
set(listings "")
file(GLOB tables CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/api/*.table")
foreach(table IN LISTS tables)
  get_filename_component(api "${table}" NAME_WE)
  file(STRINGS "${PROJECT_SOURCE_DIR}/api/${api}.overlay" is_untyped REGEX "^UNTYPED")
  if(is_untyped AND WIN32)
    continue()
  endif()
  list(APPEND SOFTCU_APIS ${api})
  string(APPEND namespaces "namespace of_${api} {\n#define SOFTCU_API ${api}\n"
    "#include \"bind/listing.inc\"\n#undef SOFTCU_API\n}\n")
  string(APPEND listings "{{\"${api}\", of_${api}::table, of_${api}::sonames, of_${api}::absent_status}, "
    "of_${api}::symbols, of_${api}::bridges},\n")

  file(STRINGS "${PROJECT_SOURCE_DIR}/api/${api}.overlay" comes_with_driver REGEX "^COMES_WITH_DRIVER")
  if(comes_with_driver)
    softcu_add_link_archive(${api} link_${api} 0 0)
    continue()
  endif()
  softcu_majors_of(majors ${api})
  foreach(major IN LISTS majors)
    if(major GREATER_EQUAL oldest_built_for)
      softcu_add_link_archive(${api} link${major}_${api} ${major} ${major})
      list(APPEND SOFTCU_CUDA_MAJORS ${major})
    endif()
  endforeach()
endforeach()
list(REMOVE_DUPLICATES SOFTCU_CUDA_MAJORS)
softcu_write_wrappers()

# One small object for each CUDA release. A link that names one with -u, such as
# softcu_built_for_12_4, gets a constructor that tells softcu which release the program was built
# with.
foreach(major IN LISTS SOFTCU_CUDA_MAJORS)
  foreach(minor RANGE 9)
    set(source "${CMAKE_CURRENT_BINARY_DIR}/built_for_${major}_${minor}.cpp")
    file(CONFIGURE OUTPUT "${source}" CONTENT "namespace softcu::bind {
extern int built_for_release;
extern \"C\" [[gnu::constructor(101)]] void softcu_built_for_${major}_${minor}() {
  built_for_release = ${major}0${minor}0;
}
}
")
    if(NOT MSVC)
      target_sources(softcu_core PRIVATE "${source}")
      set_source_files_properties("${source}" PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
    endif()
  endforeach()
endforeach()

file(GENERATE OUTPUT listings.inc CONTENT "${namespaces}constexpr Listing listings[] = {\n${listings}};\n")
target_include_directories(softcu_core PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

foreach(api hip hiprtc)
  softcu_majors_of(SOFTCU_ROCM_MAJORS rocm/${api})
  foreach(major IN LISTS SOFTCU_ROCM_MAJORS)
    softcu_add_link_archive(rocm/${api} link${major}_${api} ${major} ${major})
  endforeach()
  # One more archive serves every ROCm that is newer than the tables.
  list(GET SOFTCU_ROCM_MAJORS -1 newest)
  math(EXPR later "${newest} + 1")
  softcu_add_link_archive(rocm/${api} link${later}_${api} ${later} ${newest})
endforeach()
