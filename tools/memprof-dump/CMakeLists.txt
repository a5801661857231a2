file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(memprof-dump ${sources})
target_compile_definitions(memprof-dump
                           PRIVATE MEMPROF_VERSION="${PROJECT_VERSION}")
target_link_libraries(memprof-dump PRIVATE memprof memprof-private)

# A small run is mostly start-up, so load and relocate as little as possible.
target_link_options(memprof-dump PRIVATE LINKER:--as-needed LINKER:--gc-sections)
