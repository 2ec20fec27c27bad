director_add_library(director_levels SUMMARY "Level file readers and JSON for the director"
  USES director NEEDS cjson expat zlib zstd threads)
