/* The JSON-RPC 2.0 handler that every tool speaks to (docs/programmers/service.md). Link
 * director::service.
 *
 * It has no sockets and no threads: give it the bytes a client sent, and it calls back with the
 * bytes to return. A service, its clients and its matches are used by one thread at a time. */
#ifndef DIRECTOR_SERVICE_H
#define DIRECTOR_SERVICE_H

#include <director/background.h>
#include <director/director.h>
#include <director/levels.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- A service ---- */

typedef struct director_service director_service;

/* A match behind a service. The pointer lasts until the match is closed. */
typedef struct director_served {
    int64_t id; /* the `match` of a request: from 1 up, never reused; 1 is the default */
    director_match *match;
    bool attached;                  /* the host ticks it, so clients may not */
    const char *rules;              /* where its rules are read from; NULL if nowhere */
    uint64_t rules_hash;            /* of the files last loaded or refused; 0 if unreadable */
    const char *const *level_files; /* what its level was read from; valid until a reload */
    size_t level_file_count;
    uint64_t reloads; /* tried so far, good or bad */
} director_served;

typedef struct director_reload {
    const director_served *served;
    bool ok;             /* if not, whatever is broken stays as it was */
    bool level_changed;  /* the match has a new level; see director_get_level */
    const char *message; /* "file:line: cause" when not ok, else "" */
} director_reload;

typedef struct director_service_config {
    size_t size;
    /* `open` reads only these files, and what lies below these folders. Default none. */
    const char *const *folders;
    size_t folder_count;
    uint32_t max_matches; /* 1 up; default 1,024 */
    size_t max_line;      /* bytes in one request, 1,024 up; default 16 MB */
    director_allocator allocator;

    /* The service's own notes, and the log of each match that it opened. Default NULL. */
    void (*log)(void *user, const director_log_entry *entry);
    void *log_user;

    /* Called after each reload, good or bad. It must not close the match. Default NULL. */
    void (*reloaded)(void *user, const director_reload *reload);
    void *reloaded_user;
} director_service_config;

DIRECTOR_API void director_service_config_init(director_service_config *config, size_t size);

/* `config` may be NULL. On failure `*service` is NULL and the log hook is told why. */
DIRECTOR_API director_status director_service_create(const director_service_config *config,
                                                     director_service **service);
/* Disconnects every client and closes every match. Accepts NULL. */
DIRECTOR_API void director_service_destroy(director_service *service);
/* What the last failed call had to say. Valid until the next call. */
DIRECTOR_API const char *director_service_message(const director_service *service);

/* ---- Its matches ---- */

/* The files behind a match. Everything is copied. */
typedef struct director_source {
    size_t size;
    const char *rules; /* a folder or a .lua file; default NULL, nothing to reload */
    const char *level; /* a level file; default NULL */
    /* With no `level`, follow the one that the rules declare. Default false: the match's level is
     * the host's business. */
    bool declared_level;
    const director_level_options *level_options; /* `opening` is not called; default NULL */
} director_source;

DIRECTOR_API void director_source_init(director_source *source, size_t size);

/* Makes a match for clients to tick. With a NULL `source` it has no rules until some are loaded.
 * `config` and `served` may be NULL. The service's log hook stands in for the config's. */
DIRECTOR_API director_status director_service_open(director_service *service,
                                                   const director_source *source,
                                                   const director_config *config,
                                                   const director_served **served);
/* Serves a match that the host owns and ticks, taking its files to be loaded already. The service
 * becomes the match's observer, and must close it before it is destroyed. `source` and `served`
 * may be NULL. */
DIRECTOR_API director_status director_service_attach(director_service *service,
                                                     director_match *match,
                                                     const director_source *source,
                                                     const director_served **served);
/* Destroys a match that was opened, or lets go of one that was attached. */
DIRECTOR_API director_status director_service_close(director_service *service, int64_t match);
/* Matches in order of id; NULL past the end. */
DIRECTOR_API const director_served *director_service_match(const director_service *service,
                                                           size_t index);

enum {
    DIRECTOR_RELOAD_RULES = 1,
    DIRECTOR_RELOAD_LEVEL = 2,
    /* No file has changed since the last reload without this flag, so a level that another match
     * has read since then is not read again. */
    DIRECTOR_RELOAD_SAME_FILES = 4
};

/* Reloads the `parts` given as DIRECTOR_RELOAD_ flags, and tells subscribers. `rules` are the files
 * if the caller has read them, or else NULL. Rules that declare another level bring it with them.
 * A level that reads as it did before is left in place, and so are its agents. */
