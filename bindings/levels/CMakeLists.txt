pkg_check_modules(DIRECTOR_LEVEL_CODECS REQUIRED IMPORTED_TARGET libcjson expat zlib libzstd)
find_package(Threads REQUIRED)

director_sources(sources)
if(BUILD_SHARED_LIBS)
  # The shared director hides these, so this library carries its own.
  list(APPEND sources ../../core/buffer.c ../../core/memory.c ../../core/spelling.c ../c/sized.c)
endif()
add_library(director_levels ${sources})
add_library(director::levels ALIAS director_levels)
director_configure(director_levels)
target_include_directories(director_levels PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(director_levels PUBLIC director
  PRIVATE PkgConfig::DIRECTOR_LEVEL_CODECS Threads::Threads $<$<NOT:$<BOOL:${MSVC}>>:m>)
