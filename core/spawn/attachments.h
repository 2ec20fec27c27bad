/* Data and facts that belong to an agent or a request. Those are copied by value and rolled back,
 * so they hold only a handle, and a sweep frees what nothing refers to any more. */
#ifndef DR_ATTACHMENTS_H
#define DR_ATTACHMENTS_H

#include "core/match/parts/facts.h"

enum { DR_MAX_AGENT_FACTS = 64, DR_MAX_SPAWN_DATA = 4096 };

/* 0 is none. Its value is never saved, and decides nothing. */
typedef uint32_t dr_attachment_id;

typedef struct dr_attachment {
    dr_buffer data; /* an encoded table, or empty */
    /* An agent's latest order, as a list of its name and its data; or empty. It decides nothing, so
     * it is saved but not hashed. */
    dr_buffer order;
    dr_facts facts;
    bool marked;
    dr_attachment_id next_free;
} dr_attachment;

typedef struct dr_attachments {
    DR_ARRAY(dr_attachment) list;
    dr_attachment_id first_free;
    dr_arena scratch;
} dr_attachments;

void dr_attachments_close(dr_attachments *attachments, dr_memory *memory);

/* NULL for 0. The pointer lasts until the next attachment is made. */
static inline dr_attachment *dr_attachment_at(const dr_attachments *attachments,
                                              dr_attachment_id id) {
    return id ? &attachments->list.items[id - 1] : NULL;
}

/* Makes an empty one if `*id` is 0. NULL when out of memory. */
dr_attachment *dr_attach(dr_attachments *attachments, dr_memory *memory, dr_attachment_id *id);
/* Stores an encoded table. False when out of memory. */
bool dr_attach_data(dr_attachments *attachments, dr_memory *memory, dr_attachment_id *id,
                    const char *bytes, size_t length);
/* Replaces the order with a command's payload. One larger than DR_MAX_SPAWN_DATA leaves none. */
void dr_attach_order(dr_attachments *attachments, dr_memory *memory, dr_attachment_id *id,
                     const char *bytes, size_t length);
/* Stores the entries of several tables as one, in which later tables win. A table may be NULL or
 * nil. With no entries nothing is attached. False when out of memory. */
bool dr_attach_merged(dr_attachments *attachments, dr_memory *memory, dr_attachment_id *id,
                      const director_value *const *tables, size_t count);
/* The decoded data, valid until the next such call; NULL if there is none. */
const director_value *dr_attached_data(dr_attachments *attachments, dr_memory *memory,
                                       dr_attachment_id id);

void dr_attachments_mark(dr_attachments *attachments, dr_attachment_id id);
/* Frees each one that has not been marked since the last sweep. */
void dr_attachments_sweep(dr_attachments *attachments, dr_memory *memory);
/* Writes nothing for 0. */
void dr_attachment_visit(dr_attachments *attachments, dr_memory *memory, dr_attachment_id *id,
                         dr_visitor *visitor);

#endif
