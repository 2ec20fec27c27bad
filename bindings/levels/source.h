/* Getting at a level's files: from disk or from the host, as UTF-8, and parsed. */
#ifndef DR_LEVELS_SOURCE_H
#define DR_LEVELS_SOURCE_H

#include "bindings/levels/reading.h"

/* UTF-8 without a byte order mark, or XML in the encoding it declares. It need not end in NUL. */
typedef struct dr_source {
    const char *path, *text;
    size_t length;
    bool was_utf16;
    bool is_streamed;  /* a recording on disk, of any length: the text is only its first bytes */
    dr_buffer storage; /* holds the text unless the host does */
} dr_source;

/* Release a source whether or not it opened. `role` is "tileset" or the like, and NULL for the
 * level's own file. */
bool dr_source_open(dr_level_reader *reading, dr_source *source, const char *path,
                    const char *role);
/* For a file that is never text, so that its first bytes are not taken for a byte order mark. */
bool dr_source_open_bytes(dr_level_reader *reading, dr_source *source, const char *path,
                          const char *role);
bool dr_source_wrap(dr_level_reader *reading, dr_source *source, const char *path,
                    const void *bytes, size_t length);
void dr_source_release(dr_source *source);

/* Whether it looks like JSON or XML, rather than rows of cells. */
bool dr_source_is_document(const dr_source *source);
/* NULL on failure. */
dr_document *dr_source_parse(dr_level_reader *reading, const dr_source *source);
/* Opens and parses a file that the current one refers to. NULL on failure. */
dr_document *dr_source_follow(dr_level_reader *reading, const char *reference, const char *role);

#endif
