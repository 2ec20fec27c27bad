// The same as c_host.c, through the C++ wrapper.
#include <director/director.hpp>

int main() {
    director::match match;
    match.load_script("rules.lua", R"(
        director.kind("walker", {})
        director.queue("few", { kinds = { walker = 1 }, cap = 2, every = 0.1 }))");
    match.set_player(1, 0, 0);
    match.tick(1);
    int spawns = 0;
    for (const director::command &command : match.commands())
        spawns += command.type == DIRECTOR_SPAWN;
    return spawns == 2 ? 0 : 1;
}
