/* The library's only use of the file system. Paths are UTF-8 everywhere. A failure writes
 * "path: cause" to `message`. */
#ifndef DR_FILES_H
#define DR_FILES_H

#include "bindings/platform/platform.h"

/* The largest save that is read, or recording that comes through a pipe. */
#define DR_MAX_FILE ((size_t)1 << 30)

/* Appends the file to `out`, unless it is larger than `limit`. */
director_status dr_read_file(const char *path, size_t limit, dr_buffer *out, char *message,
                             size_t capacity);
/* The `read` of a dr_stream whose `user` is a FILE. */
bool dr_read_file_at(void *file, uint64_t offset, void *bytes, size_t length);
/* Readers see the old contents or the new, even after a crash. */
director_status dr_replace_file(const char *path, const void *bytes, size_t length, char *message,
                                size_t capacity);

#endif
