/* The simulated game's state, and the calls between its parts. Times are on the director's clock.
 */
#ifndef DR_SIM_GAME_H
#define DR_SIM_GAME_H

#include "bindings/tools/sim/ending.h"
#include "bindings/tools/sim/settings.h"
#include "bindings/tools/sim/terrain.h"

/* A fact that the game has changed. The others have the value that the rules declare. */
typedef struct sim_fact {
    director_key name;
    director_value value; /* a string is interned */
    bool pinned;
} sim_fact;

typedef struct sim_timer {
    double last; /* when its reaction fired; -1 for never */
    double draw; /* where in its range the next wait falls */
} sim_timer;

/* What the world and each bot have of their own. */
typedef struct sim_ledger {
    DR_ARRAY(sim_fact) facts;
    DR_ARRAY(sim_timer) timers; /* one for each reaction */
} sim_ledger;

typedef struct sim_walker {
    dr_point at;
    double heading_x, heading_y; /* of its last stride; a unit vector */
    sim_route route;
    uint32_t next;     /* index of the waypoint that it is walking to */
    dr_point target;   /* where the route was meant to lead */
    double replan_at;  /* it keeps its route until then, even if its target moves */
    double stair_left; /* distance still to climb */
    bool lost;         /* the last search did not reach its target */
    director_key kind; /* an agent's, which gives it its body; 0 for a bot */
    bool may_drop;     /* for the current stride: a bot leaves a ledge only to follow the trail */
} sim_walker;

typedef enum sim_condition { SIM_STANDING, SIM_DOWN, SIM_DEAD } sim_condition;
typedef enum sim_mood { SIM_STEADY, SIM_STRAYING, SIM_RUSHING } sim_mood;

typedef struct sim_bot {
    director_player_id id; /* from 1, unless it took over from a player */
    sim_walker walker;
    sim_ledger ledger;
    dr_random random;
    uint32_t condition, mood;
    uint32_t progress; /* index into the team's trail */
    dr_point whim;     /* where it strays to */
    double fell_at, helped_for, mood_until, attack_at, calm_at, wait_until, slow_until;
    director_agent_id errand; /* the item that it is going for */
    bool fighting, hidden;
    double hidden_at, wary_until, bold_until; /* it takes cover while wary, unless it is bold */
    int32_t landmark;                         /* the marker that it is at, or -1 */
} sim_bot;

typedef struct sim_order {
    uint32_t name;
    uint32_t bot; /* its index plus one, or 0 */
    bool has_place;
    dr_point place;
    double radius;
} sim_order;

/* What a spawn's data multiplies its kind's figures by. */
typedef struct sim_scale {
    double health, damage, speed;
} sim_scale;

typedef struct sim_agent {
    director_agent_id id; /* 0 once it is gone, until the end of the step */
    director_key kind_name;
    const sim_kind *kind;
    sim_walker walker;
    sim_order order;
    double pace; /* where in its kind's range of speeds it falls */
    double wounds, born_at, attack_at;
    double shunned_until; /* an item that a bot found no way to */
    sim_scale scale;
    double slow_until;
    bool alert;
    bool told_alert;    /* its facts as the director last heard them */
    double told_health; /* 0 until it has */
    dr_point last_seen; /* where, and when, it last knew a bot to be */
    double seen_at;
    dr_point whim; /* where it is searching, until `whim_until` */
    double whim_until;
    uint32_t leg;           /* a racer's next stop on the circuit, or a marcher's next goal */
    uint64_t beside, ahead; /* for each bot, whether this racer is near it, and in front of it */
} sim_agent;

/* The team's way through its objectives. */
typedef struct sim_quest {
    uint32_t objective, done; /* which objective, and how many of its markers are behind them */
    sim_indexes visited;      /* the indexes of those markers */
    int32_t marker;           /* where they are going; -1 while they wander */
    dr_point goal, checkpoint;
    sim_route trail; /* from the checkpoint toward the goal; empty on an open plane */
    bool has_goal, cut_off, achieved;
    double set_out_at, work_left, replan_at, stalled_for;
} sim_quest;

