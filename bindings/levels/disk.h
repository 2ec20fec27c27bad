/* The level readers' only use of the file system. Paths are UTF-8 on every platform. */
#ifndef DR_LEVELS_DISK_H
#define DR_LEVELS_DISK_H

#include "core/base/buffer.h"

/* Reads a regular file into an empty buffer. A pipe or device could block for good, and is refused.
 * With DIRECTOR_FILE_ERROR, `*cause` says why. */
director_status dr_disk_read(const char *path, size_t most_bytes, dr_buffer *contents,
                             const char **cause);
/* Reads the first bytes of a regular file, and gives their number: 0 for anything else. */
size_t dr_disk_peek(const char *path, void *bytes, size_t capacity);
/* Adds to the end of a file, which need not exist. Gives NULL, or the cause of failure. */
const char *dr_disk_append(const char *path, const char *text);
/* False for a file that may be there but cannot be examined. */
bool dr_disk_is_missing(const char *path);
/* With the folders above it, as far as it can. */
void dr_disk_make_folder(const char *path);
bool dr_disk_is_folder(const char *path);
/* Whether both paths lead to one file that exists. */
bool dr_disk_same_file(const char *first, const char *second);

#endif
