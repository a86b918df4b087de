file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")

add_library(tilescope_gui STATIC ${sources})
set_target_properties(tilescope_gui PROPERTIES AUTOMOC ON)
target_include_directories(tilescope_gui PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tilescope_gui PUBLIC tilescope_analysis Qt6::Widgets
                                    PRIVATE tilescope_sample Qt6::Svg PkgConfig::Graphviz)
target_compile_definitions(tilescope_gui PUBLIC QT_NO_KEYWORDS)
# This halves the time to build. The heavy loops are in Qt, the layers below and these few files.
target_compile_options(tilescope_gui PRIVATE $<$<CONFIG:Release>:-O1>)
set_source_files_properties(charts/bar_painter.cpp charts/block_painter.cpp charts/column_painter.cpp
                            charts/lane_rows.cpp charts/series_plot.cpp trace/time_plot.cpp
                            PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O2> SKIP_PRECOMPILE_HEADERS ON)
target_precompile_headers(tilescope_gui PRIVATE <QtWidgets> <algorithm> <span> <stop_token>)

file(GLOB resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*
                                      ${PROJECT_SOURCE_DIR}/resources/themes/*)
qt_add_resources(tilescope_gui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
                 FILES ${resources})
file(GLOB manual CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/docs/*.md)
qt_add_resources(tilescope_gui manual PREFIX / BASE ${PROJECT_SOURCE_DIR}
                 FILES ${manual} ${PROJECT_SOURCE_DIR}/third_party/README.md ${PROJECT_SOURCE_DIR}/LICENSE)

add_executable(tilescope main.cpp)
target_link_libraries(tilescope PRIVATE tilescope_gui)
