/* The least that shows that the headers, the library and its built-in Lua all arrived. */
#include <director/director.h>

#include <stdio.h>
#include <string.h>

static const char rules[] =
    "require('stock')\n"
    "director.kind('walker', {})\n"
    "director.queue('few', { kinds = { walker = 1 }, cap = 2, every = 0.1 })";

int main(void) {
    director_match *match;
    if (director_create(NULL, &match) != DIRECTOR_OK)
        return 1;
    if (director_load_script(match, "rules.lua", rules, strlen(rules)) != DIRECTOR_OK)
        puts(director_message(match));
    director_set_player(match, 1, 0, 0, 0, 0);
    director_tick(match, 1);
    size_t alive = director_alive(match, "walker");
    director_destroy(match);
    printf("director %s spawned %d walkers\n", director_version(), (int)alive);
    return alive == 2 ? 0 : 1;
}
