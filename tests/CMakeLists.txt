foreach(part unit e2e bench fuzz)
  director_add_part(tests/${part})
endforeach()
