// The game has no map format of its own: it plays on the level that the rules name.
#pragma once

#include "game.hpp"

#include <director/director.h>

// Whether there is a level, with a start, whose cells are the game's units.
bool is_playable(const director_level *level);
// Takes the ground floor and the markers, and begins a round on them.
void read_map(const director_level *level, game &world);
