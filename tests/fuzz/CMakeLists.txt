# The preset compiles everything with coverage and the sanitizers.
add_library(fuzz_targets OBJECT targets.cpp questions.cpp edited_profile.cpp memory_folder.cpp)
target_link_libraries(fuzz_targets PUBLIC test_support)
tilescope_unite(fuzz_targets)

# The tests that feed the parsers.
file(GLOB format_tests CONFIGURE_DEPENDS ../formats/*.cpp)
add_library(parser_tests STATIC ../main.cpp ${format_tests} ../cli/bad_input_test.cpp
  ../cli/real_causes_test.cpp ../storage/packed_test.cpp seeds_test.cpp)
target_link_libraries(parser_tests PUBLIC test_support)
tilescope_unite(parser_tests)

# These only make and compare input, which under the sanitizers takes longer than reading it.
foreach(target parser_tests test_support tilescope_sample)
  target_compile_options(${target} PRIVATE -g0 -fno-sanitize=all)
  set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endforeach()
target_compile_options(parser_tests PRIVATE -O1)

# The linker takes the first copy of an inline function, so the sanitized layers come first.
foreach(layer formats storage model core report analysis present commands cli)
  list(APPEND sanitized $<TARGET_OBJECTS:tilescope_${layer}>)
endforeach()
add_executable(tilescope-parser-tests ${sanitized})
target_link_libraries(tilescope-parser-tests PRIVATE fuzz_targets
                                                     $<LINK_LIBRARY:WHOLE_ARCHIVE,parser_tests>)

add_executable(tilescope-fuzz ${sanitized} entry.cpp)
target_link_libraries(tilescope-fuzz PRIVATE fuzz_targets)
# This adds libFuzzer's main.
target_link_options(tilescope-fuzz PRIVATE -fsanitize=fuzzer)
