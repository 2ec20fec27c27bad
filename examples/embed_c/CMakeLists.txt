# Copy this folder anywhere: it builds against an installed director.
cmake_minimum_required(VERSION 3.21)
project(embed_c C)
if(NOT TARGET director::director)
  find_package(director 1.0 REQUIRED)
endif()
add_executable(embed_c main.c)
target_link_libraries(embed_c PRIVATE director::director $<$<BOOL:${UNIX}>:m>)
