/* Level files held in memory, served as a game's pack file would serve them. */
#ifndef PACK_H
#define PACK_H

#include "tests/unit/support/testing.h"

#include <director/levels.h>

typedef struct test_pack {
    const char *const *files; /* path, text, path, text, NULL */
    const char *refused;      /* part of the paths that may not be opened */
    char opened[512], notes[512], message[1024];
    director_level_options options;
} test_pack;

void test_pack_open(test_pack *pack, const char *const *files);
/* One character for each cell: the digit of its flags. Releases the level. */
const char *test_level_cells(director_level *level);

#endif
