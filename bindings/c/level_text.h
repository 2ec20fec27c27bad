/* The text format of docs/levels.md, as it is being read. */
#ifndef DR_LEVEL_TEXT_H
#define DR_LEVEL_TEXT_H

#include "bindings/c/level.h"

/* Without its line ending or trailing spaces. */
typedef struct dr_text_line {
    const char *text;
    size_t length;
    uint32_t number;
} dr_text_line;

/* What a character of the grid stands for. */
typedef struct dr_glyph {
    bool known, is_zone;
    bool leads_up, leads_down;
    uint8_t flags;
    const char *tag, *name; /* of its marker or zone; NULL for plain cells */
    director_value properties;
} dr_glyph;

typedef struct dr_level_text {
    dr_draft draft;
    dr_memory memory;
    dr_arena arena;
    director_grid grid;
    dr_glyph glyphs[128];
    DR_ARRAY(dr_text_line) rows; /* of every floor in turn */
    uint32_t failed_line;        /* 0 when the failure has no line */
} dr_level_text;

/* Records the first failure. Always false. */
bool dr_text_fail(dr_level_text *reader, uint32_t line, const char *format, ...) DR_PRINTF(3, 4);
/* Reads `m = medkit amount=2`, `z = zone safe` or `cell_size = 2`. */
bool dr_text_read_legend(dr_level_text *reader, dr_text_line line);
/* Turns checked rows into the draft's cells, markers, zones and links. */
void dr_text_build(dr_level_text *reader);

#endif
