/* Strict JSON, to and from director_value. Link director::levels.
 *
 * Every call is safe from any thread, and none depends on the locale. */
#ifndef DIRECTOR_JSON_H
#define DIRECTOR_JSON_H

#include <director/types.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Lists and tables nest at most this deep, when read and when written. */
#define DIRECTOR_JSON_DEPTH 128

/* A parsed document, which owns its values. */
typedef struct director_json director_json;

/* Reads one RFC 8259 value in UTF-8, after a byte order mark if there is one. `text` need not end
 * in NUL. A number with no fraction or exponent that fits 64 bits is a DIRECTOR_INTEGER, null is
 * nil, and an object is a table in the order written. `allocator` and `message` may be NULL.
 * Bad text gives DIRECTOR_BAD_DATA, or DIRECTOR_OVER_LIMIT if it nests too deep, and the message
 * "LINE:COLUMN: cause". */
DIRECTOR_API director_status director_json_parse(const char *text, size_t length,
                                                 const director_allocator *allocator,
                                                 director_json **json, char *message,
                                                 size_t capacity);
/* Lasts as long as the document. NULL gives NULL. */
DIRECTOR_API const director_value *director_json_root(const director_json *json);
/* Whether any string or key holds "\u0000". Its `count` is right, but as a C string it is short. */
DIRECTOR_API bool director_json_holds_nul(const director_json *json);
/* Accepts NULL. */
DIRECTOR_API void director_json_destroy(director_json *json);

/* Takes the next piece of the text, which does not end in NUL. */
typedef void (*director_json_sink)(void *user, const char *bytes, size_t length);

/* Writes a value on one line, with no line end and without allocating. Numbers read back bit for
 * bit and keep their type (1 and 1.0). NULL, nil, NaN and the infinities are null, a key that is
 * not a string is quoted, and a byte that is not UTF-8 becomes U+FFFD. What nests too deep is
 * written as null, and gives DIRECTOR_OVER_LIMIT: the text is valid JSON even then. */
DIRECTOR_API director_status director_json_write(const director_value *value,
                                                 director_json_sink sink, void *user);
/* A sink for a stdio stream: pass the FILE pointer as `user`. */
DIRECTOR_API void director_json_to_file(void *user, const char *bytes, size_t length);

#ifdef __cplusplus
}
#endif

#endif
