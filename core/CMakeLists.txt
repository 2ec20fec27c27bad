director_sources(sources)
add_library(director_core OBJECT ${sources})
director_configure(director_core)
