cmake_minimum_required(VERSION 3.25)
project(FullestTile LANGUAGES C CXX)

find_package(Tilescope 0.1 REQUIRED)
add_executable(fullest_tile main.cpp)
target_link_libraries(fullest_tile PRIVATE Tilescope::analysis)
