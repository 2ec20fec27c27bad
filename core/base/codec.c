#include "core/base/codec.h"

#include <math.h>
#include <string.h>

/* These numbers are in users' files. */
enum {
    TAG_END = 0,
    TAG_NIL = 1,
    TAG_FALSE = 2,
    TAG_TRUE = 3,
    TAG_INTEGER = 4,
    TAG_NUMBER = 5,
    TAG_STRING = 6,
    TAG_LIST = 7,
    TAG_TABLE = 8
};

enum { MAX_HOST_DEPTH = 32, MAX_HOST_BYTES = 16 << 20 };

enum { LONGEST_HEAD = 11 }; /* a tag and a varint */

static inline uint8_t *write_counted(uint8_t *at, uint8_t tag, uint64_t number) {
    *at++ = tag;
    for (; number >= 0x80; number >>= 7)
        *at++ = (uint8_t)(number | 0x80);
    *at++ = (uint8_t)number;
    return at;
}

static inline uint8_t *store_string(uint8_t *at, const void *bytes, size_t length) {
    at = write_counted(at, TAG_STRING, length);
    if (length)
        memcpy(at, bytes, length);
    return at + length;
}

/* Writes the key, and gives room for a value with that many bytes after its head; or NULL. */
static inline uint8_t *begin_value(dr_buffer *out, const char *key, size_t bytes) {
    size_t length = key ? strlen(key) : 0;
    uint8_t *at = dr_buffer_room(out, length + bytes + (size_t)2 * LONGEST_HEAD);
    return at && key ? store_string(at, key, length) : at;
}

static inline void put_tag(dr_buffer *out, const char *key, uint8_t tag) {
    uint8_t *at = begin_value(out, key, 0);
    if (!at)
        return;
    *at = tag;
    dr_buffer_fill(out, at + 1);
}

void dr_put_nil(dr_buffer *out, const char *key) {
    put_tag(out, key, TAG_NIL);
}

void dr_put_boolean(dr_buffer *out, const char *key, bool boolean) {
    put_tag(out, key, boolean ? TAG_TRUE : TAG_FALSE);
}

void dr_put_integer(dr_buffer *out, const char *key, int64_t integer) {
    uint64_t doubled = (uint64_t)integer << 1;
    uint8_t *at = begin_value(out, key, 0);
    if (at)
        dr_buffer_fill(out, write_counted(at, TAG_INTEGER, integer < 0 ? ~doubled : doubled));
}

void dr_put_number(dr_buffer *out, const char *key, double number) {
    uint64_t bits =
        UINT64_C(0xFFF8000000000000); /* every NaN, since processors differ in its sign */
    uint8_t *at = begin_value(out, key, 0);
    if (!at)
        return;
    if (!isnan(number))
        memcpy(&bits, &number, sizeof bits);
    *at = TAG_NUMBER;
    dr_store_word(at + 1, bits);
    dr_buffer_fill(out, at + 1 + sizeof bits);
}

void dr_put_bytes(dr_buffer *out, const char *key, const void *bytes, size_t length) {
    uint8_t *at = begin_value(out, key, length);
    if (at)
        dr_buffer_fill(out, store_string(at, bytes, length));
}

void dr_put_string(dr_buffer *out, const char *key, const char *string) {
    dr_put_bytes(out, key, string, strlen(string));
}

void dr_put_optional(dr_buffer *out, const char *key, const char *string) {
    if (string)
        dr_put_string(out, key, string);
}

void dr_begin_list(dr_buffer *out, const char *key) {
    put_tag(out, key, TAG_LIST);
}

void dr_begin_table(dr_buffer *out, const char *key) {
    put_tag(out, key, TAG_TABLE);
}

void dr_end(dr_buffer *out) {
    put_tag(out, NULL, TAG_END);
}

static size_t child_count(const director_value *value) {
    if (value->type == DIRECTOR_TABLE)
        return 2 * (size_t)value->count;
    return value->type == DIRECTOR_LIST ? value->count : 0;
}

void dr_put_value(dr_buffer *out, const char *key, const director_value *value) {
    switch (value ? value->type : DIRECTOR_NIL) {
    case DIRECTOR_NIL:
        dr_put_nil(out, key);
        break;
    case DIRECTOR_BOOLEAN:
        dr_put_boolean(out, key, value->as.boolean);
        break;
    case DIRECTOR_INTEGER:
        dr_put_integer(out, key, value->as.integer);
        break;
    case DIRECTOR_NUMBER:
        dr_put_number(out, key, value->as.number);
        break;
    case DIRECTOR_STRING:
        dr_put_bytes(out, key, value->as.string, value->count);
        break;
    case DIRECTOR_LIST:
    case DIRECTOR_TABLE:
        put_tag(out, key, value->type == DIRECTOR_LIST ? TAG_LIST : TAG_TABLE);
        for (size_t i = 0; i < child_count(value); i++)
            dr_put_value(out, NULL, &value->as.items[i]);
        dr_end(out);
        break;
    }
}

