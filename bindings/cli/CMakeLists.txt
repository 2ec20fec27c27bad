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
