foreach(part unit e2e bench fixtures fuzz)
  director_add_part(tests/${part})
endforeach()
