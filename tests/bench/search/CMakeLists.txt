# It times one call inside the library, for which it needs the --wrap of Linux's linkers.
if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux" OR NOT DIRECTOR_WITH_MODELS)
  return()
endif()
foreach(name recast detour embree)
  director_find_dependency(${name})
  if(NOT TARGET director_dependency::${name})
    return()
  endif()
endforeach()
add_executable(director_bench_search
  detour_placer.cpp heavy_loads.c level_changes.c main.c mesh_placement.c towns.c
  ../race.c ../timing.c)
director_configure(director_bench_search)
get_filename_component(bench_dir ${CMAKE_CURRENT_SOURCE_DIR} DIRECTORY)
target_compile_definitions(director_bench_search PRIVATE BENCH_DIR="${bench_dir}")
director_use(director_bench_search recast detour embree)
target_link_libraries(director_bench_search PRIVATE director_reference_match director_levels)
target_link_options(director_bench_search PRIVATE LINKER:--wrap=dr_spawning_step)
