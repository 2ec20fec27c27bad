/* Looks through a script's code, outside its strings and comments, for what Lua handles badly. */
#ifndef DR_SOURCE_SCAN_H
#define DR_SOURCE_SCAN_H

#include <stddef.h>

enum { DR_MAX_INDEX_CHAIN = 200 };

typedef struct dr_source_scan {
    /* The first byte that cannot be code, a NUL or one outside ASCII, and its line; or NULL. */
    const char *stray;
    int stray_line;
    /* The line of the first a.b.c or a[1][2] longer than DR_MAX_INDEX_CHAIN, or 0. To word an error
     * at the end of one, Lua recurses in C once for each link and takes quadratic time. */
    int long_chain_line;
} dr_source_scan;

dr_source_scan dr_scan_source(const char *text, size_t length);

#endif