DIRECTOR_API director_status director_service_reload(director_service *service, int64_t match,
                                                     unsigned parts, const director_rules *rules);
/* Adds a line of the host's own to what a match's subscribers see of its log. */
DIRECTOR_API director_status director_service_log(director_service *service, int64_t match,
                                                  director_severity severity, const char *message);
/* Tells subscribers of breakpoints reached in the host's ticks. Call it once a frame. */
DIRECTOR_API void director_service_poll(director_service *service);

/* ---- Its clients ---- */

typedef struct director_client director_client;

/* Takes one whole line for a client, line feed included. It may be called from inside a match's
 * tick, and must not call the service or the match. */
typedef void (*director_sender)(void *user, const char *line, size_t length);

/* With a `token`, the client must give it to `auth` before anything else. NULL trusts it. */
DIRECTOR_API director_status director_client_connect(director_service *service, const char *token,
                                                     director_sender send, void *user,
                                                     director_client **client);
/* Takes bytes as they arrive, and answers each line that they complete. Not to be called from any
 * callback of the service or of a match. */
DIRECTOR_API void director_client_receive(director_client *client, const char *bytes,
                                          size_t length);
/* Whether it needs no token, or has given it. */
DIRECTOR_API bool director_client_trusted(const director_client *client);
/* Accepts NULL. */
DIRECTOR_API void director_client_disconnect(director_client *client);

/* ---- For a host that shares out its time, and has other threads ---- */

/* The slow part of a reload or an answer, which needs nothing of the service: loading rules,
 * reading a level, writing JSON. It allocates with malloc, or an allocator marked thread-safe. */
typedef struct director_service_job director_service_job;

/* Any thread, even after the service has been destroyed. */
DIRECTOR_API void director_service_job_run(director_service_job *job);
/* Any thread for a reload's job, and the service's for a client's. Accepts NULL. */
DIRECTOR_API void director_service_job_destroy(director_service_job *job);

/* In place of director_service_reload. `rules` must stay as they are while the job lasts. */
DIRECTOR_API director_status director_service_reload_begin(director_service *service, int64_t match,
                                                           unsigned parts,
                                                           const director_rules *rules,
                                                           director_service_job **job);
/* Installs what that job has prepared. True if the job must be run, and this called, again. The
 * outcome goes to the `reloaded` hook. Destroying the job then frees the old Lua state. */
DIRECTOR_API bool director_service_reload_continue(director_service *service,
                                                   director_service_job *job);

typedef enum director_line_progress {
    DIRECTOR_LINE_ANSWERED = 0,
    DIRECTOR_LINE_GOES_ON = 1,
    /* The same, after a request that only read the match: a good place to let a frame pass. */
    DIRECTOR_LINE_MAY_WAIT = 2
} director_line_progress;

/* In place of director_client_receive. Takes bytes as far as the end of a line, and gives their
 * number. That is 0 until the last line has been answered. */
DIRECTOR_API size_t director_client_take(director_client *client, const char *bytes, size_t length);
/* Carries out one request of the line that was taken. `*job` starts as NULL. If it is set, run that
 * job and pass it to the next call, which takes it over; or disconnect the client and destroy the
 * job. With `job` NULL nothing is put off; do not change between the two within a line. */
DIRECTOR_API director_line_progress director_client_work(director_client *client,
                                                         director_service_job **job);

/* ---- Methods of the host's own ---- */

/* One request. It, and all that it gives, last until the method returns. */
typedef struct director_call director_call;

/* Returning DIRECTOR_OK without a reply answers {}. Any other status is a JSON-RPC error. */
typedef director_status (*director_method)(void *user, director_call *call);

/* Adds a method, or replaces one, built in or not. Requests are checked against `params` first:
 * words such as "seconds:number player?:integer", where "?" marks what may be left out, and a type
 * is boolean, integer, number, string, list, table or any. `match` is always allowed. */
DIRECTOR_API director_status director_service_add_method(director_service *service,
                                                         const char *name, const char *params,
                                                         director_method method, void *user);

/* A parameter by name; NULL if it was left out. */
DIRECTOR_API const director_value *director_call_param(const director_call *call, const char *name);
/* The match that the request names, or the default one. Never NULL. */
DIRECTOR_API const director_served *director_call_match(const director_call *call);
/* Sets the result, which is written out at once. Returns DIRECTOR_OK. */
DIRECTOR_API director_status director_call_reply(director_call *call, const director_value *result);
/* Sets the error's message, and returns `status`. */
DIRECTOR_API director_status director_call_fail(director_call *call, director_status status,
                                                const char *message);

#ifdef __cplusplus
}
#endif

#endif