static const char *fault_below(const director_value *value, int depth, size_t *bytes) {
    if ((unsigned)value->type > DIRECTOR_TABLE)
        return "has an unknown type";
    if (depth > MAX_HOST_DEPTH)
        return "is nested more than 32 deep";
    *bytes += sizeof *value + (value->type == DIRECTOR_STRING ? value->count : 0);
    if (*bytes > MAX_HOST_BYTES)
        return "is larger than 16 MB";
    if (value->type == DIRECTOR_STRING && value->count && !value->as.string)
        return "has a null string";
    if (child_count(value) && !value->as.items)
        return "has null items";
    for (size_t i = 0; i < child_count(value); i++) {
        const char *fault = fault_below(&value->as.items[i], depth + 1, bytes);
        if (fault)
            return fault;
    }
    return NULL;
}

const char *dr_value_fault(const director_value *value) {
    size_t bytes = 0;
    return fault_below(value, 0, &bytes);
}

bool dr_copy_value(dr_arena *arena, const director_value *value, director_value *copy) {
    *copy = *value;
    if (value->type == DIRECTOR_STRING) {
        copy->as.string = dr_arena_copy(arena, value->as.string, value->count);
        return copy->as.string != NULL;
    }
    size_t count = child_count(value);
    if (count == 0)
        return true;
    director_value *items = dr_arena_allocate(arena, count * sizeof *items);
    for (size_t i = 0; items && i < count; i++)
        if (!dr_copy_value(arena, &value->as.items[i], &items[i]))
            return false;
    copy->as.items = items;
    return items != NULL;
}

typedef struct reader {
    const uint8_t *at, *end;
    dr_arena *arena;
} reader;

static inline bool read_count(reader *in, uint64_t *number) {
    *number = 0;
    for (int shift = 0; shift < 64 && in->at < in->end; shift += 7) {
        uint8_t byte = *in->at++;
        *number |= (uint64_t)(byte & 0x7F) << shift;
        if (byte < 0x80)
            return true;
    }
    return false;
}

static bool codec_read_integer(reader *in, director_value *value) {
    uint64_t doubled;
    if (!read_count(in, &doubled))
        return false;
    int64_t half = (int64_t)(doubled >> 1);
    *value = director_integer(doubled & 1 ? -half - 1 : half);
    return true;
}

static bool read_number(reader *in, director_value *value) {
    if (in->end - in->at < 8)
        return false;
    uint64_t bits = 0;
    for (int i = 0; i < 8; i++)
        bits |= (uint64_t)*in->at++ << (8 * i);
    *value = director_number(0);
    memcpy(&value->as.number, &bits, sizeof bits);
    return true;
}

static bool read_string(reader *in, director_value *value) {
    uint64_t length;
    if (!read_count(in, &length) || length > (uint64_t)(in->end - in->at) || length > UINT32_MAX)
        return false;
    const char *string = dr_arena_copy(in->arena, in->at, (size_t)length);
    *value = (director_value){DIRECTOR_STRING, (uint32_t)length, .as.string = string};
    in->at += length;
    return string != NULL;
}

static bool read_value(reader *in, director_value *value, int depth);

/* Counts the values up to the end of a container, without checking more than it must. */
static bool count_children(reader ahead, size_t *count) {
    for (size_t nesting = 0; ahead.at < ahead.end;) {
        uint8_t tag = *ahead.at++;
        uint64_t length = tag == TAG_NUMBER ? 8 : 0;
        if (tag == TAG_END) {
            if (nesting-- == 0)
                return true;
            continue;
        }
        *count += nesting == 0;
        nesting += tag == TAG_LIST || tag == TAG_TABLE;
        if ((tag == TAG_INTEGER || tag == TAG_STRING) && !read_count(&ahead, &length))
            return false;
        if (tag == TAG_INTEGER)
            continue;
        if (length > (uint64_t)(ahead.end - ahead.at))
            return false;
        ahead.at += length;
    }
    return false;
}

static bool read_container(reader *in, director_value *value, bool table, int depth) {
    size_t count = 0;
    if (!count_children(*in, &count) || (table && count % 2) || count > UINT32_MAX / sizeof *value)
        return false;
    director_value *items = count ? dr_arena_allocate(in->arena, count * sizeof *items) : NULL;
    for (size_t i = 0; i < count; i++)
        if (!items || !read_value(in, &items[i], depth + 1))
            return false;
    in->at++;
    *value =
        table ? director_table(items, (uint32_t)count / 2) : director_list(items, (uint32_t)count);
    return true;
}

static bool read_value(reader *in, director_value *value, int depth) {
    if (in->at == in->end || depth > DR_MAX_DEPTH)
        return false;
    uint8_t tag = *in->at++;
    switch (tag) {
    case TAG_NIL:
        *value = director_nil();
        return true;
    case TAG_FALSE:
    case TAG_TRUE:
        *value = director_boolean(tag == TAG_TRUE);
        return true;
    case TAG_INTEGER:
        return codec_read_integer(in, value);
    case TAG_NUMBER:
        return read_number(in, value);
    case TAG_STRING:
        return read_string(in, value);
    case TAG_LIST:
    case TAG_TABLE:
        return read_container(in, value, tag == TAG_TABLE, depth);
    default:
        return false;
    }
}

const director_value *dr_decode(dr_arena *arena, const void *bytes, size_t length) {
    if (length == 0)
        return NULL;
    reader in = {bytes, (const uint8_t *)bytes + length, arena};
    director_value *value = dr_arena_allocate(arena, sizeof *value);
    return value && read_value(&in, value, 0) && in.at == in.end ? value : NULL;
}
