# Defines the functions of Functions.cmake.in, with the flags that the tool
# prints: each constant NAME of this header becomes flags_NAME.

block()
  set(header ${PROJECT_SOURCE_DIR}/lib/Model/CompilerFlags.h)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
  file(READ ${header} text)
  string(REGEX REPLACE "\"[ \r\n]+\"" "" text "${text}")
  foreach(name Debug Instrument Histograms Use PassHints Cloning)
    if(NOT text MATCHES " ${name} =[ \r\n]+\"([^\"]+)\"")
      message(FATAL_ERROR "${header} does not define ${name}")
    endif()
    set(flags_${name} ${CMAKE_MATCH_1})
  endforeach()
  configure_file(cmake/Functions.cmake.in memprofFunctions.cmake @ONLY)
endblock()
include(${PROJECT_BINARY_DIR}/memprofFunctions.cmake)
