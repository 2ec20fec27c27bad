#include "bindings/levels/source.h"

#include "bindings/levels/disk.h"
#include "bindings/levels/path.h"
#include "bindings/levels/tiled/xml.h"
#include "core/base/utf8.h"

#include <director/replay.h>

#include <stdlib.h>
#include <string.h>

enum { MOST_BYTES = 512 * 1024 * 1024, MOST_DOCUMENTS = 4096 };

static bool begins_with(const dr_source *source, const char *mark) {
    return source->length >= strlen(mark) && memcmp(source->text, mark, strlen(mark)) == 0;
}

static void decode_text(dr_source *source) {
    bool big_endian = begins_with(source, "\xFE\xFF");
    source->was_utf16 = big_endian || begins_with(source, "\xFF\xFE");
    if (source->was_utf16) {
        dr_buffer text = {.memory = source->storage.memory};
        dr_append_utf16(&text, source->text, source->length, big_endian);
        dr_buffer_release(&source->storage);
        source->storage = text;
        source->text = dr_buffer_text(&text);
        source->length = text.length;
    }
    if (begins_with(source, "\xEF\xBB\xBF")) {
        source->text += 3;
        source->length -= 3;
    }
}

static bool source_refuse(dr_level_reader *reading, director_status status, const char *path,
                          const char *role, const char *cause) {
    if (status == DIRECTOR_OVER_LIMIT)
        cause = "it is past the limit of 512 MB";
    if (role)
        return dr_reading_fail_as(reading, status, "cannot read the %s \"%s\": %s", role, path,
                                  cause);
    return dr_reading_fail_as(reading, status, "cannot read the level: %s", cause);
}

static bool wrap_bytes(dr_level_reader *reading, dr_source *source, const char *path,
                       const void *bytes, size_t length) {
    *source = (dr_source){path, bytes ? bytes : "", length, .storage.memory = &reading->memory};
    if (length > MOST_BYTES)
        return source_refuse(reading, DIRECTOR_OVER_LIMIT, path, "file", NULL);
    return dr_reading_ok(reading);
}

bool dr_source_wrap(dr_level_reader *reading, dr_source *source, const char *path,
                    const void *bytes, size_t length) {
    if (wrap_bytes(reading, source, path, bytes, length))
        decode_text(source);
    return dr_reading_ok(reading);
}

static bool open_from_host(dr_level_reader *reading, dr_source *source, const char *role) {
    const void *bytes = NULL;
    size_t length = 0;
    const char *path = dr_path_tidy(reading, source->path);
    if (!dr_reading_ok(reading) ||
        !reading->options.read(reading->options.read_user, path, &bytes, &length))
        return source_refuse(reading, DIRECTOR_FILE_ERROR, path, role, "the host has no such file");
    return wrap_bytes(reading, source, path, bytes, bytes ? length : 0);
}

bool dr_source_open_bytes(dr_level_reader *reading, dr_source *source, const char *path,
                          const char *role) {
    const director_level_options *options = &reading->options;
    *source = (dr_source){path, "", .storage.memory = &reading->memory};
    if (!dr_reading_ok(reading))
        return false;
    if (options->opening && !options->opening(options->opening_user, path))
        return source_refuse(reading, DIRECTOR_FILE_ERROR, path, role, "it is not an allowed file");
    if (options->read)
        return open_from_host(reading, source, role);
    const char *cause = "a level in memory needs a `read` callback for the files it refers to";
    char head[16];
    size_t peeked = reading->may_use_disk && !role ? dr_disk_peek(path, head, sizeof head) : 0;
    director_status status = reading->may_use_disk ? DIRECTOR_OK : DIRECTOR_FILE_ERROR;
    source->is_streamed = peeked > 0 && director_looks_like_recording(head, peeked);
    if (source->is_streamed)
        dr_buffer_append(&source->storage, head, peeked);
    else if (status == DIRECTOR_OK)
        status = dr_disk_read(path, MOST_BYTES, &source->storage, &cause);
    if (status != DIRECTOR_OK)
        return source_refuse(reading, status, path, role, cause);
    source->text = dr_buffer_text(&source->storage);
    source->length = source->storage.length;
    return dr_reading_ok(reading);
}

bool dr_source_open(dr_level_reader *reading, dr_source *source, const char *path,
                    const char *role) {
    if (dr_source_open_bytes(reading, source, path, role))
        decode_text(source);
    return dr_reading_ok(reading);
}

void dr_source_release(dr_source *source) {
    dr_buffer_release(&source->storage);
}

