set(objects director_core director_lua)
if(TARGET director_private_lua)
  list(APPEND objects director_private_lua)
endif()
director_add_library(director SUMMARY "An AI director for games" NEEDS lua OBJECTS ${objects}
  HEADERS ${PROJECT_SOURCE_DIR}/core/include ${PROJECT_SOURCE_DIR}/bindings/cpp/include)
