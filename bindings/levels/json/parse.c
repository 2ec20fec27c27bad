#include <director/json.h>

#include "bindings/levels/json/outline.h"

#include <cJSON.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
static SRWLOCK parse_lock = SRWLOCK_INIT;
#define LOCK AcquireSRWLockExclusive
#define UNLOCK ReleaseSRWLockExclusive
#else
#include <pthread.h>
static pthread_mutex_t parse_lock = PTHREAD_MUTEX_INITIALIZER;
#define LOCK pthread_mutex_lock
#define UNLOCK pthread_mutex_unlock
#endif

struct director_json {
    dr_memory memory;
    dr_arena arena;
    dr_json_numbers numbers; /* lists of numbers point into this */
    uint32_t numbers_taken;
    director_value root;
    bool holds_nul;
};

/* cJSON writes a global in every parse, so each takes a lock. A long text goes to it in pieces, or
 * a level that is read on another thread would hold up the requests on the game's. */
enum { LONGEST_JSON_PIECE = 16 << 10 };

static cJSON *parse_alone(const char *text, size_t length) {
    LOCK(&parse_lock);
    cJSON *tree = cJSON_ParseWithLength(text, length);
    UNLOCK(&parse_lock);
    return tree;
}

static director_value convert_string(director_json *json, const char *string, size_t length) {
    char *copy = dr_arena_copy(&json->arena, string, length);
    for (size_t i = 0; copy && json->holds_nul && i < length; i++)
        if (copy[i] == DR_JSON_NUL)
            copy[i] = '\0';
    return (director_value){DIRECTOR_STRING, (uint32_t)length, .as.string = copy};
}

static director_value take_numbers(director_json *json, uint32_t count) {
    const director_value *next = &json->numbers.items[json->numbers_taken];
    json->numbers_taken += count ? count : 1;
    return count ? director_list(next, count) : *next;
}

static director_value convert(director_json *json, const cJSON *node);

static director_value convert_children(director_json *json, const cJSON *node) {
    bool keyed = cJSON_IsObject(node);
    uint32_t count = (uint32_t)cJSON_GetArraySize(node);
    director_value *items = dr_arena_allocate(&json->arena, sizeof *items * count * (1U + keyed));
    director_value *next = items;
    for (const cJSON *child = node->child; child && !json->memory.failed; child = child->next) {
        if (keyed)
            *next++ = convert_string(json, child->string, strlen(child->string));
        *next++ = convert(json, child);
    }
    return keyed ? director_table(items, count) : director_list(items, count);
}

static director_value convert(director_json *json, const cJSON *node) {
    if (cJSON_IsNumber(node))
        return take_numbers(json, (uint32_t)node->valueint);
    if (cJSON_IsString(node))
        return convert_string(json, node->valuestring, strlen(node->valuestring));
    if (cJSON_IsBool(node))
        return director_boolean(cJSON_IsTrue(node));
    return cJSON_IsNull(node) ? director_nil() : convert_children(json, node);
}

static director_value convert_piece(director_json *json, const char *text, size_t length) {
    if (*text == '"' && !memchr(text, '\\', length))
        return convert_string(json, text + 1, length - 2);
    cJSON *tree = parse_alone(text, length);
    /* The outline is valid JSON, so cJSON can only have run out of memory. */
    json->memory.failed |= !tree;
    director_value value = tree ? convert(json, tree) : director_nil();
    cJSON_Delete(tree);
    return value;
}

/* Converts the outline's value at `*at`, and moves past it. `most` halves with depth, so that deep
 * nesting does not have the same text measured over and over. */
static director_value convert_in_pieces(director_json *json, const char **at, size_t most) {
    size_t length = dr_json_outline_span(*at, most);
    if (length > 0) {
        *at += length;
        return convert_piece(json, *at - length, length);
    }
    bool keyed = *(*at)++ == '{';
    DR_ARRAY(director_value) children = {0};
    for (director_value *child; **at != ']' && **at != '}' && !json->memory.failed &&
                                (child = DR_PUSH(&json->memory, children)) != NULL;) {
        *child = convert_in_pieces(json, at, most / 2);
        *at += **at == ',' || **at == ':';
    }
    *at += !json->memory.failed;
    uint32_t count = children.count;
    director_value *items = dr_arena_allocate(&json->arena, count * sizeof *items);
    if (items && count > 0)
        memcpy(items, children.items, count * sizeof *items);
    DR_RELEASE(&json->memory, children);
    return keyed ? director_table(items, count / 2) : director_list(items, count);
}

static director_status parse_fill(director_json *json, const char *text, size_t length,
                                  char *message, size_t capacity) {
    dr_json_outline outline = {.text.memory = &json->memory};
    director_status status = dr_json_make_outline(&outline, text, length, message, capacity);
    json->numbers = outline.numbers;
    json->holds_nul = outline.holds_nul;
    const char *at = dr_buffer_text(&outline.text);
    if (status == DIRECTOR_OK)
        json->root = outline.text.length <= LONGEST_JSON_PIECE
                         ? convert_piece(json, at, outline.text.length)
                         : convert_in_pieces(json, &at, LONGEST_JSON_PIECE);
    dr_buffer_release(&outline.text);
    return json->memory.failed ? DIRECTOR_OUT_OF_MEMORY : status;
}

director_status director_json_parse(const char *text, size_t length,
                                    const director_allocator *allocator, director_json **json,
                                    char *message, size_t capacity) {
    if (json)
        *json = NULL;
    if (!json || (!text && length)) {
        dr_format(message, capacity, "director_json_parse: a null pointer");
        return DIRECTOR_INVALID_ARGUMENT;
    }
    dr_memory memory = dr_memory_from(allocator);
    director_json *made = dr_allocate(&memory, sizeof *made);
    director_status status = DIRECTOR_OUT_OF_MEMORY;
    if (made) {
        *made = (director_json){.memory = memory, .arena.memory = &made->memory};
        status = parse_fill(made, text ? text : "", length, message, capacity);
    }
    if (status == DIRECTOR_OUT_OF_MEMORY)
        dr_format(message, capacity, "%s", director_status_text(status));
    if (status == DIRECTOR_OK)
        *json = made;
    else
        director_json_destroy(made);
    return status;
}

const director_value *director_json_root(const director_json *json) {
    return json ? &json->root : NULL;
}

bool director_json_holds_nul(const director_json *json) {
    return json && json->holds_nul;
}

void director_json_destroy(director_json *json) {
    if (!json)
        return;
    dr_memory memory = json->memory;
    DR_RELEASE(&memory, json->numbers);
    dr_arena_release(&json->arena);
    dr_free(&memory, json, sizeof *json);
}
