# Chooses the Lua behind the director: the system's, a private copy, or a target of the host's.
# Sets DIRECTOR_SYSTEM_LUA, and for the other two defines the target director_chosen_lua.

# Writes a header that renames every external symbol of the Lua in `folder`, so that it can share a
# program with LuaJIT or any other Lua. Hiding the symbols would do only for a shared library.
function(director_write_lua_header folder output)
  set(names lua_ident)
  file(GLOB headers ${folder}/l*.h)
  foreach(header IN LISTS headers)
    file(READ ${header} text)
    string(REGEX REPLACE "[][;]" "(" text "${text}")
    string(REGEX MATCHALL "\n(LUA_API|LUALIB_API|LUAMOD_API|LUAI_FUNC|LUAI_DDEC)[^\n]*" lines
           "${text}")
    foreach(line IN LISTS lines)
      # The API's names are in brackets, and the internal ones are not.
      if(line MATCHES "\\((lua[A-Za-z]*_[A-Za-z0-9_]+)\\) *\\(")
        list(APPEND names ${CMAKE_MATCH_1})
      elseif(line MATCHES "(lua[A-Za-z]_[A-Za-z0-9_]+) *\\(")
        list(APPEND names ${CMAKE_MATCH_1})
      endif()
    endforeach()
  endforeach()
  list(REMOVE_DUPLICATES names)
  list(TRANSFORM names REPLACE "(.+)" "#define \\1 dr_private_\\1")
  list(JOIN names "\n" renames)
  # Lua seeds these two from addresses and the clock, which would differ between runs.
  file(CONFIGURE OUTPUT ${output} @ONLY CONTENT
       "#define luai_makeseed(L) 0x5eedu\n#define l_randomizePivot() 0x5eedu\n@renames@\n")
endfunction()

function(director_add_private_lua root)
  get_filename_component(folder "${root}" ABSOLUTE BASE_DIR ${CMAKE_SOURCE_DIR})
  if(EXISTS ${folder}/src/lapi.c)
    set(folder ${folder}/src)
  endif()
  if(NOT EXISTS ${folder}/lapi.c OR NOT EXISTS ${folder}/lua.h)
    message(FATAL_ERROR "DIRECTOR_LUA_SOURCE_DIR: no Lua source (lapi.c, lua.h) in ${folder}")
  endif()
  file(STRINGS ${folder}/lua.h version REGEX "^#define LUA_VERSION_NUM[ \t]+504")
  if(NOT version)
    message(FATAL_ERROR "DIRECTOR_LUA_SOURCE_DIR: the Lua in ${folder} is not version 5.4")
  endif()

  # Scripts get no io, os or C modules, and some platforms cannot compile them.
  file(GLOB sources ${folder}/l*.c)
  list(FILTER sources EXCLUDE REGEX "/(lua|luac|ltests|linit|liolib|loslib|loadlib)\\.c$")
  set(generated ${PROJECT_BINARY_DIR}/private_lua)
  director_write_lua_header(${folder} ${generated}/director_private_lua.h)
  target_include_directories(director_chosen_lua SYSTEM INTERFACE ${folder} ${generated})
  target_compile_definitions(director_chosen_lua INTERFACE [[LUA_USER_H="director_private_lua.h"]])

  add_library(director_private_lua OBJECT ${sources})
  target_link_libraries(director_private_lua PRIVATE director_chosen_lua)
  target_compile_definitions(director_private_lua PRIVATE $<$<BOOL:${UNIX}>:LUA_USE_POSIX>)
  target_compile_options(director_private_lua PRIVATE ${DIRECTOR_EXACT_ARITHMETIC})
  set_target_properties(director_private_lua PROPERTIES
    C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON UNITY_BUILD OFF)
endfunction()

set(DIRECTOR_SYSTEM_LUA OFF)
if(DIRECTOR_LUA_SOURCE_DIR AND DIRECTOR_LUA_TARGET)
  message(FATAL_ERROR "Set DIRECTOR_LUA_SOURCE_DIR or DIRECTOR_LUA_TARGET, not both")
elseif(DIRECTOR_LUA_SOURCE_DIR)
  add_library(director_chosen_lua INTERFACE)
  director_add_private_lua("${DIRECTOR_LUA_SOURCE_DIR}")
elseif(DIRECTOR_LUA_TARGET)
  if(NOT TARGET ${DIRECTOR_LUA_TARGET})
    message(FATAL_ERROR "DIRECTOR_LUA_TARGET: there is no target ${DIRECTOR_LUA_TARGET}. "
                        "Define it before adding the director.")
  endif()
  add_library(director_chosen_lua INTERFACE)
  target_link_libraries(director_chosen_lua INTERFACE ${DIRECTOR_LUA_TARGET})
else()
  set(DIRECTOR_SYSTEM_LUA ON)
endif()
