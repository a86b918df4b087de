file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.hpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")

add_library(tilescope_gui STATIC ${sources})
set_target_properties(tilescope_gui PROPERTIES AUTOMOC ON)
target_include_directories(tilescope_gui PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tilescope_gui PUBLIC tilescope_analysis Qt6::Widgets
                                    PRIVATE tilescope_sample Qt6::Svg PkgConfig::Graphviz)
target_compile_definitions(tilescope_gui PUBLIC QT_NO_KEYWORDS)
# The heavy loops are in Qt and the layers below, and this halves the time to build.
target_compile_options(tilescope_gui PRIVATE $<$<CONFIG:Release>:-O1>)
target_precompile_headers(tilescope_gui PRIVATE <QtWidgets> <algorithm> <span> <stop_token>)

file(GLOB resources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/resources/icons/*
                                      ${PROJECT_SOURCE_DIR}/resources/themes/*)
qt_add_resources(tilescope_gui resources PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
                 FILES ${resources})

add_executable(tilescope main.cpp)
target_link_libraries(tilescope PRIVATE tilescope_gui)
