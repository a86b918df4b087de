include(Catch)

# Tests wait on the code under test, not on their own, so they are not worth optimising.
if(NOT TILESCOPE_FUZZ)
  add_compile_options(-O0)
endif()

file(GLOB support CONFIGURE_DEPENDS support/*.cpp support/*.hpp)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC . ${PROJECT_SOURCE_DIR}/src)
target_compile_definitions(test_support PUBLIC ${test_definitions})
target_link_libraries(test_support PUBLIC ${test_libraries})

if(TILESCOPE_FUZZ)
  add_subdirectory(fuzz)
  return()
endif()

function(tilescope_tests name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_support)
  target_precompile_headers(${name} PRIVATE <catch2/catch.hpp> <nlohmann/json.hpp> <filesystem>)
  # support/fixtures.cpp exits with 77 when a test needs the corpus and there is none.
  catch_discover_tests(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/(gui|support)/")
tilescope_tests(tilescope-tests ${sources})
add_dependencies(tilescope-tests tilescope-cli)

if(TILESCOPE_GUI)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS gui/*.cpp)
  tilescope_tests(tilescope-gui-tests ${sources})
  target_link_libraries(tilescope-gui-tests PRIVATE tilescope_gui Qt6::Test)
  target_precompile_headers(tilescope-gui-tests PRIVATE <QtWidgets> <QTest>)
  add_dependencies(tilescope-gui-tests tilescope)
endif()
