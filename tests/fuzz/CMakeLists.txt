# Each NAME_fuzz.c is a libFuzzer program in a build made for that, as by .ci/stages/35-fuzz. Other
# builds only compile it.
if(NOT TARGET director_service)
  return()
endif()

add_library(director_fuzz_support STATIC fuzzing.c ../unit/support/sampler.c)
director_configure(director_fuzz_support)
target_compile_definitions(director_fuzz_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(director_fuzz_support PUBLIC director_service)

file(GLOB sources CONFIGURE_DEPENDS *_fuzz.c)
foreach(source IN LISTS sources)
  get_filename_component(name ${source} NAME_WE)
  if(CMAKE_C_FLAGS MATCHES "fuzzer-no-link")
    add_executable(${name} ${source})
    target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${name} OBJECT ${source})
  endif()
  director_configure(${name})
  target_link_libraries(${name} PRIVATE director_fuzz_support)
endforeach()
