# Built only when asked for, by scripts/bench. They compile the tests' helpers again, optimised: the
# linker would otherwise take the unoptimised copy of every inline function that both use.
set(tests ${PROJECT_SOURCE_DIR}/tests)
file(GLOB support CONFIGURE_DEPENDS support/*.cpp ${tests}/support/*.cpp)
add_library(bench_support STATIC EXCLUDE_FROM_ALL ${support})
target_include_directories(bench_support PUBLIC . ${tests})
target_compile_definitions(bench_support PUBLIC ${test_definitions})
target_compile_options(bench_support PRIVATE -O1)
target_link_libraries(bench_support PUBLIC ${test_libraries})

add_executable(tilescope-bench EXCLUDE_FROM_ALL answers.cpp commands.cpp remote.cpp tuning.cpp
               variety.cpp ${tests}/main.cpp)
target_link_libraries(tilescope-bench PRIVATE bench_support)

if(TILESCOPE_GUI)
  add_executable(tilescope-gui-bench EXCLUDE_FROM_ALL gui/scale.cpp gui/views.cpp
                 ${tests}/gui/driver.cpp ${tests}/gui/main.cpp)
  target_link_libraries(tilescope-gui-bench PRIVATE bench_support tilescope_gui Qt6::Test)
endif()
