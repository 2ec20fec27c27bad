director_add_library(director_service SUMMARY "Director's JSON-RPC request handler"
                     USES director_levels)
