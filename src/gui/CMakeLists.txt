# The window has layers of its own, each of which sees only those before it.
set(CMAKE_AUTOMOC ON)
set(below tilescope_present Qt6::Widgets)
function(gui_layer name)
  list(TRANSFORM ARGN PREPEND gui/ OUTPUT_VARIABLE folders)
  tilescope_layer(${name} FOLDERS ${folders} PUBLIC ${below} PRIVATE Qt6::Svg PkgConfig::Graphviz)
  target_compile_definitions(tilescope_${name} PUBLIC QT_NO_KEYWORDS)
  # Otherwise moc, and so the whole layer, waits until the layers below are linked.
  set_target_properties(tilescope_${name} PROPERTIES AUTOGEN_ORIGIN_DEPENDS OFF)
  # This halves the time to build. The heavy loops are in Qt, the layers below and a few files.
  target_compile_options(tilescope_${name} PRIVATE $<$<CONFIG:Release>:-O1>)
  if(name STREQUAL gui_session)
    target_precompile_headers(tilescope_${name} PRIVATE <QtWidgets> <algorithm> <condition_variable> <set> <span> <stop_token>)
    tilescope_precompile(tilescope_${name} [["gui/session/session.hpp"]])
  else()
    target_precompile_headers(tilescope_${name} REUSE_FROM tilescope_gui_session)
  endif()
  set(below tilescope_${name} PARENT_SCOPE)
endfunction()

gui_layer(gui_session session)
gui_layer(gui_widgets widgets)
gui_layer(gui_help help)
gui_layer(gui_panes panes remote)
gui_layer(gui_charts charts)
gui_layer(gui_details details)
gui_layer(gui_views compare graph insights layers liveness memory model operations pipeline programs source
                    summary sweep trace)
gui_layer(gui shell)
target_link_libraries(tilescope_gui PRIVATE tilescope_sample)

tilescope_optimise_further(-O2 charts/bar_painter.cpp charts/block_painter.cpp charts/column_painter.cpp
                           charts/lane_rows.cpp charts/series_plot.cpp trace/time_plot.cpp)

file(GLOB resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*
                                      ${PROJECT_SOURCE_DIR}/resources/themes/*)
qt_add_resources(tilescope_gui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
                 FILES ${resources})
file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md
                                   ${PROJECT_SOURCE_DIR}/docs/images/*.png)
qt_add_resources(tilescope_gui manual PREFIX / BASE ${PROJECT_SOURCE_DIR}
                 FILES ${manual} ${PROJECT_SOURCE_DIR}/third_party/README.md ${PROJECT_SOURCE_DIR}/LICENSE)

add_executable(tilescope main.cpp)
set_target_properties(tilescope PROPERTIES AUTOMOC OFF)
target_link_libraries(tilescope PRIVATE tilescope_gui)
