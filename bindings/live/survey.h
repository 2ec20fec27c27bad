/* One look at the files behind a match. It touches no loop and no match, so any thread may take it.
 */
#ifndef DR_SURVEY_H
#define DR_SURVEY_H

#include "core/memory.h"

#include <director/rules.h>

typedef struct dr_watched_folder {
    const char *path; /* with links resolved */
    bool holds_rules; /* so a new name in it matters, and not only the known ones */
} dr_watched_folder;

typedef struct dr_survey {
    dr_memory memory;
    dr_arena arena;
    director_rules *rules; /* NULL if they could not be read */
    uint64_t rules_hash;   /* 0 if they could not be read */
    uint64_t level_stamp;  /* changes when any level file is written or replaced */
    uint64_t level_size;   /* bytes, of all its files */
    bool level_absent;     /* one of them is missing or empty */
    bool level_fresh;      /* one of them changed in the last few seconds */
    DR_ARRAY(dr_watched_folder) folders;
    DR_ARRAY(const char *) names; /* the last part of each path that matters */
} dr_survey;

/* `rules` may be NULL. Gives NULL without memory. */
dr_survey *dr_survey_take(const char *rules, const char *const *level_files, size_t count);
/* Accepts NULL. */
void dr_survey_destroy(dr_survey *survey);

bool dr_survey_knows(const dr_survey *survey, const char *name);
bool dr_survey_same_folders(const dr_survey *a, const dr_survey *b);

typedef enum dr_doubt {
    DR_LOOKS_WHOLE,
    DR_LOOKS_CUT,   /* a file is a shorter piece of what it was */
    DR_LOOKS_ABSENT /* a file that had something in it is missing or empty */
} dr_doubt;

/* How much `now` looks like a save that is still under way. */
dr_doubt dr_survey_doubt(const dr_survey *before, const dr_survey *now);

#endif
