director_add_library(director_live SUMMARY "Director's hot reload and console port"
                     USES director_service NEEDS uv)
