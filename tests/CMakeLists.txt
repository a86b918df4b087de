include(Catch)

# Tests wait on the code under test, not on their own, so they are not worth optimising.
add_compile_options(-O0)

file(GLOB support CONFIGURE_DEPENDS support/*.cpp support/*.hpp)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_compile_definitions(test_support PUBLIC ${test_definitions})
target_link_libraries(test_support PUBLIC ${test_libraries})
tilescope_unite(test_support)
# It has Catch2's implementation, which must see that header first.
set_source_files_properties(support/runner.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

set_source_files_properties(support/parse_json.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_OPTIONS -O2)

# The linker takes the first copy of an inline function. A program that starts with these has the
# product's copies, which are optimised or sanitized, and not those of the tests.
foreach(layer formats storage model core report analysis present commands cli)
  list(APPEND layer_objects $<TARGET_OBJECTS:tilescope_${layer}>)
endforeach()

# Makes the program NAME, from the library NAME-cases of these sources.
function(tilescope_test_program name)
  add_library(${name}-cases STATIC ${ARGN})
  target_link_libraries(${name}-cases PRIVATE test_support)
  tilescope_unite(${name}-cases)
  add_executable(${name} ${layer_objects})
  target_link_libraries(${name} PRIVATE $<LINK_LIBRARY:WHOLE_ARCHIVE,${name}-cases>)
endfunction()

if(TILESCOPE_FUZZ)
  add_subdirectory(fuzz)
  return()
endif()

function(tilescope_tests name)
  tilescope_test_program(${name} ${ARGN})
  tilescope_precompile(${name}-cases <catch2/catch.hpp> <nlohmann/json.hpp> [["support/fixtures.hpp"]])
  # support/fixtures.cpp exits with 77 when a test needs the corpus and there is none.
  catch_discover_tests(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 300)
endfunction()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/tests/(gui|support)/")
tilescope_tests(tilescope-tests ${sources})
add_dependencies(tilescope-tests tilescope-cli)

if(TILESCOPE_PYTHON)
  file(GLOB python_tests CONFIGURE_DEPENDS python/test_*.py)
  foreach(file ${python_tests})
    get_filename_component(name ${file} NAME_WE)
    add_test(NAME "Python: ${name}"
             COMMAND Python3::Interpreter -B -m pytest -q -rs -p no:cacheprovider ${file})
    set_tests_properties("Python: ${name}" PROPERTIES TIMEOUT 300 ENVIRONMENT
      "PYTHONPATH=${PROJECT_BINARY_DIR}/python;TILESCOPE_BINARY_DIR=${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  endforeach()
endif()

# With a layer's include roots, a header of its own is found, and one from above it is not.
function(tilescope_test_roots layer own_header header_above)
  set(roots "-I$<JOIN:$<TARGET_PROPERTY:tilescope_${layer},INCLUDE_DIRECTORIES>,;-I>")
  string(MAKE_C_IDENTIFIER ${layer}_${header_above} name)
  set(source ${CMAKE_CURRENT_BINARY_DIR}/roots_of_${name}.cpp)
  file(CONFIGURE OUTPUT ${source} CONTENT
       "#if !__has_include(\"${own_header}\") || __has_include(\"${header_above}\")\n#error\n#endif\n")
  add_test(NAME "The layer ${layer} cannot include ${header_above}"
           COMMAND ${CMAKE_CXX_COMPILER} -std=c++20 -nostdinc -fsyntax-only "${roots}" ${source}
           COMMAND_EXPAND_LISTS)
endfunction()
tilescope_test_roots(model model/trace.hpp tilescope/storage/file_system.hpp)
tilescope_test_roots(report formats/recognise.hpp tilescope/analysis/memory/fit.hpp)
tilescope_test_roots(analysis tilescope/report/report.hpp formats/recognise.hpp)
tilescope_test_roots(analysis tilescope/analysis/memory/fit.hpp present/documents/document.hpp)
tilescope_test_roots(sample sample/sample.hpp model/trace.hpp)

if(TILESCOPE_GUI)
  tilescope_test_roots(gui_session gui/session/session.hpp gui/widgets/theme.hpp)
  tilescope_test_roots(gui_views gui/charts/plot.hpp gui/shell/workspace.hpp)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS gui/*.cpp)
  tilescope_tests(tilescope-gui-tests ${sources})
  target_link_libraries(tilescope-gui-tests-cases PRIVATE tilescope_gui Qt6::Test)
  tilescope_precompile(tilescope-gui-tests-cases <QtWidgets> <QTest> [["gui/driver.hpp"]])
  add_dependencies(tilescope-gui-tests tilescope)
endif()
