# The package `tilescope`, in build/python/: the sources of python/tilescope, and this module.
set(package ${PROJECT_BINARY_DIR}/python/tilescope)

tilescope_layer(python TYPE MODULE PRIVATE tilescope_commands pybind11::headers Python3::Module)
set_target_properties(tilescope_python PROPERTIES
  PREFIX "" OUTPUT_NAME _native SUFFIX .${Python3_SOABI}.so LIBRARY_OUTPUT_DIRECTORY ${package}
  CXX_VISIBILITY_PRESET hidden)
tilescope_precompile(tilescope_python [["python/bindings.hpp"]])
# Other modules in the process must not meet the library's symbols.
target_link_options(tilescope_python PRIVATE LINKER:--exclude-libs,ALL)

set(source_folder ${PROJECT_SOURCE_DIR}/python/tilescope)
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${source_folder} ${source_folder}/*.py
     ${source_folder}/*.pyi ${source_folder}/py.typed)
foreach(file ${files})
  add_custom_command(OUTPUT ${package}/${file} DEPENDS ${source_folder}/${file} COMMENT ""
                     COMMAND ${CMAKE_COMMAND} -E copy ${source_folder}/${file} ${package}/${file})
  list(APPEND copies ${package}/${file})
endforeach()
add_custom_target(tilescope_python_sources DEPENDS ${copies})
add_dependencies(tilescope_python tilescope_python_sources)
