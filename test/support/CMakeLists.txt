# For the unit tests and the fuzzers.
add_library(memprof-test-support STATIC MemoryLoad.cpp)
target_include_directories(memprof-test-support PUBLIC .)
target_link_libraries(memprof-test-support PUBLIC memprof memprof-private)
