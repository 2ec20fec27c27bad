#include "bindings/levels/disk.h"

#include "bindings/platform/platform.h"
#include "bindings/platform/windows_path.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

static void make_one_folder(const char *path) {
#ifdef _WIN32
    dr_wide_path wide;
    (void)CreateDirectoryW(dr_windows_path(&wide, path), NULL);
#else
    (void)mkdir(path, 0700);
#endif
}

static dr_file_type disk_type_of(const char *path) {
    dr_file_identity identity;
    return dr_type_of_file(path, &identity);
}

bool dr_disk_same_file(const char *first, const char *second) {
    dr_file_identity a = {0}, b = {0};
    return dr_type_of_file(first, &a) != DR_MISSING_FILE &&
           dr_type_of_file(second, &b) != DR_MISSING_FILE && a.volume == b.volume &&
           a.index == b.index && (a.index != 0 || strcmp(first, second) == 0);
}

bool dr_disk_is_missing(const char *path) {
    return disk_type_of(path) == DR_MISSING_FILE && errno == ENOENT;
}

void dr_disk_make_folder(const char *path) {
    char above[4096];
    for (int i = 1; *path && path[i]; i++) {
        if (path[i] != '/')
            continue;
        dr_format(above, sizeof above, "%.*s", i, path);
        make_one_folder(above);
    }
    make_one_folder(path);
}

bool dr_disk_is_folder(const char *path) {
    return disk_type_of(path) == DR_FOLDER;
}

/* strerror follows the locale, and need not be safe between threads. */
static const char *disk_describe(int error) {
    if (error == ENOENT || error == ENOTDIR)
        return "no such file";
    return error == EACCES ? "permission denied" : "it cannot be opened";
}

static director_status read_contents(FILE *file, size_t most_bytes, dr_buffer *contents) {
    char block[16384];
    size_t length;
    uint64_t size = 0;
    if (dr_measure_file(file, &size) && size > most_bytes)
        return DIRECTOR_OVER_LIMIT;
    (void)dr_seek_file(file, 0);
    while (contents->length <= most_bytes && !contents->failed &&
           (length = fread(block, 1, sizeof block, file)) > 0)
        dr_buffer_append(contents, block, length);
    if (contents->failed)
        return DIRECTOR_OUT_OF_MEMORY;
    if (contents->length > most_bytes)
        return DIRECTOR_OVER_LIMIT;
    return ferror(file) ? DIRECTOR_FILE_ERROR : DIRECTOR_OK;
}

director_status dr_disk_read(const char *path, size_t most_bytes, dr_buffer *contents,
                             const char **cause) {
    dr_file_type type = disk_type_of(path);
    if (type == DR_FOLDER || type == DR_SPECIAL_FILE) {
        *cause = type == DR_FOLDER ? "it is a folder" : "it is not a regular file";
        return DIRECTOR_FILE_ERROR;
    }
    FILE *file = type == DR_PLAIN_FILE ? dr_open_file(path, "rb") : NULL;
    if (!file) {
        *cause = disk_describe(errno);
        return DIRECTOR_FILE_ERROR;
    }
    *cause = "reading it failed";
    director_status outcome = read_contents(file, most_bytes, contents);
    (void)fclose(file);
    return outcome;
}

size_t dr_disk_peek(const char *path, void *bytes, size_t capacity) {
    FILE *file = disk_type_of(path) == DR_PLAIN_FILE ? dr_open_file(path, "rb") : NULL;
    size_t length = file ? fread(bytes, 1, capacity, file) : 0;
    if (file)
        (void)fclose(file);
    return length;
}

const char *dr_disk_append(const char *path, const char *text) {
    FILE *file = dr_open_file(path, "ab");
    if (!file)
        return disk_describe(errno);
    bool written = fputs(text, file) >= 0;
    return fclose(file) == 0 && written ? NULL : "the write failed; the disk may be full";
}
