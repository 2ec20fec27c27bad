cmake_minimum_required(VERSION 3.21)
project(installed C CXX)
set(CMAKE_CXX_STANDARD 17)
add_compile_options(-Wall -Wextra -Wpedantic -Wconversion -Werror)
add_executable(c_host ../c_host.c)
add_executable(cpp_host ../cpp_host.cpp)
add_executable(live_host ../live_host.c)

find_package(director 1.0 REQUIRED)
target_link_libraries(c_host PRIVATE director::director)
target_link_libraries(cpp_host PRIVATE director::director)

find_package(director 1.0 REQUIRED COMPONENTS live)
target_link_libraries(live_host PRIVATE director::live)

find_package(director QUIET COMPONENTS no_such_part)
if(director_FOUND)
  message(FATAL_ERROR "A component that does not exist was found")
endif()
