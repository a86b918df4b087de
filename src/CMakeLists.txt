# One library for each layer, from every source in its folder. A layer links only those below it.
function(tilescope_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${name}/*.cpp ${name}/*.hpp)
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(tilescope_${name} STATIC ${sources})
  target_include_directories(tilescope_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                               PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(tilescope_${name} PRIVATE fmt::fmt ${ARGN})
endfunction()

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

tilescope_layer(core PUBLIC Threads::Threads)
tilescope_layer(model PUBLIC tilescope_core)
tilescope_layer(storage SQLite::SQLite3 PkgConfig::Ssh PUBLIC tilescope_core)
tilescope_layer(formats SQLite::SQLite3 Cbor::Cbor nlohmann_json::nlohmann_json PkgConfig::Elf
                tilescope_graph_schema PkgConfig::FlatBuffers
                PUBLIC tilescope_storage tilescope_model)
tilescope_layer(report tilescope_formats PUBLIC tilescope_storage tilescope_model)
tilescope_layer(analysis PkgConfig::Re2 PUBLIC tilescope_report)
tilescope_layer(cli CLI11::CLI11 nlohmann_json::nlohmann_json PUBLIC tilescope_analysis)

# Parsing the standard headers is most of the time that a small file takes to compile.
target_precompile_headers(tilescope_core PRIVATE <algorithm> <functional> <map> <memory> <numeric>
  <optional> <span> <stop_token> <string> <unordered_map> <utility> <variant> <vector>)
foreach(layer model storage formats report analysis cli)
  target_precompile_headers(tilescope_${layer} REUSE_FROM tilescope_core)
endforeach()

# GCC 12 vectorises loops of unknown length only at this level.
set_source_files_properties(model/cycle_list_loops.cpp analysis/trace/charges.cpp
                            analysis/trace/slower_tiles.cpp analysis/trace/tile_picture.cpp PROPERTIES
                            COMPILE_OPTIONS "$<$<CONFIG:Release>:-O3;-fno-trapping-math>"
                            SKIP_PRECOMPILE_HEADERS ON)

add_executable(tilescope-cli cli/main.cpp)
target_include_directories(tilescope-cli PRIVATE .)
target_link_libraries(tilescope-cli PRIVATE tilescope_cli)
tilescope_skip_optimising(cli/arguments.cpp)

if(TILESCOPE_GUI)
  add_subdirectory(gui)
endif()