/* Everything that a save holds. */
typedef struct sim_state {
    double time;
    dr_random random;
    dr_sim_totals totals;
    uint64_t leaks;
    director_key ending; /* 0 while the run lasts */
    sim_ledger world;
    sim_quest quest;
    DR_ARRAY(sim_bot) bots;
    DR_ARRAY(sim_agent) agents; /* oldest first */
} sim_state;

typedef struct sim_stop {
    dr_point at;
    double rank;
} sim_stop;

struct dr_sim {
    director_match *match;
    dr_sim_config config;
    dr_memory memory;
    dr_names names;
    sim_settings *settings;
    sim_terrain terrain;
    sim_state state;
    DR_ARRAY(sim_stop) circuit; /* every objective's markers in order, for racers */
    sim_indexes landmarks;      /* the markers that reactions on "reach" name */
    uint32_t reaction_depth, reaction_count;
    uint64_t views_sent; /* a bit for each bot */
    dr_buffer saved;
    director_status status; /* the first failure of the call in progress */
    char message[1024];
};

/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot be in parentheses. */
#define SIM_EACH(type, item, array) \
    for (type *item = (array).items; item && item < (array).items + (array).count; item++)
/* NOLINTEND(bugprone-macro-parentheses) */

static inline director_player_id sim_id(const sim_bot *bot) {
    return bot ? bot->id : DIRECTOR_NOBODY;
}

/* NULL if there is none. */
static inline sim_bot *sim_find_bot(const dr_sim *sim, director_player_id id) {
    SIM_EACH(sim_bot, bot, sim->state.bots) {
        if (bot->id == id)
            return bot;
    }
    return NULL;
}

/* When an event was last posted, from a table of the "history" query; -1 for never. */
static inline double sim_latest(const director_value *history, const char *event) {
    const director_value *posted = director_field(director_field(history, "events"), event);
    return director_as_number(director_field(posted, "latest"), -1);
}

static inline const sim_bot_settings *sim_traits(const dr_sim *sim, const sim_bot *bot) {
    return &sim->settings->bots[bot - sim->state.bots.items];
}

static inline double sim_skill(const dr_sim *sim, const sim_bot *bot) {
    return sim->config.skill >= 0 ? sim->config.skill : sim_traits(sim, bot)->skill;
}

/* How near counts as being at a place. */
static inline double sim_reach(const dr_sim *sim) {
    return 1.5 * fmax(sim->settings->metre, sim->terrain.spacing);
}

static inline double sim_between(dr_range range, double share) {
    return range.low + share * (range.high - range.low);
}

static inline dr_point sim_place_of(const director_marker *marker) {
    return (dr_point){marker->x, marker->y, marker->z};
}

/* Whether bots and towers attack it. */
static inline bool sim_is_target(const sim_agent *agent) {
    return agent->id && (agent->kind->role == SIM_FIGHTER || agent->kind->role == SIM_MARCHER);
}

#define SIM_EYE_METRES 1.6
/* How far off director.sim may be about people, as a factor either way. */
#define SIM_WIDEST_MISJUDGING 1.5

/* From the eyes of someone at one point to those of someone at another. */
static inline bool sim_sees(const dr_sim *sim, dr_point from, dr_point to) {
    double eye = sim->terrain.has_heights ? SIM_EYE_METRES * sim->settings->metre : 0;
    from.z += eye;
    to.z += eye;
    return director_sees(sim->match, SIM_XYZ(from), SIM_XYZ(to));
}

static inline bool sim_agent_sees(const dr_sim *sim, const sim_agent *agent, const sim_bot *bot,
                                  double range) {
    return dr_distance(agent->walker.at, bot->walker.at) <= range &&
           sim_sees(sim, agent->walker.at, bot->walker.at);
}

static inline double sim_stride(const dr_sim *sim, const sim_agent *agent, double dt) {
    return sim_between(agent->kind->speed, agent->pace) * dt * agent->scale.speed *
           (sim->state.time < agent->slow_until ? 0.5 : 1);
}

/* ---- sim.c ---- */

