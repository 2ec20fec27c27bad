#include "bindings/levels/json/outline.h"

#include "core/base/decimal.h"
#include "core/base/utf8.h"

#include <director/json.h>

#include <string.h>

/* Each costs cJSON a node. Numbers in a list of numbers cost none, and are not counted. */
enum { MOST_VALUES = 20000000 };

typedef struct scanner {
    dr_json_outline *outline;
    const char *at, *end;
    size_t values;
    director_status status;
    const char *cause;
} scanner;

static bool scan_value(scanner *scan, int depth);

static bool fail(scanner *scan, const char *cause) {
    scan->status = DIRECTOR_BAD_DATA;
    scan->cause = scan->at < scan->end ? cause : "the text ends too soon";
    return false;
}

static bool fail_over_limit(scanner *scan, const char *cause) {
    scan->status = DIRECTOR_OVER_LIMIT;
    scan->cause = cause;
    return false;
}

/* The next character that is not a space, or NUL at the end. */
static char outline_peek(scanner *scan) {
    for (; scan->at < scan->end; scan->at++)
        if (*scan->at != ' ' && *scan->at != '\n' && *scan->at != '\r' && *scan->at != '\t')
            return *scan->at;
    return '\0';
}

static void keep(scanner *scan, size_t length) {
    dr_buffer_append(&scan->outline->text, scan->at, length);
    scan->at += length;
}

static bool take(scanner *scan, const char *word) {
    size_t length = strlen(word);
    if (outline_peek(scan) != *word || (size_t)(scan->end - scan->at) < length ||
        memcmp(scan->at, word, length) != 0)
        return false;
    keep(scan, length);
    return true;
}

/* The code of the \uXXXX at `at`, or -1. */
static int32_t escaped_code(const char *at, const char *end) {
    static const char DIGITS[] = "0123456789abcdef0123456789ABCDEF";
    int32_t code = 0;
    if (end - at < 6 || at[0] != '\\' || at[1] != 'u')
        return -1;
    for (int i = 2; i < 6; i++) {
        const char *digit = at[i] ? strchr(DIGITS, at[i]) : NULL;
        if (!digit)
            return -1;
        code = code * 16 + (int32_t)(digit - DIGITS) % 16;
    }
    return code;
}

static bool scan_escape(scanner *scan) {
    int32_t code = escaped_code(scan->at, scan->end);
    if (scan->end - scan->at > 1 && scan->at[1] && strchr("\"\\/bfnrt", scan->at[1])) {
        keep(scan, 2);
    } else if (code < 0) {
        return fail(scan, "unknown escape in a string (a backslash is written \\\\)");
    } else if (code == 0) {
        dr_buffer_append(&scan->outline->text, &(char){DR_JSON_NUL}, 1);
        scan->outline->holds_nul = true;
        scan->at += 6;
    } else if ((code & 0xF800) != 0xD800) {
        keep(scan, 6);
    } else if (code < 0xDC00 && (escaped_code(scan->at + 6, scan->end) & 0xFC00) == 0xDC00) {
        keep(scan, 12);
    } else {
        return fail(scan, "half of a surrogate pair");
    }
    return true;
}

static bool outline_is_plain(char c) {
    return c != '"' && c != '\\' && (unsigned char)c >= 0x20;
}

static bool scan_string(scanner *scan) {
    keep(scan, 1);
    for (;;) {
        const char *run = scan->at;
        size_t length = 1;
        while (run < scan->end && outline_is_plain(*run) && length)
            run += length = dr_character_length(run, scan->end);
        keep(scan, (size_t)(run - scan->at));
        if (length == 0)
            return fail(scan, "the text is not UTF-8");
        if (run == scan->end || (unsigned char)*run < 0x20)
            return fail(scan, "a line break or control character in a string");
        if (*run == '"')
            return take(scan, "\"");
        if (!scan_escape(scan))
            return false;
    }
}

static bool at_number(scanner *scan) {
    char next = outline_peek(scan);
    return next == '-' || (next >= '0' && next <= '9');
}

static bool lift_number(scanner *scan) {
    director_value *number = DR_PUSH(scan->outline->text.memory, scan->outline->numbers);
    if (!number)
        return false;
    const char *stop = dr_decimal_read(scan->at, scan->end, number);
    if (!stop)
        return fail(scan, "a number that is malformed or too large");
    scan->at = stop;
    return true;
}

