/* What the tests of the Lua modules share. */
#ifndef THEATRE_H
#define THEATRE_H

#include "tests/unit/support/stage.h"

/* A stage that watches for state which a save would lose. */
stage *theatre_open(const char *script);
/* Fails the test if anything was logged, or if any state would be lost. */
void theatre_close(stage *set);
/* Loads the script as "rules.lua", with a file "sheet.csv" beside it. */
director_status theatre_load_sheet(stage *set, const char *script, const char *sheet);
void theatre_post(stage *set, const char *event);

/* Ticks, and gives each signal or order of that time as a line such as "0.3 #2 guard radius=8",
 * with only the named fields of its data. `fields` is a list with spaces around each name. Valid
 * until the next call. */
const char *theatre_listen(stage *set, double seconds, const char *fields);

/* The script is refused, with a message that contains this one. */
void theatre_refuses(const char *script, const char *message);

/* Saves `set`, and restores that into `twin`, which has the same rules and level. Both then play
 * on, and must stay the same. Closes the twin. */
void theatre_check_twin(stage *set, stage *twin, double seconds);

#endif
