# The preset compiles everything with coverage and the sanitizers.
add_library(fuzz_targets OBJECT targets.cpp questions.cpp edited_profile.cpp memory_folder.cpp)
target_link_libraries(fuzz_targets PUBLIC test_support)
tilescope_unite(fuzz_targets)

add_executable(tilescope-fuzz ${layer_objects} entry.cpp)
target_link_libraries(tilescope-fuzz PRIVATE fuzz_targets)
# This adds libFuzzer's main.
target_link_options(tilescope-fuzz PRIVATE -fsanitize=fuzzer)

# The tests that feed the parsers.
file(GLOB format_tests CONFIGURE_DEPENDS ../formats/*.cpp)
tilescope_test_program(tilescope-parser-tests ../main.cpp ${format_tests} ../cli/bad_input_test.cpp
  ../cli/real_causes_test.cpp ../storage/packed_test.cpp seeds_test.cpp)
target_link_libraries(tilescope-parser-tests PRIVATE fuzz_targets)

# These only make and compare input, which under the sanitizers takes longer than reading it.
foreach(target tilescope-parser-tests-cases test_support tilescope_sample)
  target_compile_options(${target} PRIVATE -g0 -fno-sanitize=all)
  set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endforeach()
target_compile_options(tilescope-parser-tests-cases PRIVATE -O1)
