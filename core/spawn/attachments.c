#include "core/spawn/attachments.h"

void dr_attachments_close(dr_attachments *attachments, dr_memory *memory) {
    for (uint32_t i = 0; i < attachments->list.count; i++) {
        dr_buffer_release(&attachments->list.items[i].data);
        dr_buffer_release(&attachments->list.items[i].order);
        dr_facts_close(&attachments->list.items[i].facts, memory);
    }
    DR_RELEASE(memory, attachments->list);
    dr_arena_release(&attachments->scratch);
}

dr_attachment *dr_attach(dr_attachments *attachments, dr_memory *memory, dr_attachment_id *id) {
    if (!*id && attachments->first_free) {
        *id = attachments->first_free;
        attachments->first_free = dr_attachment_at(attachments, *id)->next_free;
    } else if (!*id && DR_PUSH(memory, attachments->list)) {
        *id = attachments->list.count;
        dr_attachment_at(attachments, *id)->data.memory = memory;
        dr_attachment_at(attachments, *id)->order.memory = memory;
    }
    return dr_attachment_at(attachments, *id);
}

bool dr_attach_data(dr_attachments *attachments, dr_memory *memory, dr_attachment_id *id,
                    const char *bytes, size_t length) {
    dr_attachment *attachment = dr_attach(attachments, memory, id);
    if (!attachment)
        return false;
    dr_buffer_truncate(&attachment->data, 0);
    dr_buffer_append(&attachment->data, bytes, length);
    return !attachment->data.failed;
}

void dr_attach_order(dr_attachments *attachments, dr_memory *memory, dr_attachment_id *id,
                     const char *bytes, size_t length) {
    dr_attachment *attachment = dr_attach(attachments, memory, id);
    if (!attachment)
        return;
    dr_buffer_truncate(&attachment->order, 0);
    if (length <= DR_MAX_SPAWN_DATA)
        dr_buffer_append(&attachment->order, bytes, length);
}

static bool any_table_has(const director_value *const *tables, size_t count, const char *key) {
    for (size_t i = 0; i < count; i++)
        if (director_field(tables[i], key))
            return true;
    return false;
}

bool dr_attach_merged(dr_attachments *attachments, dr_memory *memory, dr_attachment_id *id,
                      const director_value *const *tables, size_t count) {
    while (count > 0 && !(tables[count - 1] && tables[count - 1]->count))
        count--;
    if (count == 0)
        return true;
    dr_attachment *attachment = dr_attach(attachments, memory, id);
    if (!attachment)
        return false;
    dr_begin_table(&attachment->data, NULL);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; tables[i] && j < tables[i]->count; j++) {
            const director_value *pair = &tables[i]->as.items[2 * j];
            const char *key = director_as_string(pair, NULL);
            if (key && !any_table_has(tables + i + 1, count - i - 1, key))
                dr_put_value(&attachment->data, key, pair + 1);
        }
    }
    dr_end(&attachment->data);
    return !attachment->data.failed;
}

const director_value *dr_attached_data(dr_attachments *attachments, dr_memory *memory,
                                       dr_attachment_id id) {
    const dr_attachment *attachment = dr_attachment_at(attachments, id);
    if (!attachment || attachment->data.length == 0)
        return NULL;
    attachments->scratch.memory = memory;
    dr_arena_reset(&attachments->scratch);
    return dr_decode(&attachments->scratch, attachment->data.bytes, attachment->data.length);
}

void dr_attachments_mark(dr_attachments *attachments, dr_attachment_id id) {
    if (id)
        dr_attachment_at(attachments, id)->marked = true;
}

void dr_attachments_sweep(dr_attachments *attachments, dr_memory *memory) {
    attachments->first_free = 0;
    for (dr_attachment_id id = attachments->list.count; id > 0; id--) {
        dr_attachment *attachment = dr_attachment_at(attachments, id);
        if (!attachment->marked) {
            dr_buffer_truncate(&attachment->data, 0);
            dr_buffer_truncate(&attachment->order, 0);
            dr_facts_close(&attachment->facts, memory);
            attachment->facts = (dr_facts){0};
            attachment->next_free = attachments->first_free;
            attachments->first_free = id;
        }
        attachment->marked = false;
    }
}

static void read_standing_order(dr_attachments *attachments, dr_memory *memory,
                                dr_attachment_id *id, dr_visitor *visitor) {
    director_value bytes = {0};
    dr_visit_value(visitor, "order", &bytes);
    if (bytes.type == DIRECTOR_NIL)
        return;
    attachments->scratch.memory = memory;
    dr_arena_reset(&attachments->scratch);
    const director_value *order =
        bytes.type == DIRECTOR_STRING
            ? dr_decode(&attachments->scratch, bytes.as.string, bytes.count)
            : NULL;
    if (director_as_string(director_item(order, 0), NULL) && director_item(order, 1))
        dr_attach_order(attachments, memory, id, bytes.as.string, bytes.count);
    else
        dr_visit_fail(visitor, "order", "is not a name with its data");
}

static void read_attachment(dr_attachments *attachments, dr_memory *memory, dr_attachment_id *id,
                            dr_visitor *visitor) {
    director_value bytes = {0}, facts = {0};
    dr_visit_value(visitor, "data", &bytes);
    dr_visit_value(visitor, "facts", &facts);
    if (bytes.type != DIRECTOR_NIL) {
        const director_value *data = NULL;
        if (bytes.type == DIRECTOR_STRING &&
            dr_attach_data(attachments, memory, id, bytes.as.string, bytes.count))
            data = dr_attached_data(attachments, memory, *id);
        if (!data || data->type != DIRECTOR_TABLE || dr_value_fault(data))
            dr_visit_fail(visitor, "data", "is not a table");
    }
    if (facts.type != DIRECTOR_NIL && dr_attach(attachments, memory, id))
        dr_facts_visit(&dr_attachment_at(attachments, *id)->facts, memory, visitor);
}

void dr_attachment_visit(dr_attachments *attachments, dr_memory *memory, dr_attachment_id *id,
                         dr_visitor *visitor) {
    if (visitor->reading) {
        read_attachment(attachments, memory, id, visitor);
        read_standing_order(attachments, memory, id, visitor);
        return;
    }
    dr_attachment *attachment = dr_attachment_at(attachments, *id);
    if (attachment && attachment->data.length)
        dr_put_bytes(visitor->out, "data", attachment->data.bytes, attachment->data.length);
    if (attachment && attachment->order.length && !visitor->hashing)
        dr_put_bytes(visitor->out, "order", attachment->order.bytes, attachment->order.length);
    if (attachment && attachment->facts.list.count)
        dr_facts_visit(&attachment->facts, memory, visitor);
}