/* Remembers the first failure of a call into the director. */
void dr_sim_note(dr_sim *sim, director_status status);
/* Removes the last bot. Telling the director is up to the caller. */
void dr_sim_drop_bot(dr_sim *sim);
void dr_sim_release_state(dr_sim *sim, sim_state *state);
/* Begins again if the match has been given another level. */
void dr_sim_notice_new_level(dr_sim *sim);
/* Starts the call in progress, and ends it with its status. */
void dr_sim_begin(dr_sim *sim);
director_status dr_sim_end(dr_sim *sim);
director_status dr_sim_fail(dr_sim *sim, director_status status, const char *format, ...)
    DR_PRINTF(3, 4);

/* ---- facts.c. `bot` may be NULL for a fact of the world. ---- */

director_value dr_sim_get(dr_sim *sim, sim_bot *bot, const sim_declared_fact *fact);
double dr_sim_get_number(dr_sim *sim, sim_bot *bot, const sim_declared_fact *fact);
double dr_sim_ceiling(dr_sim *sim, sim_bot *bot, const sim_declared_fact *fact);
void dr_sim_set(dr_sim *sim, sim_bot *bot, const sim_declared_fact *fact, director_value value);
/* Stays between 0 and the fact's ceiling. */
void dr_sim_add(dr_sim *sim, sim_bot *bot, const sim_declared_fact *fact, double amount);

/* ---- reactions.c ---- */

bool dr_sim_holds(dr_sim *sim, sim_bot *bot, const sim_effect *effect);
/* `bot` may be NULL only if the effect is not personal. */
void dr_sim_apply(dr_sim *sim, sim_bot *bot, const sim_effect *effect);
/* Runs the reactions on "name" and "name:subject". `subject` and `bot` may be NULL. */
void dr_sim_happen(dr_sim *sim, const char *name, const char *subject, sim_bot *bot);
/* The same for a subject with a second name. */
void dr_sim_happen_to(dr_sim *sim, const char *name, const char *subject, const char *alias,
                      sim_bot *bot);
/* Whether a reaction's `on`, which may be NULL, is "name" or "name:subject". */
bool dr_sim_matches(const char *on, const char *name, const char *subject);
/* Posts an event to the director. `bot` and `agent` may be NULL. */
void dr_sim_post(dr_sim *sim, const char *name, const sim_bot *bot, const sim_agent *agent,
                 double amount);
/* Tells both the director and the reactions of something that an agent did. */
void dr_sim_announce(dr_sim *sim, const char *name, sim_bot *bot, const sim_agent *agent);
/* For a match that others have played so far: puts each timer where it might have got to. */
void dr_sim_guess_timers(dr_sim *sim, const director_value *history);
/* Runs the reactions that wait for a time or a condition. */
void dr_sim_step_reactions(dr_sim *sim);

/* ---- walking.c ---- */

/* Units of work for a route. */
enum { SIM_LOCAL_SEARCH = 100000, SIM_WIDE_SEARCH = 200000000 };

/* Walks up to `distance` toward a point, and gives what is left over on arriving. */
double dr_sim_walk(dr_sim *sim, sim_walker *walker, dr_point to, double distance, uint32_t budget);
/* Backs away from a point, along walls if it must. */
void dr_sim_retreat(dr_sim *sim, sim_walker *walker, dr_point from, double distance);
void dr_sim_teleport(sim_walker *walker, dr_point to);
/* An open spot up to `radius` away on each axis. */
dr_point dr_sim_spot_near(dr_sim *sim, dr_random *random, dr_point centre, double radius);

/* ---- quest.c ---- */

/* Puts the team at the level's start, before its first objective. */
void dr_sim_begin_quest(dr_sim *sim);
/* Forgets the goal, so that the next step picks one and plans a trail from this point. */
void dr_sim_resume_quest(dr_sim *sim, dr_point from);
/* Picks the goal at once, for a team that is already on its way, and keeps the checkpoint. */
void dr_sim_join_quest(dr_sim *sim, dr_point from);
void dr_sim_step_quest(dr_sim *sim, double dt);
void dr_sim_follow_trail(dr_sim *sim, sim_bot *bot, double distance);
/* How far a bot has to go. */
double dr_sim_distance_left(const dr_sim *sim, const sim_bot *bot);

