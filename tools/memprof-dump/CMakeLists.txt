add_executable(memprof-dump)
memprof_add_sources(memprof-dump)
target_compile_definitions(memprof-dump
                           PRIVATE MEMPROF_VERSION="${PROJECT_VERSION}")
target_include_directories(memprof-dump PRIVATE .)
target_link_libraries(memprof-dump PRIVATE memprof memprof-private)

# A small run is mostly start-up, so load and relocate as little as possible.
target_link_options(memprof-dump PRIVATE LINKER:--as-needed LINKER:--gc-sections)
if(MEMPROF_STATIC_TOOL AND NOT MEMPROF_SANITIZE)
  # Being first, an archive leaves nothing for the shared library to supply.
  foreach(name yaml-cpp deflate lzma)
    find_library(MEMPROF_ARCHIVE_${name} lib${name}.a REQUIRED)
    target_link_libraries(memprof-dump PRIVATE ${MEMPROF_ARCHIVE_${name}})
  endforeach()
  target_link_options(memprof-dump PRIVATE -no-pie -static-libstdc++ -static-libgcc)
endif()
