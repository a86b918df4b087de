# find_package(Tilescope) gives Tilescope::analysis, which brings the layers below it.
list(APPEND CMAKE_MODULE_PATH ${CMAKE_CURRENT_LIST_DIR})
include(${CMAKE_CURRENT_LIST_DIR}/library_dependencies.cmake)
list(POP_BACK CMAKE_MODULE_PATH)
include(${CMAKE_CURRENT_LIST_DIR}/TilescopeTargets.cmake)
