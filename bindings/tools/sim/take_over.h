/* Bots carrying on a match that somebody else has played. */
#ifndef DR_SIM_TAKE_OVER_H
#define DR_SIM_TAKE_OVER_H

#include "bindings/tools/sim/sim.h"

/* Call it after director_restore. Each player becomes a bot, with its id, place and facts, and each
 * agent comes in, with its data, facts and order. What a save does not hold is drawn from the
 * config's seed. Unless the config gave a number, there are as many bots as players. They set out
 * for the objective that they seem to be on the way to. */
director_status dr_sim_take_over(dr_sim *sim);
/* Gives the bots and the world other luck from here on. */
void dr_sim_reseed(dr_sim *sim, uint64_t seed);
/* Draws another speed, range and rate of fire for the team, about those that the rules give. They
 * last until the settings are read again. */
void dr_sim_vary_bots(dr_sim *sim);
/* The config as it was given, with nothing filled in from the rules. */
dr_sim_config dr_sim_config_given(const dr_sim *sim);
/* What the game calls the event. It lasts until the settings are read again. */
const char *dr_sim_damage_event(const dr_sim *sim);
/* Whether a bot has less health than it starts with. */
bool dr_sim_is_anyone_hurt(dr_sim *sim);

#endif
