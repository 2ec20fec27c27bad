director_sources(sources)
add_executable(director_program ${sources})
director_configure(director_program)
director_embed(director_program cli_starter_files ${CMAKE_CURRENT_SOURCE_DIR}/starter *)
director_embed(director_program cli_report_style ${CMAKE_CURRENT_SOURCE_DIR}/lab/page report.css)
set_target_properties(director_program PROPERTIES
  OUTPUT_NAME director RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

foreach(library director_inspector director_live director_service director_sim director_levels director)
  if(TARGET ${library})
    target_link_libraries(director_program PRIVATE ${library})
  endif()
endforeach()
director_use(director_program uv edit lua)
