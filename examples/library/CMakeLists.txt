# Programs that use libmemprof. To build them against an installed package:
#   cmake -S . -B build -DCMAKE_PREFIX_PATH=PREFIX
# or against the source in a git repository:
#   cmake -S . -B build -DMEMPROF_GIT_URL=URL
cmake_minimum_required(VERSION 3.25)
project(largest LANGUAGES CXX)

if(MEMPROF_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(memprof GIT_REPOSITORY ${MEMPROF_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(memprof)
else()
  find_package(memprof 1 REQUIRED)
endif()

foreach(example largest segments)
  add_executable(${example} ${example}.cpp)
  target_link_libraries(${example} PRIVATE memprof::memprof)
endforeach()
