/* How hard pressed each player is, from 0 to 100. */
#ifndef DR_INTENSITY_H
#define DR_INTENSITY_H

#include "core/rules/rule.h"

typedef enum dr_combine { DR_COMBINE_MAX, DR_COMBINE_SUM, DR_COMBINE_FIRST } dr_combine;
typedef enum dr_team { DR_TEAM_MAX, DR_TEAM_MEAN } dr_team;

typedef struct dr_intensity {
    int combine; /* a dr_combine */
    int team;    /* a dr_team */
    double scale, decay, decay_delay, engaged_within;
} dr_intensity;

/* Why a player's intensity is or is not falling. */
typedef enum dr_trend { DR_FALLING, DR_JUST_RAISED, DR_ENGAGED } dr_trend;

/* Event rules, then rate rules, then decay. */
void dr_intensity_step(dr_match *match);
double dr_team_intensity(const dr_match *match);
dr_trend dr_intensity_trend(dr_match *match, dr_player *player);
/* Points a second, in the current phase. */
double dr_intensity_decay(const dr_match *match);
/* Runs one rate rule for one player, without adding anything. False if it gives no points. */
bool dr_intensity_try(dr_match *match, dr_rule *rule, const dr_player *player, double *points);

static inline bool dr_is_rate_rule(const dr_rule *rule) {
    return rule->actor.type == DR_INTENSITY_RULE && rule->on.events.count == 0;
}

#endif
