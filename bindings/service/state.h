/* What a service is made of. */
#ifndef DR_SERVICE_STATE_H
#define DR_SERVICE_STATE_H

#include "bindings/levels/json/built.h"
#include "bindings/service/job.h"

#include <string.h>

enum { DR_SERVICE_MESSAGE = 2048, DR_SERVICE_PATH = 4096, DR_DEFAULT_MATCH = 1 };

typedef DR_ARRAY(const char *) dr_paths;

typedef struct dr_served {
    director_served view;
    director_service *service;
    bool confined; /* a client opened it, so it reads only what the service allows */

    dr_arena source_memory;
    director_source source;
    director_level_options level_options;
    uint64_t source_hash;

    dr_arena level_file_memory;
    dr_paths level_files;
    /* A reference to the level that the service last read and gave it, or NULL. Only such a level
     * is shared: the host's own may have an allocator that is for one thread, or goes with its
     * match. */
    director_level *given_level;
    uint64_t level_hash;   /* of the level last read; 0 for the open plane */
    uint64_t read_at_save; /* the service's `saves` when that reading began */
    director_status level_status;
    uint64_t declared; /* a hash of what the rules declared when it was read; 0 for nothing */

    /* Faults in files that never reached the match, which so cannot show them itself. */
    dr_buffer rules_error, level_error;

    double time;  /* at the last tick */
    bool stopped; /* a step ran and left it paused: perhaps at a breakpoint */
} dr_served;

typedef struct dr_subscription {
    int64_t match;
    unsigned topics; /* a bit for each dr_topic */
} dr_subscription;

typedef struct dr_late_reply dr_late_reply;

/* How far the answer to a client's line has got. */
typedef struct dr_answering {
    director_json *json;           /* NULL between lines */
    uint32_t left;                 /* requests */
    const char *at;                /* in the line, after the last request of a batch */
    dr_buffer so_far;              /* the reply, between the requests of a batch */
    bool may_put_off, has_put_off; /* of the latest request */
    dr_late_reply *late;           /* the results that have been put off; may be NULL */

    /* Of a request that takes several calls of its method. */
    bool is_waiting;
    director_service_job *job; /* NULL while the host has it */
    dr_served *opening;        /* a match that is not listed yet; may be NULL */
} dr_answering;

struct director_client {
    director_service *service;
    director_sender send;
    void *user;
    dr_buffer token; /* the one it must give */
    bool trusted;
    dr_buffer line;
    dr_answering answering;
    bool skipping; /* the rest of a line that was refused */
    DR_ARRAY(dr_subscription) subscriptions;
};

typedef struct dr_method {
    const char *name;
    const char *params;
    director_method run;
    enum { DR_ANY_MATCH, DR_OPENED_MATCH, DR_NO_MATCH } needs;
    void *user;
} dr_method;

typedef struct dr_signature {
    const char *text, *spare; /* known by their addresses */
    const struct dr_option *options;
} dr_signature;

struct director_service {
    dr_memory memory;
    director_service_config config;
    dr_arena lasting;
    dr_paths allowed; /* real paths */
    DR_ARRAY(dr_method) methods;
    DR_ARRAY(dr_signature) signatures;
    DR_ARRAY(dr_served *) matches;
    DR_ARRAY(director_client *) clients;
    int64_t last_id;
    uint64_t saves;   /* reloads for which the files may have changed */
    bool any_stopped; /* of the matches */

    /* A notification can arise in the middle of a request, so each has scratch of its own. */
    dr_buffer reply, notification; /* JSON */
    dr_buffer built_reply, built_notification;
    dr_arena reply_memory;

    char message[DR_SERVICE_MESSAGE];
};

/* Sets the service's message, and returns `status`. */
director_status dr_service_fail(director_service *service, director_status status,
                                const char *format, ...) DR_PRINTF(3, 4);
director_status dr_service_out_of_memory(director_service *service);
/* Takes the match's message as the service's, unless `status` is DIRECTOR_OK. */
director_status dr_served_check(dr_served *served, director_status status);
/* Tells the log hook. */
void dr_served_note(dr_served *served, director_severity severity, const char *format, ...)
    DR_PRINTF(3, 4);

/* NULL, with a message, if there is none. */
dr_served *dr_service_find(director_service *service, int64_t id);
/* Makes a match that has not read its source, and is not listed. On failure `*made` is NULL. */
director_status dr_service_make_match(director_service *service, const director_source *source,
                                      const director_config *config, dr_served **made);
/* Lists a match, or frees it. `status` is that of reading its source. */
director_status dr_served_admit(dr_served *served, director_status status);
/* For one that is not listed. Accepts NULL. */
void dr_served_free(dr_served *served);

#endif
