# Tests are found by name: unit/**/*_test.c is a cmocka program, e2e/*_test.py a unittest module.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Threads REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS unit/support/*.c)
add_library(director_test_support STATIC ${support_sources})
director_configure(director_test_support)
target_compile_definitions(director_test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
foreach(library director_live director_service director_sim director_levels director)
  if(TARGET ${library})
    target_link_libraries(director_test_support PUBLIC ${library})
  endif()
endforeach()
target_link_libraries(director_test_support PUBLIC
  PkgConfig::CMOCKA PkgConfig::DIRECTOR_LUA Threads::Threads m)

file(GLOB_RECURSE unit_tests CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}/unit
     unit/*_test.c)
foreach(source IN LISTS unit_tests)
  string(REGEX REPLACE "\\.c$" "" name ${source})
  string(REPLACE "/" "_" name ${name})
  add_executable(${name} unit/${source})
  director_configure(${name})
  target_link_libraries(${name} PRIVATE director_test_support)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES LABELS unit TIMEOUT 600)
endforeach()

if(TARGET director_program)
  find_package(Python3 REQUIRED COMPONENTS Interpreter)
  file(GLOB e2e_tests CONFIGURE_DEPENDS e2e/*_test.py)
  foreach(source IN LISTS e2e_tests)
    get_filename_component(name ${source} NAME_WE)
    add_test(NAME e2e_${name} COMMAND Python3::Interpreter -B -m unittest ${name}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/e2e)
    set_tests_properties(e2e_${name} PROPERTIES LABELS e2e TIMEOUT 600
      ENVIRONMENT "DIRECTOR=$<TARGET_FILE:director_program>")
  endforeach()
endif()

foreach(part bench fuzz)
  director_add_part(tests/${part})
endforeach()
