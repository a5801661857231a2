add_library(memprof STATIC)
memprof_add_sources(memprof)
# It opens the namespace `detail`, which would make its neighbours' names ambiguous.
set_source_files_properties(Api/HeapProfile.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
add_library(memprof::memprof ALIAS memprof)
set_target_properties(memprof PROPERTIES POSITION_INDEPENDENT_CODE ON
                                         CXX_VISIBILITY_PRESET hidden)
target_compile_features(memprof PUBLIC cxx_std_20)
target_include_directories(
  memprof PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)

# The private headers, for the library, the tool, the tests and the fuzzers.
add_library(memprof-private INTERFACE)
target_include_directories(memprof-private INTERFACE ${CMAKE_CURRENT_SOURCE_DIR})
# Only LLVM's own headers: Debian puts libc++abi's cxxabi.h beside them, where it
# would hide the compiler's.
set(llvm_headers ${CMAKE_CURRENT_BINARY_DIR}/llvm-headers)
file(MAKE_DIRECTORY ${llvm_headers})
foreach(name llvm llvm-c)
  file(CREATE_LINK ${LLVM_INCLUDE_DIR}/${name} ${llvm_headers}/${name} SYMBOLIC)
endforeach()
target_include_directories(memprof-private SYSTEM INTERFACE ${llvm_headers})

# LLVM's static components: loading libLLVM.so would take ten times as long as
# a whole small run.
target_link_libraries(
  memprof
  PRIVATE $<BUILD_INTERFACE:memprof-private> LLVMDebugInfoGSYM LLVMDebugInfoDWARF
          LLVMX86Disassembler LLVMX86Desc LLVMX86Info
          LLVMObject LLVMBitReader LLVMCore LLVMProfileData LLVMDemangle LLVMSupport
          yaml-cpp::yaml-cpp ZLIB::ZLIB memprof::deflate LibLZMA::LibLZMA)

include(Render/Html/Assets.cmake)
