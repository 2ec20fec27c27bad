#include "bindings/tools/sim/game.h"

#include <string.h>

/* Reactions may post events that set off others, even in a circle. */
enum { MAX_CHAIN = 8, MAX_CHAINED_IN_A_STEP = 1000 };

static bool term_holds(dr_sim *sim, sim_bot *bot, const sim_term *term) {
    director_value value = dr_sim_get(sim, bot, &term->fact);
    if (term->value.type == DIRECTOR_BOOLEAN)
        return director_as_boolean(&value, false) == term->value.as.boolean;
    if (term->value.type == DIRECTOR_STRING)
        return strcmp(director_as_string(&value, ""), term->value.as.string) == 0;
    double number = director_as_number(&value, NAN);
    return number >= term->range.low && number <= term->range.high;
}

bool dr_sim_holds(dr_sim *sim, sim_bot *bot, const sim_effect *effect) {
    SIM_EACH(const sim_term, term, effect->when) {
        if (!term_holds(sim, bot, term))
            return false;
    }
    return true;
}

/* Between whole bounds a fact draws a whole number: nobody mines 2.7 stones. */
static double draw_amount(dr_sim *sim, dr_range range) {
    if (range.low == range.high || range.low != floor(range.low) || range.high != floor(range.high))
        return dr_random_between(&sim->state.random, range);
    return range.low + floor(dr_random_unit(&sim->state.random) * (range.high - range.low + 1));
}

static void swing_doors(dr_sim *sim, const char *tag, bool open) {
    const director_marker *marker = NULL;
    /* A marker outside the level has no door. */
    for (size_t i = 0; (marker = dr_sim_next_marker(sim, tag, &i)); i++) {
        director_status status = director_set_door(sim->match, SIM_XYZ(*marker), open);
        dr_sim_note(sim, status == DIRECTOR_INVALID_ARGUMENT ? DIRECTOR_OK : status);
    }
    sim->state.quest.replan_at = 0;
}

static void affect_bot(dr_sim *sim, sim_bot *bot, const sim_effect *effect) {
    dr_random *random = &sim->state.random;
    double now = sim->state.time;
    bot->wait_until = fmax(bot->wait_until, now + dr_random_between(random, effect->wait));
    bot->slow_until = fmax(bot->slow_until, now + dr_random_between(random, effect->slow));
    dr_sim_hurt(sim, bot, NULL, dr_random_between(random, effect->hurt));
}

void dr_sim_post(dr_sim *sim, const char *name, const sim_bot *bot, const sim_agent *agent,
                 double amount) {
    director_event event;
    director_event_init(&event, sizeof event);
    event.name = name;
    event.player = sim_id(bot);
    event.agent = agent ? agent->id : 0;
    event.amount = amount;
    event.has_position = bot != NULL;
    if (bot) {
        event.x = bot->walker.at.x;
        event.y = bot->walker.at.y;
        event.z = bot->walker.at.z;
    }
    dr_sim_note(sim, director_post(sim->match, &event));
}

void dr_sim_announce(dr_sim *sim, const char *name, sim_bot *bot, const sim_agent *agent) {
    dr_sim_post(sim, name, bot, agent, 1);
    dr_sim_happen(sim, name, dr_name(&sim->names, agent->kind_name), bot);
}

void dr_sim_apply(dr_sim *sim, sim_bot *bot, const sim_effect *effect) {
    SIM_EACH(const sim_term, term, effect->set) {
        bool numeric = term->value.type == DIRECTOR_NIL;
        dr_sim_set(sim, bot, &term->fact,
                   numeric ? director_number(draw_amount(sim, term->range)) : term->value);
    }
    SIM_EACH(const sim_term, term, effect->add) {
        dr_sim_add(sim, bot, &term->fact, draw_amount(sim, term->range));
    }
    if (effect->open)
        swing_doors(sim, effect->open, true);
    if (effect->close)
        swing_doors(sim, effect->close, false);
    if (bot)
        affect_bot(sim, bot, effect);
    if (effect->post) {
        dr_sim_post(sim, effect->post, bot, NULL, draw_amount(sim, effect->amount));
        dr_sim_happen(sim, effect->post, NULL, bot);
    }
}

static sim_timer *find_timer(dr_sim *sim, sim_ledger *ledger, uint32_t reaction) {
    if (!DR_RESERVE(&sim->memory, ledger->timers, reaction + 1))
        return NULL;
    while (ledger->timers.count <= reaction)
        ledger->timers.items[ledger->timers.count++] =
            (sim_timer){-1, dr_random_unit(&sim->state.random)};
    return &ledger->timers.items[reaction];
}

static bool is_due(const dr_sim *sim, const sim_reaction *reaction, const sim_timer *timer) {
    double now = sim->state.time + 1e-6;
    if (timer->last < 0)
        return now >= sim_between(reaction->first, timer->draw);
    return !reaction->once && now >= timer->last + sim_between(reaction->cooldown, timer->draw);
}

