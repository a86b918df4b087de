cmake_minimum_required(VERSION 3.25)
project(Tilescope VERSION 0.1.0 DESCRIPTION "An analyser for IPU profiling reports" LANGUAGES C CXX)

option(TILESCOPE_GUI "Build the desktop program, which needs Qt" ON)
option(TILESCOPE_PYTHON "Build the Python package, if Python's headers and pybind11 are found" ON)
option(TILESCOPE_TESTS "Build the tests" ON)
option(TILESCOPE_FUZZ "Build the libFuzzer program in place of the tests, with Clang" OFF)
option(TILESCOPE_UNITY "Compile the sources of each layer as one file" ON)
option(TILESCOPE_WARNINGS_AS_ERRORS "Fail the build on a compiler warning" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/third_party/cmake)

# Designated initialisers leave fields at their defaults on purpose.
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Wnon-virtual-dtor -Woverloaded-virtual
                    -Wno-missing-field-initializers)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports both inside std::string and std::optional, wrongly (GCC bugs 105329 and 80635).
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
  if(TILESCOPE_UNITY)
    # The compiler saves time by not collecting its garbage until it has 1 GB.
    add_compile_options(--param=ggc-min-heapsize=1000000)
  endif()
endif()
# Nothing replaces a function of ours when a program is loaded. Told so, GCC inlines within a layer.
add_compile_options(-fno-semantic-interposition)
# Some dependencies add this, and a shared precompiled header needs the same flags everywhere.
add_compile_options(-pthread)
if(TILESCOPE_WARNINGS_AS_ERRORS)
  add_compile_options(-Werror)
endif()
# Reports are untrusted input: an index out of range must stop, not read on.
add_compile_definitions(_GLIBCXX_ASSERTIONS TILESCOPE_VERSION="${PROJECT_VERSION}")

include(third_party/dependencies.cmake)
include(src/layers.cmake)
add_subdirectory(src)
include(resources/packaging/install.cmake)
if(TILESCOPE_TESTS)
  enable_testing()
  set(test_libraries tilescope_cli tilescope_formats tilescope_sample Catch2::Catch2 SQLite::SQLite3
                     nlohmann_json::nlohmann_json fmt::fmt)
  set(test_definitions TILESCOPE_SOURCE_DIR="${PROJECT_SOURCE_DIR}" TILESCOPE_PAM_MATRIX="${PAM_MATRIX}"
                       TILESCOPE_BINARY_DIR="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}")
  add_subdirectory(tests)
  add_subdirectory(benchmarks)
  # So that the linters know how to compile it. scripts/package builds it as a user would.
  add_executable(fullest_tile EXCLUDE_FROM_ALL examples/fullest_tile/main.cpp)
  target_link_libraries(fullest_tile PRIVATE tilescope_analysis)
endif()
