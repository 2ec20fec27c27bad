/* The one walk over state. Each part names its fields once, in a visit function that runs in both
 * directions: writing serves saves and hashes, reading serves restores and reloads.
 *
 * Reading goes by field name. A missing field keeps the value it had, so fields can be added; one
 * of the wrong type or out of range fails the visit, since the bytes may be anyone's. Field names
 * are in users' files: never rename one. */
#ifndef DR_VISITOR_H
#define DR_VISITOR_H

#include "core/base/codec.h"
#include "core/base/names.h"

enum { DR_MAX_VISIT_DEPTH = 12 };

typedef struct dr_visitor {
    bool reading;
    bool hashing;     /* the bytes will only be hashed, so a digest may stand for something large */
    bool omits_space; /* a reload hands the running match's to the new one */
    bool failed;
    char message[160]; /* the first failure */
    dr_names *names;
    dr_buffer *out;
    const director_value *open[DR_MAX_VISIT_DEPTH];
    int depth;
} dr_visitor;

/* Writes fields into whichever table is open in `out`. `names` may be NULL if none are visited. */
dr_visitor dr_visitor_writing(dr_buffer *out, dr_names *names);
dr_visitor dr_visitor_reading(const director_value *table, dr_names *names);
void dr_visit_fail(dr_visitor *visitor, const char *field, const char *fault);

/* Opens a table. Always pair it with dr_visit_leave; a missing one reads as empty. */
void dr_visit_enter(dr_visitor *visitor, const char *field);
/* Opens a list of tables and gives its length: `count` when writing, at most `limit` when reading.
 * Open each with dr_visit_item and leave it; then leave the list. */
uint32_t dr_visit_list(dr_visitor *visitor, const char *field, uint32_t count, uint32_t limit);
void dr_visit_item(dr_visitor *visitor, uint32_t index);
void dr_visit_leave(dr_visitor *visitor);

/* The item of a DR_ARRAY to visit: when reading a new one, or NULL if that cannot be allocated. */
#define DR_VISITED(visitor, memory, array, index) \
    ((visitor)->reading ? DR_PUSH(memory, array) : (void *)&(array).items[index])

/* A value that has grown past its range is written as the nearest within it, so that whatever is
 * written can be read. */
void dr_visit_flag(dr_visitor *visitor, const char *field, bool *flag);
void dr_visit_bits(dr_visitor *visitor, const char *field, uint64_t *bits);
void dr_visit_integer(dr_visitor *visitor, const char *field, int64_t *integer, int64_t least,
                      int64_t most);
void dr_visit_count(dr_visitor *visitor, const char *field, uint32_t *count, uint32_t most);
void dr_visit_index(dr_visitor *visitor, const char *field, int32_t *index, int32_t least,
                    int32_t most);
/* NaN is always out of range. */
void dr_visit_number(dr_visitor *visitor, const char *field, double *number, double least,
                     double most);
/* Stored as its text; key 0 is left out. */
void dr_visit_name(dr_visitor *visitor, const char *field, director_key *key);
/* Nil is left out. What is read points into the decoded tree, so copy what must last. */
void dr_visit_value(dr_visitor *visitor, const char *field, director_value *value);

#endif
