director_sources(sources)
add_library(director ${sources} $<TARGET_OBJECTS:director_core> $<TARGET_OBJECTS:director_lua>)
add_library(director::director ALIAS director)
director_configure(director)
target_include_directories(director PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/core/include>
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(director PRIVATE PkgConfig::DIRECTOR_LUA $<$<NOT:$<BOOL:${MSVC}>>:m>)