/* ---- whereabouts.c ---- */

/* Sets the quest's objective and checkpoint, for a match that others have played so far. */
void dr_sim_guess_objective(dr_sim *sim, const sim_walker *leader, const director_value *history);

/* ---- markers.c ---- */

/* The next marker with a tag or name from `*index` on, or NULL. */
const director_marker *dr_sim_next_marker(const dr_sim *sim, const char *tag, size_t *index);
/* The index of the objective's next marker that the quest has not visited, or -1. */
int32_t dr_sim_choose_marker(dr_sim *sim, const sim_objective *objective);
/* The nearest marker with a tag or name, or NULL. */
const director_marker *dr_sim_nearest_marker(const dr_sim *sim, const char *tag, dr_point point);
/* Lists the circuit and the landmarks, after the level or the settings have changed. */
void dr_sim_survey(dr_sim *sim);
/* Sets off "reach" when a bot comes to a landmark. */
void dr_sim_notice_landmarks(dr_sim *sim, sim_bot *bot);
/* The stop on the circuit that lies next for a racer that appears at a point. */
uint32_t dr_sim_join_circuit(const dr_sim *sim, dr_point point);

/* ---- start.c ---- */

dr_point dr_sim_start(dr_sim *sim);

/* ---- combat.c ---- */

typedef struct sim_shot {
    dr_point from;
    double damage, splash, slow;
} sim_shot;

/* What growth multiplies a figure by, given that figure's share. */
double dr_sim_grown(dr_sim *sim, sim_bot *bot, const sim_growth *growth, double share);
/* The bot's skill decides whether it hits, and the bot gets the kills. */
void dr_sim_shoot(dr_sim *sim, sim_bot *bot, sim_agent *target, sim_shot shot);
void dr_sim_step_towers(dr_sim *sim, double dt);

/* ---- stealth.c ---- */

/* Whether hiding took up the bot's legs. */
bool dr_sim_take_cover(dr_sim *sim, sim_bot *bot, double stride);
void dr_sim_unhide(dr_sim *sim, sim_bot *bot);
/* The nearest standing bot that is not hidden, or NULL. */
sim_bot *dr_sim_nearest_exposed(dr_sim *sim, dr_point point);
/* Updates what a fighter knows, and gives the bot that it can go straight for, or NULL. */
sim_bot *dr_sim_perceive(dr_sim *sim, sim_agent *agent, sim_bot *nearest, double dt);
/* Walks from spot to spot about a place. */
void dr_sim_search(dr_sim *sim, sim_agent *agent, dr_point place, double radius, double dt);

/* ---- bots.c and health.c ---- */

void dr_sim_step_bot(dr_sim *sim, sim_bot *bot, double dt);
/* The nearest enemy in sight that is in range, or that has the bot in its own; or NULL. */
sim_agent *dr_sim_find_enemy(dr_sim *sim, sim_bot *bot);
void dr_sim_report_bot(dr_sim *sim, const sim_bot *bot);
/* The nearest bot in a condition, or NULL. */
sim_bot *dr_sim_nearest_bot(dr_sim *sim, dr_point point, sim_condition condition);
/* `by` may be NULL. */
void dr_sim_hurt(dr_sim *sim, sim_bot *bot, const sim_agent *by, double damage);
/* Brings a bot down, up or back, as its health and the time say. */
void dr_sim_step_health(dr_sim *sim, sim_bot *bot);
/* Gives a bot its full health, standing. */
void dr_sim_restore_health(dr_sim *sim, sim_bot *bot);

/* ---- commands.c and agents.c ---- */

void dr_sim_obey(dr_sim *sim, const director_command *command);
/* Never NULL. */
const sim_kind *dr_sim_find_kind(const dr_sim *sim, director_key name);
/* Drops an agent from the game. Telling the director is up to the caller. */
void dr_sim_forget_agent(dr_sim *sim, sim_agent *agent);
void dr_sim_step_agents(dr_sim *sim, double dt);

#endif
