#include "bindings/service/confinement.h"

#include <stdlib.h>

#ifdef _WIN32
#include "bindings/platform/windows_path.h"

#define SEPARATORS "/\\"

static bool resolve(const char *path, char real[DR_SERVICE_PATH]) {
    dr_wide_path wide;
    HANDLE file = CreateFileW(dr_windows_path(&wide, path), 0,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                              OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    DWORD length = GetFinalPathNameByHandleW(file, wide.units, DR_WIDE_PATH_UNITS, 0);
    CloseHandle(file);
    return length > 0 && length < DR_WIDE_PATH_UNITS &&
           dr_narrow_path(wide.units, real, DR_SERVICE_PATH);
}
#else
#define SEPARATORS "/"

static bool resolve(const char *path, char real[DR_SERVICE_PATH]) {
    return realpath(path, real) != NULL;
}
#endif

static bool confinement_is_separator(char c) {
    return c && strchr(SEPARATORS, c);
}

static bool covers(const dr_paths *paths, const char *real) {
    for (uint32_t i = 0; i < paths->count; i++) {
        const char *allowed = paths->items[i];
        size_t length = strlen(allowed);
        if (strncmp(real, allowed, length) == 0 &&
            (!real[length] || confinement_is_separator(real[length]) ||
             confinement_is_separator(allowed[length - 1])))
            return true;
    }
    return false;
}

director_status dr_service_allow(director_service *service, const char *path) {
    char real[DR_SERVICE_PATH];
    if (!path || !resolve(path, real))
        return dr_service_fail(service, DIRECTOR_FILE_ERROR, "%s: no such file or folder",
                               path ? path : "");
    if (covers(&service->allowed, real))
        return DIRECTOR_OK;
    const char *copy = dr_arena_copy(&service->lasting, real, strlen(real));
    const char **slot = copy ? DR_PUSH(&service->memory, service->allowed) : NULL;
    if (!slot)
        return dr_service_out_of_memory(service);
    *slot = copy;
    return DIRECTOR_OK;
}

/* A ".." after a missing folder is refused: a reader that tidies paths could follow it out. */
static bool resolve_nearest(const char *path, char real[DR_SERVICE_PATH]) {
    char part[DR_SERVICE_PATH];
    size_t length = strlen(path);
    if (length >= sizeof part)
        return false;
    memcpy(part, path, length + 1);
    while (!resolve(length > 0 ? part : ".", real)) {
        if (length == 0)
            return false;
        do
            length--;
        while (length > 0 && !confinement_is_separator(part[length - 1]));
        if (strncmp(part + length, "..", 2) == 0)
            return false;
        part[length] = '\0';
    }
    return true;
}

bool dr_paths_allow(const dr_paths *allowed, const char *path) {
    char real[DR_SERVICE_PATH];
    return allowed->count > 0 && resolve_nearest(path, real) && covers(allowed, real);
}

bool dr_service_allows(director_service *service, const char *path) {
    if (dr_paths_allow(&service->allowed, path))
        return true;
    dr_service_fail(service, DIRECTOR_FILE_ERROR,
                    "%s: outside the folders that the service was started with", path);
    return false;
}