/* From the first character that is not a space. */
static dr_source trimmed(const dr_source *source) {
    dr_source rest = *source;
    for (; rest.length && *rest.text && strchr(" \t\r\n", *rest.text); rest.length--)
        rest.text++;
    return rest;
}

static bool is_xml(const dr_source *source) {
    static const char *const OPENINGS[] = {"<?", "<!", "<map", "<tileset", "<template"};
    dr_source rest = trimmed(source);
    for (size_t i = 0; i < DR_COUNT_OF(OPENINGS); i++)
        if (begins_with(&rest, OPENINGS[i]))
            return true;
    return false;
}

static void skip_past(dr_source *rest, const char *mark) {
    for (; rest->length && !begins_with(rest, mark); rest->length--)
        rest->text++;
    size_t length = rest->length ? strlen(mark) : 0;
    rest->text += length;
    rest->length -= length;
}

/* JSON has no comments, but exporters and people put one at the top, in any of these styles. Rows
 * of cells can begin the same way, so they are comments only if an object's first key follows. */
static dr_source without_leading_comments(const dr_source *source) {
    dr_source rest = trimmed(source);
    while (begins_with(&rest, "/*") || begins_with(&rest, "//") || begins_with(&rest, "--") ||
           begins_with(&rest, "#")) {
        skip_past(&rest, begins_with(&rest, "/*") ? "*/" : "\n");
        rest = trimmed(&rest);
    }
    if (!begins_with(&rest, "{"))
        return *source;
    dr_source key = rest;
    skip_past(&key, "{");
    key = trimmed(&key);
    if (!begins_with(&key, "\"") && !begins_with(&key, "/"))
        return *source;
    return memchr(key.text, ':', key.length) ? rest : *source;
}

bool dr_source_is_document(const dr_source *source) {
    dr_source body = without_leading_comments(source), rest = trimmed(&body);
    return is_xml(source) || begins_with(&rest, "{") || begins_with(&rest, "[");
}

static const director_value *parse_json(dr_level_reader *reading, const dr_source *source,
                                        director_json **json) {
    char fault[200], *column, *cause;
    dr_source body = without_leading_comments(source);
    director_status status = director_json_parse(
        body.text, body.length, &reading->options.allocator, json, fault, sizeof fault);
    if (status == DIRECTOR_OUT_OF_MEMORY) {
        reading->memory.failed = true;
    } else if (status != DIRECTOR_OK) {
        reading->place.line = (int)strtol(fault, &column, 10);
        long number = strtol(column + 1, &cause, 10);
        bool in_first_line = reading->place.line == 1;
        for (const char *at = body.text; at > source->text; at--) {
            in_first_line &= at[-1] != '\n';
            number += in_first_line;
            reading->place.line += at[-1] == '\n';
        }
        dr_reading_fail_as(reading, status, "bad JSON at column %ld%s", number, cause);
    }
    return director_json_root(*json);
}

dr_document *dr_source_parse(dr_level_reader *reading, const dr_source *source) {
    dr_document *document = DR_READING_NEW(reading, dr_document, 1);
    dr_document **slot = document ? DR_PUSH(&reading->memory, reading->documents) : NULL;
    if (!slot)
        return NULL;
    *slot = document;
    dr_reading_place outer = reading->place;
    document->path = source->path;
    reading->place = (dr_reading_place){source->path};
    document->root = is_xml(source) ? dr_tiled_parse_xml(reading, source)
                                    : parse_json(reading, source, &document->json);
    reading->place = outer;
    return dr_reading_ok(reading) ? document : NULL;
}

dr_document *dr_source_follow(dr_level_reader *reading, const char *reference, const char *role) {
    const char *path = dr_path_beside(reading, reading->place.file, reference);
    if (!dr_reading_spend(reading, strlen(path) * (1 + reading->documents.count / 8)))
        return NULL;
    for (uint32_t i = 0; i < reading->documents.count; i++)
        if (strcmp(reading->documents.items[i]->path, path) == 0)
            return reading->documents.items[i];
    if (reading->documents.count == MOST_DOCUMENTS)
        dr_reading_fail_as(reading, DIRECTOR_OVER_LIMIT, "it is made of more than %d files",
                           MOST_DOCUMENTS);
    dr_source source;
    dr_document *document = NULL;
    if (dr_source_open(reading, &source, path, role)) {
        source.path = path;
        document = dr_source_parse(reading, &source);
    }
    dr_source_release(&source);
    return document;
}
