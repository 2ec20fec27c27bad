/* Each marker has a rank, and the next is the least above the last. Among a few, all are compared.
 * Among many, only those near the players are, or else they are shuffled. */
#include "core/spawn/marker_order.h"

#include "core/spawn/population.h"

enum { FEW_MARKERS = 256, WORK_PER_SHUFFLED = 4, FIRST_REACH_SPACINGS = 16 };

typedef struct ranked {
    double rank;
    uint32_t index;
} ranked;

typedef struct ranking {
    const director_level *level;
    const char *tag;
    const dr_player *near; /* NULL for the seeded order */
    uint64_t seed;
    const dr_agents *holders; /* of markers to pass over; may be NULL */
    ranked last, next;
    uint32_t held;
    int64_t work;
} ranking;

static bool comes_before(ranked a, ranked b) {
    return a.rank < b.rank || (a.rank == b.rank && a.index < b.index);
}

static void rank_marker(ranking *self, uint32_t index) {
    dr_point position = dr_marker_position(&self->level->markers.items[index]);
    ranked marker = {self->near ? dr_distance_squared(position, self->near->position)
                                : (double)(dr_mix(self->seed + index) >> 11),
                     index};
    self->work++;
    if (comes_before(self->last, marker) && comes_before(marker, self->next))
        self->next = marker;
}

/* Gives the number of tagged markers that it met. */
static uint32_t rank_around(ranking *self, dr_point centre, double reach) {
    uint32_t met = 0;
    dr_level_query query;
    dr_query_markers(&query, self->level, dr_bounds_around(centre, reach, 0), &self->work);
    for (const director_marker *marker; (marker = dr_next_marker(&query)) != NULL;) {
        if (!DR_IS_LABELLED(marker, self->tag))
            continue;
        uint32_t index = (uint32_t)(marker - self->level->markers.items);
        if (self->holders && dr_agents_hold_marker(self->holders, index))
            self->held++;
        else
            rank_marker(self, index);
        met++;
    }
    return met;
}

static void rank_outward(ranking *self, uint32_t tagged, double spacing) {
    double passed = sqrt(fmax(self->last.rank, 0)), further = FIRST_REACH_SPACINGS * spacing;
    while (rank_around(self, self->near->position, passed + further) < tagged &&
           sqrt(self->next.rank) > passed + further) {
        further *= 2;
        self->held = 0;
    }
}

/* A place that lands past the end goes round again. */
static uint32_t shuffled_place(uint64_t seed, uint32_t place, uint32_t count) {
    int bits = 1;
    while (count >> bits)
        bits++;
    dr_permutation order = dr_permutation_of(seed, bits);
    do {
        place = (uint32_t)dr_permute(&order, place);
    } while (place >= count);
    return place;
}

/* The rank is then a place in the shuffle. A greater one is from a save with the other order. */
static void rank_shuffled(ranking *self, dr_labelled tagged) {
    uint32_t place = self->last.rank < tagged.count ? (uint32_t)(self->last.rank + 1) : 0;
    self->work += WORK_PER_SHUFFLED;
    if (place < tagged.count)
        self->next =
            (ranked){place, tagged.items[shuffled_place(self->seed, place, tagged.count)].index};
}

bool dr_marker_search_advance(const dr_spawn_scope *scope, dr_marker_search *search,
                              const dr_marker_query *query, dr_labelled tagged, dr_marker_pass pass,
                              int64_t *budget) {
    ranking self = {scope->space->level,
                    dr_services_name(&scope->services, query->tag),
                    dr_players_find(scope->players, query->near),
                    search->seed,
                    query->spread < 0 ? &scope->population->agents : NULL,
                    {search->rank, search->index},
                    {INFINITY, 0}};
    if (tagged.count <= FEW_MARKERS) {
        for (uint32_t i = 0; i < tagged.count; i++)
            rank_marker(&self, tagged.items[i].index);
    } else if (pass == DR_MARKERS_NEARBY) {
        for (uint32_t i = 0; i < scope->players->list.count; i++)
            if (scope->players->list.items[i].alive)
                rank_around(&self, scope->players->list.items[i].position, scope->area->despawn);
        search->left_some_out = true;
    } else if (self.near) {
        rank_outward(&self, tagged.count, scope->space->spacing);
    } else {
        rank_shuffled(&self, tagged);
    }
    *budget -= self.work;
    if (isinf(self.next.rank)) {
        search->refused[DR_REFUSED_TAKEN] += self.held;
        return false;
    }
    search->rank = self.next.rank;
    search->index = self.next.index;
    return true;
}
