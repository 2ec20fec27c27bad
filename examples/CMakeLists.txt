# The hosts that are compiled. The other folders are rule sets, or hosts in other languages.
function(director_configure_example target)
  director_configure(${target})
  set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR})
endfunction()

add_subdirectory(embed_c)
director_configure_example(embed_c)
if(CMAKE_CXX_COMPILER AND TARGET director::live)
  add_subdirectory(arena)
endif()
