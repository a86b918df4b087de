# Each layer is a library with an include root of its own, so that an include against the flow of
# data does not compile. A root is a folder in the build tree with links to the layer's own folders.
# A layer sees its own root, and those of the layers that it links.

function(tilescope_link_folder target root folder)
  if(NOT IS_DIRECTORY ${PROJECT_SOURCE_DIR}/${root}/${folder})
    return()
  endif()
  set(own_root ${PROJECT_BINARY_DIR}/roots/${target}/${root})
  get_filename_component(parent ${own_root}/${folder} DIRECTORY)
  file(MAKE_DIRECTORY ${parent})
  file(REMOVE ${own_root}/${folder})
  file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${root}/${folder} ${own_root}/${folder} SYMBOLIC)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${own_root}>)
endfunction()

# A target's sources are compiled as one file, since they use the same templates and most of the time
# goes into those. So names in anonymous namespaces must differ within a layer.
function(tilescope_unite target)
  if(TILESCOPE_UNITY)
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
      UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")
  endif()
endfunction()

# Precompiles these headers for a target whose sources are compiled one by one. One file would read
# them only once, which does not repay it.
function(tilescope_precompile target)
  if(NOT TILESCOPE_UNITY)
    target_precompile_headers(${target} PRIVATE ${ARGN})
  endif()
endfunction()

# In a release, compiles these sources one by one, with OPTIONS added.
function(tilescope_optimise_further options)
  if(CMAKE_BUILD_TYPE STREQUAL Release)
    set_source_files_properties(${ARGN} PROPERTIES COMPILE_OPTIONS "${options}" SKIP_PRECOMPILE_HEADERS ON)
  endif()
endfunction()

# Makes the library tilescope_NAME from every source in FOLDERS, which are under src/. Any public
# headers are in the folders of the same names under include/tilescope/.
function(tilescope_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "TYPE" "FOLDERS;PUBLIC;PRIVATE")
  if(NOT layer_TYPE)
    set(layer_TYPE STATIC)
  endif()
  if(NOT layer_FOLDERS)
    set(layer_FOLDERS ${name})
  endif()
  set(target tilescope_${name})
  add_library(${target} ${layer_TYPE})
  foreach(folder ${layer_FOLDERS})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/${folder}/*.[ch]pp)
    list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
    target_sources(${target} PRIVATE ${sources})
    tilescope_link_folder(${target} src ${folder})
    tilescope_link_folder(${target} include tilescope/${folder})
  endforeach()
  target_link_libraries(${target} PUBLIC ${layer_PUBLIC} PRIVATE ${layer_PRIVATE})
  tilescope_unite(${target})
endfunction()
