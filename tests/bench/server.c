#include "tests/bench/server.h"

#include "tests/bench/require.h"

server *server_open(director_level *level) {
    server *all = zeroed(1, sizeof *all);
    for (int i = 0; i < SERVER_MATCHES; i++) {
        game_open(&all->worlds[i], (scene){level, REFERENCE_CROWD});
        director_host_open(&all->hosts[i], &all->worlds[i], NULL);
        director_host_play(&all->hosts[i], &all->worlds[i], 3 * FRAMES_A_SECOND + i % 6);
    }
    return all;
}

void server_close(server *all) {
    for (int i = 0; i < SERVER_MATCHES; i++) {
        director_destroy(all->hosts[i].match);
        game_close(&all->worlds[i]);
    }
    free(all);
}

void server_advance(server *all) {
    for (int i = 0; i < SERVER_MATCHES; i++)
        game_advance(&all->worlds[i]);
}

void server_direct(server *all) {
    for (int i = 0; i < SERVER_MATCHES; i++)
        director_host_frame(&all->hosts[i], &all->worlds[i]);
}

void server_obey(server *all) {
    for (int i = 0; i < SERVER_MATCHES; i++)
        game_obey(&all->worlds[i]);
}
