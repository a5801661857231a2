# Joins the HTML report's sources into one string for HtmlExport.cpp. This is
# done when configuring, so that a linter needs no build.

function(memprof_embed_report_page)
  set(sources ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Page)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
  set(parts report.css common.js flame.js sites.js plot.js main.js)

  file(READ ${sources}/report.html page)
  foreach(part IN LISTS parts)
    file(READ ${sources}/${part} text)
    string(REPLACE "{{${part}}}" "${text}" page "${page}")
  endforeach()
  file(CONFIGURE OUTPUT ${generated}/ReportPage.inc @ONLY
       CONTENT "static constexpr char ReportPage[] = R\"page(@page@)page\";\n")

  list(TRANSFORM parts PREPEND ${sources}/)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS
                                         ${sources}/report.html ${parts})
  target_include_directories(memprof PRIVATE ${generated})
endfunction()

memprof_embed_report_page()