/* Lifts a list that holds only numbers. With any other it changes nothing and gives false. */
static bool lift_list(scanner *scan) {
    scanner ahead = *scan;
    uint32_t before = scan->outline->numbers.count;
    bool lifted;
    do {
        ahead.at++;
        lifted = at_number(&ahead) && lift_number(&ahead);
    } while (lifted && outline_peek(&ahead) == ',');
    if (!lifted || outline_peek(&ahead) != ']') {
        scan->outline->numbers.count = before;
        return false;
    }
    scan->at = ahead.at + 1;
    dr_buffer_format(&scan->outline->text, "%lu",
                     (unsigned long)(scan->outline->numbers.count - before));
    return true;
}

static bool scan_list(scanner *scan, int depth) {
    keep(scan, 1);
    if (take(scan, "]"))
        return true;
    do {
        if (!scan_value(scan, depth))
            return false;
    } while (take(scan, ","));
    return take(scan, "]") || fail(scan, "expected ',' or ']'");
}

static bool scan_table(scanner *scan, int depth) {
    keep(scan, 1);
    if (take(scan, "}"))
        return true;
    do {
        if (outline_peek(scan) != '"')
            return fail(scan, outline_peek(scan) == '}' ? "a comma before '}'"
                                                        : "expected a key in double quotes");
        if (!scan_string(scan) || !(take(scan, ":") || fail(scan, "expected ':' after a key")) ||
            !scan_value(scan, depth))
            return false;
    } while (take(scan, ","));
    return take(scan, "}") || fail(scan, "expected ',' or '}'");
}

static bool scan_value(scanner *scan, int depth) {
    char next = outline_peek(scan);
    if (++scan->values > MOST_VALUES)
        return fail_over_limit(scan, "more than 20,000,000 values");
    if ((next == '[' || next == '{') && depth == DIRECTOR_JSON_DEPTH)
        return fail_over_limit(scan, "lists and objects nest more than 128 deep");
    if (next == '[')
        return lift_list(scan) || scan_list(scan, depth + 1);
    if (next == '{')
        return scan_table(scan, depth + 1);
    if (next == '"')
        return scan_string(scan);
    if (at_number(scan)) {
        dr_buffer_add(&scan->outline->text, "0");
        return lift_number(scan);
    }
    return take(scan, "true") || take(scan, "false") || take(scan, "null") ||
           fail(scan, "expected a value");
}

static void describe_fault(const scanner *scan, const char *text, char *message, size_t capacity) {
    unsigned long line = 1, column = 1;
    for (; text < scan->at; text++) {
        line += *text == '\n';
        column = *text == '\n' ? 1 : column + (((unsigned char)*text & 0xC0) != 0x80);
    }
    dr_format(message, capacity, "%lu:%lu: %s", line, column, scan->cause);
}

director_status dr_json_make_outline(dr_json_outline *outline, const char *text, size_t length,
                                     char *message, size_t capacity) {
    size_t mark = length >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    scanner scan = {.outline = outline, .at = text + mark, .end = text + length};
    if (length > INT32_MAX)
        fail_over_limit(&scan, "more than 2 GB of text");
    else if (scan_value(&scan, 0) && (outline_peek(&scan) || scan.at < scan.end))
        fail(&scan, "more text after the value");
    if (outline->text.memory->failed)
        return DIRECTOR_OUT_OF_MEMORY;
    if (scan.status != DIRECTOR_OK)
        describe_fault(&scan, text + mark, message, capacity);
    return scan.status;
}

size_t dr_json_outline_span(const char *at, size_t most) {
    if (*at != '"' && *at != '[' && *at != '{')
        return strcspn(at, ",]}");
    bool is_quoted = false;
    int depth = 0;
    for (size_t i = 0; i < most || *at == '"'; i++) {
        if (at[i] == '\\')
            i++;
        else if (at[i] == '"')
            is_quoted = !is_quoted;
        else if (!is_quoted)
            depth += (at[i] == '[' || at[i] == '{') - (at[i] == ']' || at[i] == '}');
        if (depth == 0 && !is_quoted)
            return i + 1;
    }
    return 0;
}
