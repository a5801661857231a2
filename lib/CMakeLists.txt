file(GLOB sources CONFIGURE_DEPENDS */*.cpp)
add_library(memprof STATIC ${sources})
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
target_include_directories(memprof-private SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})

# LLVM's static components: loading libLLVM.so would take ten times as long as
# a whole small run.
target_link_libraries(
  memprof
  PRIVATE $<BUILD_INTERFACE:memprof-private> LLVMDebugInfoGSYM LLVMDebugInfoDWARF
          LLVMObject LLVMProfileData LLVMDemangle LLVMSupport yaml-cpp::yaml-cpp
          ZLIB::ZLIB)
