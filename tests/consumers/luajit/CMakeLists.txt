# An engine that runs LuaJIT, linked to the director in each way and order.
cmake_minimum_required(VERSION 3.21)
project(luajit_host C)
add_subdirectory(../../.. director)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LUAJIT REQUIRED luajit)

function(add_host name)
  add_executable(${name}_host host.c)
  target_link_libraries(${name}_host PRIVATE ${ARGN} m dl)
endfunction()

add_host(luajit_first ${LUAJIT_LIBRARIES} director::director)
if(DIRECTOR_LUA_SOURCE_DIR)
  add_host(luajit_last director::director ${LUAJIT_LIBRARIES})
  add_host(static_director director ${LUAJIT_LIBRARIES})
  add_host(all_static -l:lib${LUAJIT_LIBRARIES}.a director)
endif()
