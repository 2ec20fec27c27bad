director_sources(sources)
add_executable(director_program ${sources})
director_configure(director_program)
set_target_properties(director_program PROPERTIES
  OUTPUT_NAME director RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

foreach(library director_live director_service director_sim director_levels director)
  if(TARGET ${library})
    target_link_libraries(director_program PRIVATE ${library})
  endif()
endforeach()
target_link_libraries(director_program PRIVATE m)

# A shared director exports only its public API, so the program brings its own containers.
if(BUILD_SHARED_LIBS)
  foreach(name buffer codec memory names random spelling visitor)
    target_sources(director_program PRIVATE ${PROJECT_SOURCE_DIR}/core/${name}.c)
  endforeach()
endif()
