#include "bindings/c/files.h"

#include <errno.h>
#include <string.h>

director_status dr_read_file(const char *path, size_t limit, dr_buffer *out, char *message,
                             size_t capacity) {
    errno = EINVAL;
    FILE *file = path ? dr_open_file(path, "rb") : NULL;
    if (!file)
        return dr_file_failure(path ? path : "", message, capacity);
    char chunk[8192];
    size_t got = sizeof chunk;
    while (got == sizeof chunk && out->length <= limit && !out->failed) {
        got = fread(chunk, 1, sizeof chunk, file);
        dr_buffer_append(out, chunk, got);
    }
    director_status status = ferror(file) ? dr_file_failure(path, message, capacity) : DIRECTOR_OK;
    (void)fclose(file);
    if (out->failed) {
        dr_format(message, capacity, "%s: out of memory", path);
        return DIRECTOR_OUT_OF_MEMORY;
    }
    if (out->length > limit) {
        dr_format(message, capacity, "%s: the file is larger than %u MB", path,
                  (unsigned)(limit >> 20));
        return DIRECTOR_OVER_LIMIT;
    }
    return status;
}

bool dr_read_file_at(void *file, uint64_t offset, void *bytes, size_t length) {
    return dr_seek_file(file, offset) && fread(bytes, 1, length, file) == length;
}

director_status dr_replace_file(const char *path, const void *bytes, size_t length, char *message,
                                size_t capacity) {
    char temporary[4200];
    errno = path ? ENAMETOOLONG : EINVAL;
    if (!path || strlen(path) > 4096)
        return dr_file_failure(path ? path : "", message, capacity);
    /* The address tells apart two threads that save to one path. */
    dr_format(temporary, sizeof temporary, "%s.%lx-%x.tmp", path, dr_process_id(),
              (unsigned)((uintptr_t)bytes >> 4));
    FILE *file = dr_open_file(temporary, "wb");
    if (!file)
        return dr_file_failure(path, message, capacity);
    bool written = fwrite(bytes, 1, length, file) == length && dr_flush_to_disk(file);
    if (fclose(file) == 0 && written && dr_rename_over(temporary, path))
        return DIRECTOR_OK;
    director_status status = dr_file_failure(path, message, capacity);
    dr_delete_file(temporary);
    return status;
}
