# Static Windows builds of the dependencies that Debian has no mingw package of, from their source.
cmake_minimum_required(VERSION 3.21)
project(windows_dependencies C)
set(BUILD_SHARED_LIBS OFF CACHE BOOL "")
add_compile_options(-w)

add_library(cjson ${SOURCES}/cjson/cJSON.c)
target_compile_definitions(cjson PRIVATE CJSON_HIDE_SYMBOLS)
install(FILES ${SOURCES}/cjson/cJSON.h DESTINATION include/cjson)

file(GLOB zstd_sources ${SOURCES}/libzstd/lib/common/*.c ${SOURCES}/libzstd/lib/decompress/*.c)
add_library(zstd ${zstd_sources})
target_compile_definitions(zstd PRIVATE ZSTD_DISABLE_ASM)
install(FILES ${SOURCES}/libzstd/lib/zstd.h ${SOURCES}/libzstd/lib/zstd_errors.h TYPE INCLUDE)

foreach(part DOCS EXAMPLES TESTS TOOLS)
  set(EXPAT_BUILD_${part} OFF CACHE BOOL "")
endforeach()
add_subdirectory(${SOURCES}/expat/expat expat EXCLUDE_FROM_ALL)
install(FILES ${SOURCES}/expat/expat/lib/expat.h ${SOURCES}/expat/expat/lib/expat_external.h
        TYPE INCLUDE)

add_subdirectory(${SOURCES}/libuv1 uv EXCLUDE_FROM_ALL)
install(DIRECTORY ${SOURCES}/libuv1/include/ TYPE INCLUDE)

add_library(cmocka ${SOURCES}/cmocka/src/cmocka.c)
target_include_directories(cmocka PRIVATE ${SOURCES}/cmocka/include)
target_compile_definitions(cmocka PRIVATE HAVE_SIGNAL_H HAVE_INTTYPES_H HAVE_MALLOC_H)
install(FILES ${SOURCES}/cmocka/include/cmocka.h TYPE INCLUDE)

add_dependencies(cmocka expat uv_a)
install(TARGETS cjson zstd expat uv_a cmocka)
