/* The pass before cJSON. cJSON accepts text that is not JSON, cannot say what is wrong, cuts
 * strings at NUL, and reads each number through the locale into an 80-byte node that rounds
 * integers. So this checks the text and gives cJSON an outline of it with the numbers lifted out.
 *
 * In the outline 0 stands for the next lifted number, and N above 0 for a list of the next N. */
#ifndef DR_LEVELS_JSON_OUTLINE_H
#define DR_LEVELS_JSON_OUTLINE_H

#include "core/base/buffer.h"

/* Stands for \u0000 in the outline's strings. UTF-8 has no use for this byte. */
#define DR_JSON_NUL '\xFF'

typedef DR_ARRAY(director_value) dr_json_numbers;

/* Start one as {.text.memory = memory}. The caller releases `text` and `numbers`. */
typedef struct dr_json_outline {
    dr_buffer text;
    dr_json_numbers numbers;
    bool holds_nul;
} dr_json_outline;

director_status dr_json_make_outline(dr_json_outline *outline, const char *text, size_t length,
                                     char *message, size_t capacity);
/* The length of the value that starts at `at` in an outline's text; 0 for a list or a table that is
 * longer than `most`. */
size_t dr_json_outline_span(const char *at, size_t most);

#endif
