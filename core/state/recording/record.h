/* The records of a recording. Each is a list: its type, then its fields. docs/reference/formats.md
 * describes them. */
#ifndef DR_RECORD_H
#define DR_RECORD_H

#include "core/match/input.h"

/* These numbers are in users' files. */
typedef enum dr_record_type {
    DR_RECORD_CONFIG = 1,
    DR_RECORD_NAME = 2,
    DR_RECORD_END = 3,
    DR_RECORD_QUERY = 4, /* only when it led to a snapshot */
    /* Outcomes. They follow the record that led to them, in the same block. */
    DR_RECORD_STEP = 8,
    DR_RECORD_VETOES = 9,
    DR_RECORD_ANSWER = 10,
    DR_RECORD_SNAPSHOT = 11,
    DR_RECORD_COMMANDS = 12, /* of a tick that ran no step */
    DR_RECORD_VERDICT = 13,  /* of the host's callback, unless it accepted */
    /* Inputs. */
    DR_RECORD_TICK = 16,
    DR_RECORD_PLAYER = 17,
    DR_RECORD_ALIVE = 18,
    DR_RECORD_VIEW = 19,
    DR_RECORD_LEAVE = 20,
    DR_RECORD_FACT = 21,
    DR_RECORD_EVENT = 22,
    DR_RECORD_POSITIONS = 23,
    DR_RECORD_KILLED = 24,
    DR_RECORD_REMOVED = 25,
    DR_RECORD_FAILED = 26,
    DR_RECORD_ADOPT = 27,
    DR_RECORD_CELL = 28,
    DR_RECORD_ENABLE = 29,
    DR_RECORD_LEVEL = 30,
    DR_RECORD_LOAD = 31,
    DR_RECORD_EVAL = 32,
    DR_RECORD_SET = 33,
    DR_RECORD_RESTORE = 34,
    DR_RECORD_AGENT_FACT = 35,
    DR_RECORD_CHECKED = 36,
    DR_RECORD_CHANGE = 37,
    DR_RECORD_LEVEL_KEEPING = 38,
    DR_RECORD_MEMORY = 39,
    DR_RECORD_PROFILE = 40,
    DR_RECORD_RESUME = 41,
    DR_RECORD_PITCHED_VIEW = 42,
    DR_RECORD_TRY = 43,
    DR_RECORD_DEFINE = 44,
    DR_RECORD_ASKED = 45 /* a query that may have changed the scripts' state */
} dr_record_type;

typedef enum dr_record_field_kind {
    /* These have a place in a dr_flat_input. */
    DR_RECORD_AS_FLAG,
    DR_RECORD_AS_TIME,
    DR_RECORD_AS_PLAYER, /* nil is nobody */
    DR_RECORD_AS_AGENT,
    DR_RECORD_AS_KEY,  /* of a name record */
    DR_RECORD_AS_REAL, /* an integer when that loses nothing */
    DR_RECORD_AS_INDEX,
    DR_RECORD_AS_BYTE,
    DR_RECORD_AS_VALUE,
    DR_RECORD_AS_TEXT,
    DR_RECORD_AS_BYTES,
    /* Whoever writes or plays the record deals with these. */
    DR_RECORD_AS_HASH,      /* nil if none was taken */
    DR_RECORD_AS_LAST_HASH, /* the same, but it comes last and may be missing */
    DR_RECORD_AS_MOVES,
    DR_RECORD_AS_RULES,
    DR_RECORD_AS_LEVEL,
    DR_RECORD_AS_RESULT /* as in step_result.h. It comes last, and format 1 lacks it */
} dr_record_field_kind;

typedef struct dr_record_field {
    const char *label; /* NULL past the last */
    dr_record_field_kind kind;
    size_t offset;
} dr_record_field;

typedef struct dr_record_layout {
    const char *name;
    dr_input_type input; /* from DR_RECORD_TICK on */
    dr_record_field fields[10];
} dr_record_layout;

typedef struct dr_flat_input {
    dr_input input;
    director_view view;
} dr_flat_input;

typedef struct dr_record {
    dr_record_type type;
    const director_value *fields; /* of the number and the types that its layout says */
    const director_value *result; /* its DR_RECORD_AS_RESULT or _LAST_HASH field, or NULL */
} dr_record;

const dr_record_layout *dr_record_layout_of(dr_record_type type);

static inline bool dr_record_is_outcome(dr_record record) {
    return record.type >= DR_RECORD_STEP && record.type < DR_RECORD_TICK;
}

/* Put the fields, then dr_end. */
void dr_record_begin(dr_buffer *out, dr_record_type type);
/* For any input but positions, a level or a load. */
void dr_record_put_input(dr_buffer *out, const dr_input *input);
/* The same with the layout of another type of record. */
void dr_record_put_as(dr_buffer *out, dr_record_type type, const dr_input *input);

/* False if the value is not a record. */
bool dr_record_read(const director_value *value, dr_record *record);
/* The name is left as the recording's key, and the view is `flat`'s own. */
void dr_record_get_input(dr_record record, dr_flat_input *flat);

/* Tells one call of a host function from another. */
uint32_t dr_question_hash(const char *name, const director_value *arguments);

#endif
