file(GLOB sources CONFIGURE_DEPENDS *.cpp *.hpp)
list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")

# It shares no code with the readers, so that a mistake in one does not hide in the other.
add_library(tilescope_sample STATIC ${sources})
target_include_directories(tilescope_sample PUBLIC ${PROJECT_SOURCE_DIR}/tools)
target_link_libraries(tilescope_sample PUBLIC tilescope_core
                      PRIVATE SQLite::SQLite3 fmt::fmt nlohmann_json::nlohmann_json)
target_precompile_headers(tilescope_sample REUSE_FROM tilescope_core)

add_executable(tilescope-sample main.cpp)
tilescope_skip_optimising(main.cpp)
target_link_libraries(tilescope-sample PRIVATE tilescope_sample CLI11::CLI11)
