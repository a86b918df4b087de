# Cap'n Proto's generated code is a target of its own, and counts as a system header.
set(graph_schema ${CMAKE_CURRENT_SOURCE_DIR}/formats/serialized_graph/graph.capnp)
set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
set(CAPNPC_SRC_PREFIX ${CMAKE_CURRENT_SOURCE_DIR}/formats/serialized_graph)
set(CAPNPC_OUTPUT_DIR ${generated})
file(MAKE_DIRECTORY ${generated})
capnp_generate_cpp(schema_sources schema_headers ${graph_schema})
add_library(tilescope_graph_schema STATIC ${schema_sources})
target_include_directories(tilescope_graph_schema SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}>)
target_link_libraries(tilescope_graph_schema PUBLIC CapnProto::capnp)
set_source_files_properties(${schema_sources} formats/serialized_graph/binary_form.cpp PROPERTIES
  COMPILE_OPTIONS "-include;${CAPNPC_SRC_PREFIX}/capnp_prelude.hpp" SKIP_PRECOMPILE_HEADERS ON)

tilescope_layer(core PRIVATE fmt::fmt PUBLIC Threads::Threads)
tilescope_layer(model PRIVATE fmt::fmt PUBLIC tilescope_core)
tilescope_layer(storage PRIVATE fmt::fmt SQLite::SQLite3 PkgConfig::Ssh PkgConfig::Archive
                                ZLIB::ZLIB PkgConfig::Lz4
                        PUBLIC tilescope_core)
tilescope_layer(formats PRIVATE fmt::fmt SQLite::SQLite3 Cbor::Cbor nlohmann_json::nlohmann_json
                                PkgConfig::Elf PkgConfig::Re2 tilescope_graph_schema PkgConfig::FlatBuffers
                        PUBLIC tilescope_storage tilescope_model)
# The formats are private to it, so that no layer above knows a table's name or a bit's meaning.
tilescope_layer(report PRIVATE fmt::fmt tilescope_formats PUBLIC tilescope_storage tilescope_model)
# An index is used only by a build of the very code that wrote it.
foreach(layer core model storage formats report analysis)
  file(GLOB_RECURSE layer_files CONFIGURE_DEPENDS ${layer}/* ${PROJECT_SOURCE_DIR}/include/tilescope/${layer}/*)
  list(APPEND analysis_files ${layer_files})
endforeach()
list(JOIN analysis_files "\n" analysis_list)
file(CONFIGURE OUTPUT ${generated}/analysis_files.txt CONTENT "${analysis_list}" @ONLY)
add_custom_command(OUTPUT ${generated}/analysis_version.cpp DEPENDS ${analysis_files} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DLIST=${generated}/analysis_files.txt -DOUTPUT=${generated}/analysis_version.cpp
          -DTOOLCHAIN=${CMAKE_SYSTEM_PROCESSOR}-${CMAKE_CXX_COMPILER_ID}-${CMAKE_CXX_COMPILER_VERSION}
          -P ${CMAKE_CURRENT_SOURCE_DIR}/analysis_version.cmake)
target_sources(tilescope_report PRIVATE ${generated}/analysis_version.cpp)
set_source_files_properties(${generated}/analysis_version.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
tilescope_layer(analysis PRIVATE fmt::fmt PkgConfig::Re2 PUBLIC tilescope_report)
tilescope_layer(present PRIVATE fmt::fmt PUBLIC tilescope_analysis)
tilescope_layer(commands PRIVATE fmt::fmt PUBLIC tilescope_present nlohmann_json::nlohmann_json)
tilescope_layer(cli PRIVATE fmt::fmt CLI11::CLI11 PUBLIC tilescope_commands)
# It shares no code with the readers, so that a mistake in one does not hide in the other.
tilescope_layer(sample PRIVATE fmt::fmt SQLite::SQLite3 nlohmann_json::nlohmann_json
                               PkgConfig::FlatBuffers
                       PUBLIC tilescope_core)

# Parsing the standard headers is most of the time that a small file takes to compile.
set(standard_headers <algorithm> <chrono> <cmath> <condition_variable>
  <filesystem> <functional> <map> <memory> <mutex> <numeric> <optional> <set> <span> <stop_token> <string>
  <unordered_map> <utility> <variant> <vector>)
target_precompile_headers(tilescope_core PRIVATE ${standard_headers})
foreach(layer model storage formats report sample)
  target_precompile_headers(tilescope_${layer} REUSE_FROM tilescope_core)
endforeach()
if(TILESCOPE_UNITY)
  foreach(layer analysis present commands cli)
    target_precompile_headers(tilescope_${layer} REUSE_FROM tilescope_core)
  endforeach()
endif()
# Nearly every source of these layers includes them.
set(upper_headers ${standard_headers} <fmt/format.h> [["report/poplar/poplar_report.hpp"]])
tilescope_precompile(tilescope_analysis ${upper_headers})
tilescope_precompile(tilescope_present ${upper_headers} [["core/table.hpp"]])
tilescope_precompile(tilescope_commands ${upper_headers} [["commands/request.hpp"]])

# With the sanitizers' checks, optimising these layers takes longer than all their tests do.
if(TILESCOPE_FUZZ)
  foreach(layer report analysis present commands cli)
    target_compile_options(tilescope_${layer} PRIVATE -O0)
    set_target_properties(tilescope_${layer} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
  endforeach()
  # No fuzzer reaches these, so they need no coverage.
  foreach(layer commands cli)
    target_compile_options(tilescope_${layer} PRIVATE -fno-sanitize=fuzzer-no-link)
  endforeach()
endif()

# GCC 12 vectorises loops of unknown length only at this level.
tilescope_optimise_further("-O3;-fno-trapping-math"
  model/cycle_list_loops.cpp model/tile_clocks.cpp analysis/pipeline/stage_memory.cpp
  analysis/trace/tile_waits.cpp analysis/trace/tile_checkpoints.cpp analysis/trace/slower_tiles.cpp
  analysis/trace/tile_picture.cpp)

add_executable(tilescope-cli cli/main.cpp)
target_link_libraries(tilescope-cli PRIVATE tilescope_cli)
add_executable(tilescope-sample sample/main.cpp)
target_link_libraries(tilescope-sample PRIVATE tilescope_sample CLI11::CLI11)
# Optimising CLI11 takes half a minute. tilescope-cli cannot skip that: the linker would take the
# unoptimised copy of every inline function that its layers use too.
set_source_files_properties(sample/main.cpp PROPERTIES COMPILE_OPTIONS -O0 SKIP_PRECOMPILE_HEADERS ON)

if(TILESCOPE_PYTHON)
  add_subdirectory(python)
endif()
if(TILESCOPE_GUI)
  add_subdirectory(gui)
endif()
