/* Matches Lua's patterns, paying for every step and using a fixed amount of C stack. */
#ifndef DR_PATTERN_H
#define DR_PATTERN_H

#include "bindings/lua/sandbox/state.h"

enum { DR_MAX_CAPTURES = 32, DR_POSITION_CAPTURE = -1 };

typedef struct dr_capture {
    int32_t start, length; /* or DR_POSITION_CAPTURE for the length of "()" */
} dr_capture;

/* Subject and pattern are Lua strings, so each is followed by a NUL. */
typedef struct dr_matcher {
    lua_State *lua;
    const char *subject, *subject_end, *pattern, *pattern_end;
    int capture_count;
    uint32_t unclosed; /* a bit for each capture */
    dr_capture captures[DR_MAX_CAPTURES];
} dr_matcher;

/* The end of a match that starts exactly at `start`, or NULL. A leading ^ is the caller's. */
const char *dr_pattern_match(dr_matcher *matcher, const char *start);

#endif
