# Built only when asked for, by scripts/bench.
set(tests ${PROJECT_SOURCE_DIR}/tests)

# Compiles helpers of the tests again, optimised: the linker would otherwise take the unoptimised copy
# of every inline function that both use. The linters check them with the tests.
function(tilescope_bench_helpers name)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
  target_include_directories(${name} PUBLIC . ${tests})
  target_compile_definitions(${name} PUBLIC ${test_definitions})
  target_compile_options(${name} PRIVATE -O1)
  target_link_libraries(${name} PUBLIC ${test_libraries})
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
endfunction()

file(GLOB support CONFIGURE_DEPENDS ${tests}/support/*.cpp)
tilescope_bench_helpers(bench_support ${support})
add_executable(tilescope-bench EXCLUDE_FROM_ALL answers.cpp commands.cpp remote.cpp tuning.cpp
               variety.cpp support/measure.cpp ${tests}/main.cpp)
target_link_libraries(tilescope-bench PRIVATE bench_support)
tilescope_unite(tilescope-bench)

if(TILESCOPE_GUI)
  tilescope_bench_helpers(gui_bench_support ${tests}/gui/driver.cpp ${tests}/gui/main.cpp)
  target_link_libraries(gui_bench_support PUBLIC bench_support tilescope_gui Qt6::Test)
  add_executable(tilescope-gui-bench EXCLUDE_FROM_ALL gui/scale.cpp gui/views.cpp support/measure.cpp)
  target_link_libraries(tilescope-gui-bench PRIVATE gui_bench_support)
  tilescope_unite(tilescope-gui-bench)
endif()
