# find_package(memprof) gives the target memprof::memprof. The library is
# static, so a program that links it needs its dependencies too.

# LLVM's package runs checks in C.
enable_language(C)
include(${CMAKE_CURRENT_LIST_DIR}/Dependencies.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/memprofTargets.cmake)
