/* Level files: Tiled, LDtk, Moving AI, text, OBJ, glTF, Detour and Director's own formats. Link
 * director::levels.
 *
 * The format is told from the content, never from the name. Paths are UTF-8. Every call is safe
 * from any thread. On failure `*level` is NULL, and `message`, which may be NULL, is given
 * "file: cause" or "file:line: cause", cut to `capacity` bytes; 1024 holds any list of choices. */
#ifndef DIRECTOR_LEVELS_H
#define DIRECTOR_LEVELS_H

#include <director/director.h>
#include <director/json.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Selectors such as "layer:Walls" (see docs/designers/levels.md). A cell is chosen when any matches
 * it. */
typedef struct director_selectors {
    const char *const *items;
    size_t count;
} director_selectors;

typedef struct director_level_options {
    size_t size;
    director_selectors blocked;   /* cannot be walked on; default none: guessed by convention */
    director_selectors opaque;    /* cannot be seen through; default none: what is blocked */
    director_selectors floor;     /* has ground, and the rest is blocked; default none: all has */
    director_selectors no_spawn;  /* nothing spawns here; default none */
    const char *name;             /* which level of an LDtk project; default NULL, the first */
    double cell_size;             /* world units; default 0: what the file says, or else 1 */
    director_allocator allocator; /* for the level and while reading; must outlive the level */

    /* What was guessed (DIRECTOR_LOG_INFO) and what was left out (DIRECTOR_LOG_WARNING). The
     * entry's `file` is the level's path. Default NULL. */
    void (*log)(void *user, const director_log_entry *entry);
    void *log_user;

    /* Called before each file is opened, the level's own too, whether or not it exists. Note the
     * path to watch it; return false to refuse it, which fails the read. A path that one file gives
     * for another has been joined to the folder of the first, and may hold "..". Default NULL. */
    bool (*opening)(void *user, const char *path);
    void *opening_user;

    /* Stands in for the file system, for pack files. Gives a file's bytes, which must last until
     * the next call or the end of the read, or returns false if there is none. Its paths have
     * forward slashes, with "." and "folder/.." taken out. Default NULL. */
    bool (*read)(void *user, const char *path, const void **bytes, size_t *length);
    void *read_user;

    /* Swimmers use it. Walkers wade through unless it is `blocked` too. Default none. */
    director_selectors water;

    /* ---- For 3D levels (see docs/how-to/mesh-files.md) ---- */

    /* The path of an authored navmesh: OBJ, glTF, GLB or Detour's .bin. The level's own path may
     * then be NULL. Default NULL: the level's node called "navmesh", or else one is baked. */
    const char *navmesh;
    char up;      /* the files' up axis, 'y' or 'z'; default 0, y */
    bool flip;    /* the faces are wound clockwise, as seen from their front; default false */
    double scale; /* metres for each unit of the files; default 0, one */
    /* x, y, z in the director's axes, in place of the file's own markers; default none. */
    bool has_start, has_exit;
    double start[3], exit[3];
    /* A folder that keeps baked tiles between reads, made when needed. Default NULL, none. */
    const char *cache;
    /* Called before each tile that must be baked, and then with `done` at `total`. Default NULL. */
    void (*progress)(void *user, const char *file, size_t done, size_t total);
    void *progress_user;

    /* Whether any thread may call `allocator` and `read`. If either is given without this,
     * director::live reads a saved level on the game's thread. Default false. */
    bool thread_safe;
} director_level_options;

DIRECTOR_API void director_level_options_init(director_level_options *options, size_t size);

/* `options` may be NULL in each call. Give the level up with director_level_release. */
DIRECTOR_API director_status director_level_read(const char *path,
                                                 const director_level_options *options,
                                                 director_level **level, char *message,
                                                 size_t capacity);

/* The same for a file already in memory. `path` is for messages, and is where tilesets, templates
 * and external levels are looked for. They come from `options->read` alone: never from disk. */
DIRECTOR_API director_status director_level_read_memory(const char *path, const void *bytes,
                                                        size_t length,
                                                        const director_level_options *options,
                                                        director_level **level, char *message,
                                                        size_t capacity);

/* Reads the level that the match's rules declare with `director.level { ... }`. `rules_path` is the
 * folder or .lua file they were loaded from. Each option that is set wins over the declared one.
 * A `path` that is not NULL is read in place of the declared file; the declared options then apply
 * only if they name no file, or that same one. With no file either way, gives DIRECTOR_OK and a
 * NULL level: the open plane. This queries the match, and does not set its level. */
DIRECTOR_API director_status director_level_read_declared(director_match *match,
                                                          const char *rules_path, const char *path,
                                                          const director_level_options *options,
                                                          director_level **level, char *message,
                                                          size_t capacity);
/* The same with no match, so that another thread can do it. `declaration` is a copy of `level.data`
 * from the `settings` query, or nil if that has none. */
DIRECTOR_API director_status director_level_read_as_declared(
    const director_value *declaration, const char *rules_path, const char *path,
    const director_level_options *options, director_level **level, char *message, size_t capacity);

/* Writes any level as Director's own JSON, which reads back as the same level. To write a file,
 * pass director_json_to_file and a FILE pointer. */
DIRECTOR_API director_status director_level_write(const director_level *level,
                                                  director_json_sink sink, void *user);

#ifdef __cplusplus
}
#endif

#endif
