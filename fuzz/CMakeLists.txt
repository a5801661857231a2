# Each NameFuzzer.cpp becomes the program fuzz-name.
file(GLOB targets CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *Fuzzer.cpp)
foreach(source IN LISTS targets)
  string(REPLACE Fuzzer.cpp "" target ${source})
  string(TOLOWER fuzz-${target} name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE memprof-fuzz-support)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer LINKER:--as-needed)
endforeach()

add_subdirectory(../test/support support)
add_library(memprof-fuzz-support STATIC Exercise.cpp)
target_link_libraries(memprof-fuzz-support PUBLIC memprof-test-support)
