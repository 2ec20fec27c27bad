/* Many reference matches in one process. They share a level and take turns, a frame each. */
#ifndef BENCH_SERVER_H
#define BENCH_SERVER_H

#include "tests/bench/director_host.h"

enum { SERVER_MATCHES = 1000 };

typedef struct server {
    game worlds[SERVER_MATCHES];
    director_host hosts[SERVER_MATCHES];
} server;

/* Each match has been played until its crowd is there, and the matches step in different frames. */
server *server_open(director_level *level);
void server_close(server *all);
/* A frame of every match in three parts, of which only the second is the director's work. */
void server_advance(server *all);
void server_direct(server *all);
void server_obey(server *all);

#endif
