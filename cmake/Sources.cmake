# Adds every source under the current directory to `target`. Each folder is one
# translation unit, unless MEMPROF_UNITY_BUILD is off: most of a small file's
# time goes on LLVM's headers, so that is over three times as fast.
function(memprof_add_sources target)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
  target_sources(${target} PRIVATE ${sources})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${MEMPROF_UNITY_BUILD}
                                             UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    string(MAKE_C_IDENTIFIER "${target}${folder}" group)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()
endfunction()
