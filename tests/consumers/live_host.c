/* Calls into every optional library, so that all of their dependencies must link. */
#include <director/levels.h>
#include <director/live.h>

#include <stdio.h>

int main(void) {
    char message[1024] = "";
    director_match *match = NULL;
    director_level *level = NULL;
    director_live *live = NULL;
    director_live_config config;
    director_live_config_init(&config, sizeof config);
    config.port = DIRECTOR_NO_PORT;
    bool worked =
        director_create(NULL, &match) == DIRECTOR_OK &&
        director_level_read_memory("room.txt", "S.E\n", 4, NULL, &level, message, sizeof message) ==
            DIRECTOR_OK &&
        director_live_start(match, &config, &live, message, sizeof message) == DIRECTOR_OK;
    director_live_poll(live);
    director_live_stop(live);
    director_level_release(level);
    director_destroy(match);
    puts(message);
    return worked ? 0 : 1;
}
