#include "bindings/tools/sim/game.h"

#include <string.h>

static sim_fact *find(dr_sim *sim, sim_bot *bot, director_key name) {
    SIM_EACH(sim_fact, fact, (bot ? &bot->ledger : &sim->state.world)->facts) {
        if (fact->name == name)
            return fact;
    }
    return NULL;
}

static sim_fact *find_or_add(dr_sim *sim, sim_bot *bot, director_key name) {
    sim_ledger *ledger = bot ? &bot->ledger : &sim->state.world;
    sim_fact *fact = find(sim, bot, name);
    if (!fact && (fact = DR_PUSH(&sim->memory, ledger->facts)))
        fact->name = name;
    return fact;
}

director_value dr_sim_get(dr_sim *sim, sim_bot *bot, const sim_declared_fact *fact) {
    const sim_fact *changed = find(sim, fact->personal ? bot : NULL, fact->name);
    return changed ? changed->value : fact->initial;
}

double dr_sim_get_number(dr_sim *sim, sim_bot *bot, const sim_declared_fact *fact) {
    director_value value = dr_sim_get(sim, bot, fact);
    return director_as_number(&value, 0);
}

double dr_sim_ceiling(dr_sim *sim, sim_bot *bot, const sim_declared_fact *fact) {
    const sim_fact *changed = find(sim, fact->personal ? bot : NULL, fact->ceiling);
    return director_as_number(changed ? &changed->value : NULL, fact->initial_ceiling);
}

void dr_sim_set(dr_sim *sim, sim_bot *bot, const sim_declared_fact *fact, director_value value) {
    sim_bot *owner = fact->personal ? bot : NULL;
    sim_fact *kept = find_or_add(sim, owner, fact->name);
    if (!kept || kept->pinned)
        return;
    /* Rules print and index with facts, where 3 is not 3.0. */
    if (value.type == DIRECTOR_NUMBER && fabs(value.as.number) < 1e15 &&
        value.as.number == floor(value.as.number))
        value = director_integer((int64_t)value.as.number);
    kept->value = value;
    const char *name = dr_name(&sim->names, fact->name);
    dr_sim_note(sim, director_set_fact(sim->match, sim_id(owner), name, value));
}

void dr_sim_add(dr_sim *sim, sim_bot *bot, const sim_declared_fact *fact, double amount) {
    const sim_declared_fact *health = &sim->settings->health;
    double ceiling = dr_sim_ceiling(sim, bot, fact->name == health->name ? health : fact);
    double old = dr_sim_get_number(sim, bot, fact);
    double sum = fmax(fmin(old, 0), fmin(old + amount, fmax(old, ceiling)));
    if (sum != old)
        dr_sim_set(sim, bot, fact, director_number(sum));
}

director_status dr_sim_pin_fact(dr_sim *sim, director_player_id bot, const char *name,
                                director_value value) {
    dr_sim_begin(sim);
    sim_bot *owner = sim_find_bot(sim, bot);
    if (bot != DIRECTOR_WORLD && !owner)
        return dr_sim_fail(sim, DIRECTOR_NOT_FOUND, "there is no bot %lld", (long long)bot);
    if (value.type == DIRECTOR_NIL) {
        sim_fact *pinned = name ? find(sim, owner, dr_find_name(&sim->names, name)) : NULL;
        if (pinned)
            pinned->pinned = false;
        return DIRECTOR_OK;
    }
    dr_sim_note(sim, director_set_fact(sim->match, bot, name, value));
    sim_fact *fact = sim->status ? NULL : find_or_add(sim, owner, dr_intern(&sim->names, name));
    if (fact && value.type == DIRECTOR_STRING) {
        char text[DR_MAX_NAME + 1];
        dr_format(text, sizeof text, "%.*s", (int)value.count, value.as.string);
        value = director_string(dr_name(&sim->names, dr_intern(&sim->names, text)));
    }
    if (fact)
        *fact = (sim_fact){fact->name, value, true};
    return dr_sim_end(sim);
}

void dr_sim_each_pin(const dr_sim *sim,
                     void (*visit)(void *user, director_player_id bot, const char *name),
                     void *user) {
    for (uint32_t bot = 0; bot <= sim->state.bots.count; bot++) {
        const sim_ledger *ledger = bot ? &sim->state.bots.items[bot - 1].ledger : &sim->state.world;
        SIM_EACH(const sim_fact, fact, ledger->facts) {
            if (fact->pinned)
                visit(user, bot ? sim->state.bots.items[bot - 1].id : DIRECTOR_WORLD,
                      dr_name(&sim->names, fact->name));
        }
    }
}
