# Joins the HTML report's sources into one string for HtmlExport.cpp. This is
# done when configuring, so that a linter needs no build.

# Appends the module `name` to `script`, after those that it imports. They end
# up in one scope, so no two may declare the same name.
function(memprof_append_module directory name)
  if(name IN_LIST appended)
    return()
  endif()
  list(APPEND appended ${name})
  file(READ ${directory}/${name} text)
  set(statement "\nimport {[^}]*} from \"\\./[a-z]+\\.js\"")
  string(REGEX MATCHALL "${statement}" imports "${text}")
  foreach(import IN LISTS imports)
    string(REGEX MATCH "[a-z]+\\.js" imported "${import}")
    memprof_append_module(${directory} ${imported})
  endforeach()
  string(REGEX REPLACE "${statement};" "" text "${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  set(script "${script}${text}" PARENT_SCOPE)
  set(appended ${appended} PARENT_SCOPE)
endfunction()

function(memprof_embed_report_page)
  set(sources ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Page)
  set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
  set(script "")
  set(appended "")
  memprof_append_module(${sources} main.js)
  file(READ ${sources}/report.css style)
  file(READ ${sources}/report.html page)
  string(REPLACE "{{style}}" "${style}" page "${page}")
  string(REPLACE "{{script}}" "${script}" page "${page}")
  file(CONFIGURE OUTPUT ${generated}/ReportPage.inc @ONLY
       CONTENT "static constexpr char ReportPage[] = R\"page(@page@)page\";\n")

  set(parts report.html report.css ${appended})
  list(TRANSFORM parts PREPEND ${sources}/)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${parts})
  target_include_directories(memprof PRIVATE ${generated})
endfunction()

memprof_embed_report_page()
