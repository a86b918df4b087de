# The preset compiles everything with coverage and the sanitizers. This adds libFuzzer's main.
add_executable(tilescope-fuzz entry.cpp targets.cpp questions.cpp edited_profile.cpp memory_folder.cpp)
target_link_libraries(tilescope-fuzz PRIVATE test_support)
target_link_options(tilescope-fuzz PRIVATE -fsanitize=fuzzer)
