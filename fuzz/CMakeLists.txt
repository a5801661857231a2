foreach(target Raw Indexed Yaml Lists Dwarf)
  string(TOLOWER fuzz-${target} name)
  add_executable(${name} ${target}Fuzzer.cpp)
  target_link_libraries(${name} PRIVATE memprof-fuzz-support)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer LINKER:--as-needed)
endforeach()

add_library(memprof-fuzz-support STATIC Exercise.cpp)
target_link_libraries(memprof-fuzz-support PUBLIC memprof memprof-private)
