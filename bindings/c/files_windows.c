#include "bindings/c/files.h"

#ifdef _WIN32

#define WIN32_LEAN_AND_MEAN
#include <errno.h>
#include <io.h>
#include <wchar.h>
#include <windows.h>

enum { LONGEST = 2048 };

typedef struct wide_text {
    wchar_t text[LONGEST];
} wide_text;

/* What does not fit becomes empty, which no call accepts. */
static const wchar_t *widen(wide_text *wide, const char *text) {
    if (!MultiByteToWideChar(CP_UTF8, 0, text, -1, wide->text, LONGEST - 4))
        wide->text[0] = L'\0';
    return wide->text;
}

bool dr_is_separator(char c) {
    return c == '/' || c == '\\';
}

FILE *dr_open_file(const char *path, const char *mode) {
    wide_text wide_path, wide_mode;
    return _wfopen(widen(&wide_path, path), widen(&wide_mode, mode));
}

dr_file_type dr_type_of_file(const char *path, dr_file_identity *identity) {
    wide_text wide;
    BY_HANDLE_FILE_INFORMATION about;
    HANDLE file =
        CreateFileW(widen(&wide, path), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                    NULL, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (file == INVALID_HANDLE_VALUE)
        return DR_MISSING_FILE;
    bool known = GetFileInformationByHandle(file, &about);
    CloseHandle(file);
    if (!known)
        return DR_SPECIAL_FILE;
    *identity = (dr_file_identity){about.dwVolumeSerialNumber,
                                   (uint64_t)about.nFileIndexHigh << 32 | about.nFileIndexLow};
    return about.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? DR_FOLDER : DR_PLAIN_FILE;
}

director_status dr_list_folder(const char *path,
                               director_status (*visit)(void *user, const char *name), void *user,
                               char *message, size_t capacity) {
    wide_text pattern;
    WIN32_FIND_DATAW entry;
    widen(&pattern, path);
    HANDLE search = FindFirstFileW(wcscat(pattern.text, L"\\*"), &entry);
    if (search == INVALID_HANDLE_VALUE) {
        errno = EACCES;
        return dr_file_failure(path, message, capacity);
    }
    director_status status = DIRECTOR_OK;
    do {
        char name[4 * MAX_PATH];
        if (WideCharToMultiByte(CP_UTF8, 0, entry.cFileName, -1, name, sizeof name, NULL, NULL))
            status = visit(user, name);
    } while (status == DIRECTOR_OK && FindNextFileW(search, &entry));
    FindClose(search);
    return status;
}

bool dr_flush_to_disk(FILE *file) {
    return fflush(file) == 0 && _commit(_fileno(file)) == 0;
}

bool dr_rename_over(const char *from, const char *to) {
    wide_text wide_from, wide_to;
    errno = EACCES;
    return MoveFileExW(widen(&wide_from, from), widen(&wide_to, to),
                       MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH);
}

void dr_delete_file(const char *path) {
    wide_text wide;
    DeleteFileW(widen(&wide, path));
}

unsigned long dr_process_id(void) {
    return GetCurrentProcessId();
}

#endif
