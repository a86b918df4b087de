# The preset compiles everything with coverage and the sanitizers. This adds libFuzzer's main.
add_executable(tilescope-fuzz entry.cpp targets.cpp questions.cpp edited_profile.cpp memory_folder.cpp)
target_link_libraries(tilescope-fuzz PRIVATE test_support)
target_link_options(tilescope-fuzz PRIVATE -fsanitize=fuzzer)
tilescope_unite(tilescope-fuzz)

# The tests that feed the parsers, under the same sanitizers.
file(GLOB format_tests CONFIGURE_DEPENDS ../formats/*.cpp)
add_executable(tilescope-parser-tests ../main.cpp ${format_tests} ../cli/bad_input_test.cpp
  ../cli/real_causes_test.cpp ../storage/packed_test.cpp seeds_test.cpp targets.cpp questions.cpp
  edited_profile.cpp memory_folder.cpp)
target_link_libraries(tilescope-parser-tests PRIVATE test_support)
tilescope_unite(tilescope-parser-tests)