/* A timer runs on whether or not its reaction fires; a cooldown starts only when it does. */
static void try_reaction(dr_sim *sim, uint32_t index, sim_bot *bot, bool personal) {
    const sim_reaction *reaction = &sim->settings->reactions[index];
    sim_timer *timer = find_timer(sim, personal ? &bot->ledger : &sim->state.world, index);
    if (!timer || !is_due(sim, reaction, timer))
        return;
    bool holds = dr_sim_holds(sim, bot, &reaction->effect);
    bool fires = holds && dr_random_unit(&sim->state.random) < reaction->chance;
    bool spent = reaction->every.high > 0 || (holds && !reaction->on);
    if (fires || (spent && !reaction->once))
        *timer = (sim_timer){sim->state.time, dr_random_unit(&sim->state.random)};
    if (fires)
        dr_sim_apply(sim, bot, &reaction->effect);
}

static void react(dr_sim *sim, uint32_t index, sim_bot *bot) {
    bool personal = dr_sim_is_personal(&sim->settings->reactions[index].effect);
    if (bot || !personal) {
        try_reaction(sim, index, bot, personal);
        return;
    }
    SIM_EACH(sim_bot, each, sim->state.bots) {
        if (each->condition == SIM_STANDING)
            try_reaction(sim, index, each, true);
    }
}

bool dr_sim_matches(const char *on, const char *name, const char *subject) {
    if (!on || on[0] != name[0])
        return false;
    size_t length = strlen(name);
    if (strncmp(on, name, length) != 0)
        return false;
    return !on[length] || (subject && on[length] == ':' && strcmp(on + length + 1, subject) == 0);
}

void dr_sim_happen_to(dr_sim *sim, const char *name, const char *subject, const char *alias,
                      sim_bot *bot) {
    if (sim->reaction_depth >= MAX_CHAIN ||
        (sim->reaction_depth > 0 && ++sim->reaction_count > MAX_CHAINED_IN_A_STEP))
        return;
    SIM_EACH(const char *const, on, sim->settings->ends_on) {
        if (!sim->state.ending &&
            (dr_sim_matches(*on, name, subject) || dr_sim_matches(*on, name, alias)))
            sim->state.ending = dr_intern(&sim->names, *on);
    }
    sim->reaction_depth++;
    for (uint32_t i = 0; i < sim->settings->reaction_count; i++) {
        const char *on = sim->settings->reactions[i].on;
        if (dr_sim_matches(on, name, subject) || (alias && dr_sim_matches(on, name, alias)))
            react(sim, i, bot);
    }
    sim->reaction_depth--;
}

void dr_sim_happen(dr_sim *sim, const char *name, const char *subject, sim_bot *bot) {
    dr_sim_happen_to(sim, name, subject, NULL, bot);
}

/* A reaction that posts an event last fired when that was last posted. A timer is run on
 * from there, or from the start of the match, with no effects. Of reactions that fire once,
 * only one that needs nothing but the time is sure to have fired. */
static void guess_timer(dr_sim *sim, sim_ledger *ledger, uint32_t index,
                        const director_value *history) {
    const sim_reaction *reaction = &sim->settings->reactions[index];
    sim_timer *timer = find_timer(sim, ledger, index);
    bool timed = reaction->once ? reaction->effect.when.count == 0 : reaction->every.high > 0;
    if (!timer)
        return;
    timer->draw = dr_random_unit(&sim->state.random);
    timer->last = reaction->effect.post ? sim_latest(history, reaction->effect.post) : -1;
    if (reaction->on || !timed)
        return;
    double first = timer->last >= 0 ? timer->last : sim_between(reaction->first, timer->draw);
    if (first >= sim->state.time)
        return;
    for (timer->last = first; !reaction->once;) {
        timer->draw = dr_random_unit(&sim->state.random);
        double next =
            timer->last + fmax(sim_between(reaction->cooldown, timer->draw), sim->settings->step);
        if (next >= sim->state.time)
            return;
        timer->last = next;
    }
}

void dr_sim_guess_timers(dr_sim *sim, const director_value *history) {
    const director_value *players = director_field(history, "players");
    for (uint32_t i = 0; i < sim->settings->reaction_count; i++) {
        bool personal = dr_sim_is_personal(&sim->settings->reactions[i].effect);
        for (uint32_t bot = 0; bot < (personal ? sim->state.bots.count : 1); bot++)
            guess_timer(sim, personal ? &sim->state.bots.items[bot].ledger : &sim->state.world, i,
                        personal ? director_item(players, bot) : history);
    }
}

void dr_sim_step_reactions(dr_sim *sim) {
    for (uint32_t i = 0; i < sim->settings->reaction_count; i++) {
        if (!sim->settings->reactions[i].on)
            react(sim, i, NULL);
    }
    sim->reaction_count = 0;
}
