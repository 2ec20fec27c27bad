/* A search is a list of stages, from the most preferred locations to any at all. A stage makes one
 * pass around each viewer it applies to, and only the last need try every location. A kind with a
 * `size` goes through the stages in up to three rounds, one for each dr_size_rule. */
#include "core/placement/fairness.h"
#include "core/placement/zones.h"

#include <assert.h>

enum { WORK_PER_EARLIER_PASS = 3, WORK_PER_VIEWER = 2, CLOSE = 6, WIDE = 32 };
/* A search that fills the flood also looks ahead once it has waited PATIENCE calls. If the level
 * changes or the player outruns it MOST_RESTARTS times over, the search does without. */
enum { PATIENCE = 4, MOST_RESTARTS = 8 };
/* Members of a batch. */
enum { WORTH_A_FLOOD = 256 };

typedef struct stage {
    int32_t near_anchor; /* spacings from the anchor; 0 shuffles the viewer's surroundings */
    bool favoured, directed;
} stage;

/* Their order is in users' saves. */
static const stage stages[] = {
    {.near_anchor = CLOSE}, {.near_anchor = WIDE}, {.favoured = true, .directed = true},
    {.favoured = true},     {.directed = true},    {0},
};

/* A search's `stage` counts on through its rounds. */
enum { STAGES = DR_COUNT_OF(stages), LAST_STAGE = STAGES - 1, ROUNDS = DR_SIZE_ONLY_FITS + 1 };

typedef struct searcher {
    dr_search *search;
    dr_search_place *at; /* the search's own place, or the one ahead */
    const dr_surroundings *surroundings;
    const dr_placement_query *query;
    uint32_t first; /* the viewer to favour */
    uint32_t guide; /* the viewer by whom ahead and behind are judged */
    bool by_flow;
    dr_location anchor, found;
    uint64_t past_waiting; /* the cursor after a candidate that waits for the flood */
    dr_fairness fairness;
} searcher;

dr_search dr_search_begin(uint64_t seed) {
    return (dr_search){.seed = seed};
}

bool dr_search_has_strayed(const dr_search *search) {
    return stages[search->at.stage % STAGES].near_anchor != CLOSE;
}

bool dr_search_has_left_anchor(const dr_search *search) {
    return !stages[search->at.stage % STAGES].near_anchor;
}

static void visit_search_place(dr_search_place *place, dr_visitor *visitor) {
    dr_visit_count(visitor, "stage", &place->stage, ROUNDS * STAGES);
    dr_visit_count(visitor, "turn", &place->turn, DR_MAX_PLAYERS);
    dr_visit_bits(visitor, "cursor", &place->cursor);
}

static void visit_waiting(dr_search *search, dr_visitor *visitor) {
    if (!visitor->reading && !search->waited && !search->flooded_for)
        return;
    dr_visit_enter(visitor, "ahead");
    visit_search_place(&search->ahead, visitor);
    dr_visit_leave(visitor);
    dr_visit_count(visitor, "waited", &search->waited, INT32_MAX);
    dr_visit_count(visitor, "restarts", &search->restarts, MOST_RESTARTS);
    dr_visit_count(visitor, "flooded_for", &search->flooded_for, DR_MAX_PLAYERS);
}

dr_search dr_search_after(const dr_search *search) {
    return (dr_search){search->seed, .at = search->at};
}

void dr_search_visit(dr_search *search, dr_visitor *visitor) {
    static const char *const fields[DR_REFUSAL_COUNT] = {
        "eligible",    "blocked", "no_spawn", "no_room", "too_near", "too_far", "in_view",
        "unreachable", "zone",    "flow",     "taken",   "avoided",  "vetoed",  "seen_lately",
        "soon_seen",   "by_host", "awaited",  "wet",     "dry"};
    dr_visit_bits(visitor, "seed", &search->seed);
    visit_search_place(&search->at, visitor);
    visit_waiting(search, visitor);
    dr_visit_enter(visitor, "refused");
    for (int i = DR_ELIGIBLE + 1; i < DR_REFUSAL_COUNT; i++)
        if (visitor->reading || i <= DR_REFUSED_VETOED || search->refused[i])
            dr_visit_count(visitor, fields[i], &search->refused[i], UINT32_MAX);
    dr_visit_leave(visitor);
}

static uint32_t viewer_at(const searcher *self, uint32_t turn) {
    uint32_t viewer = self->first + turn, count = self->surroundings->viewer_count;
    return viewer < count ? viewer : viewer - count;
}

static bool is_in_party(searcher *self, uint32_t viewer) {
    dr_fairness *fairness = &self->fairness;
    const dr_viewer *viewers = self->surroundings->viewers;
    /* A viewer's location is near it, so one that is far off need not be located. */
    double far = 2 * (self->surroundings->area.radius + fairness->space->spacing);
    if (fabs(viewers[viewer].position.x - viewers[self->first].position.x) > far ||
        fabs(viewers[viewer].position.y - viewers[self->first].position.y) > far)
        return false;
    return viewer == self->first ||
           dr_fairness_is_within(fairness, self->first,
                                 &dr_fairness_viewer(fairness, viewer)->location,
                                 self->surroundings->area.radius);
}

/* Ahead is ahead of a party's leader, and behind is behind its last. */
static void choose_guide(searcher *self) {
    const dr_viewer *viewers = self->surroundings->viewers;
    const director_level *level = self->fairness.space->level;
    uint32_t count = self->surroundings->viewer_count;
    self->guide = self->first = count ? self->query->first_viewer % count : 0;
    self->by_flow = count && level && level->has_exit && viewers[self->first].flow >= 0;
    for (uint32_t i = 0; self->by_flow && self->query->direction != DR_ANYWHERE && i < count; i++) {
        double lead = viewers[i].flow - viewers[self->guide].flow;
        if (viewers[i].flow >= 0 && (self->query->direction == DR_AHEAD ? lead > 0 : lead < 0) &&
            is_in_party(self, i))
            self->guide = i;
    }
}

static bool lies_in_direction(searcher *self, const dr_location *at) {
    const dr_viewer *guide = &self->surroundings->viewers[self->guide];
    double lead;
    if (self->by_flow) {
        double flow = dr_fairness_flow(&self->fairness, at);
        lead = flow < 0 ? 0 : flow - guide->flow;
    } else {
        lead = (at->position.x - guide->position.x) * guide->heading_x +
               (at->position.y - guide->position.y) * guide->heading_y;
    }
    return self->query->direction == DR_AHEAD ? lead > 0 : lead < 0;
}

static bool was_in_earlier_pass(searcher *self, const dr_location *at) {
    const dr_surroundings *surroundings = self->surroundings;
    for (uint32_t turn = 0; turn < self->at->turn && turn < surroundings->viewer_count; turn++) {
        self->fairness.work.done += WORK_PER_EARLIER_PASS;
        if (dr_fairness_is_within(&self->fairness, viewer_at(self, turn), at,
                                  surroundings->area.radius))
            return true;
    }
    return false;
}

static bool suits_stage(searcher *self, const stage *now, const dr_location *at) {
    return (!now->directed || lies_in_direction(self, at)) &&
           (!now->favoured || dr_fairness_zones(&self->fairness, at) & DR_ZONE_FAVOURS);
}

static bool is_looking_ahead(const searcher *self) {
    return self->at == &self->search->ahead;
}

static bool must_wait(const searcher *self) {
    return self->fairness.ways.is_undecided && !is_looking_ahead(self) &&
           self->search->restarts < MOST_RESTARTS;
}

/* Only the last stage counts refusals, so that they add up to locations and not to tries. */
static bool try_candidate(searcher *self, const stage *now, dr_candidate *candidate) {
    if (candidate->missed || !suits_stage(self, now, &candidate->at))
        return false;
    dr_refusal refusal = dr_fairness_try(&self->fairness, candidate);
    if (refusal == DR_ELIGIBLE)
        return true;
    if (now == &stages[LAST_STAGE] && refusal != DR_REFUSED_TOO_FAR && !must_wait(self) &&
        !is_looking_ahead(self) && !was_in_earlier_pass(self, &candidate->at))
        self->search->refused[refusal] += self->search->refused[refusal] < UINT32_MAX;
    return false;
}

static dr_search_result run_pass(searcher *self, const stage *now) {
    const dr_space *space = self->fairness.space;
    dr_work *work = &self->fairness.work;
    dr_ways *ways = &self->fairness.ways;
    uint32_t target = (uint32_t)(self->fairness.target + 1);
    uint32_t in_bulk = now->near_anchor ? self->query->in_bulk : 0;
    ways->trusts_flood = is_looking_ahead(self) || self->search->flooded_for == target || in_bulk;
    ways->prefers_flood = in_bulk > WORTH_A_FLOOD;
    ways->spares_flood = now->near_anchor;
    dr_candidate batch[DR_CANDIDATE_BATCH];
    for (uint32_t count; (count = space->type->candidates(space, self->at->cursor, batch)) > 0;) {
        assert(count <= DR_CANDIDATE_BATCH);
        for (dr_candidate *candidate = batch; candidate < batch + count; candidate++) {
            work->done += candidate->work;
            ways->is_undecided = false;
            bool is_fair = try_candidate(self, now, candidate);
            if (ways->has_begun && ways->trusts_flood)
                self->search->flooded_for = target;
            if (must_wait(self)) {
                self->past_waiting = candidate->next;
                return DR_STILL_SEARCHING;
            }
            self->at->cursor = candidate->next;
            ways->resumes = false;
            if (is_fair) {
                self->found = candidate->at;
                return DR_FOUND;
            }
            if (work->done >= work->allowed)
                return DR_STILL_SEARCHING;
        }
    }
    return DR_NO_CELL;
}

static dr_search_result pass_around_viewer(searcher *self, const stage *now, uint32_t viewer) {
    dr_fairness *fairness = &self->fairness;
    dr_sampling sampling = {DR_SHUFFLED,
                            &dr_fairness_viewer(fairness, viewer)->location,
                            self->search->seed,
                            .radius = self->surroundings->area.radius,
                            .within = now->favoured ? &fairness->favoured : NULL,
                            .exhaustive = now == &stages[LAST_STAGE],
                            .on_one_floor = is_looking_ahead(self),
                            .cursor = self->at->cursor};
    dr_fairness_begin_pass(fairness, (int32_t)viewer, &sampling);
    return run_pass(self, now);
}

static dr_search_result pass_from_anchor(searcher *self, const stage *now, int32_t target,
                                         double spacings) {
    dr_sampling sampling = {DR_NEAREST_FIRST, &self->anchor, self->search->seed,
                            .spacings = spacings, .cursor = self->at->cursor};
    dr_fairness_begin_pass(&self->fairness, target, &sampling);
    self->fairness.together =
        now->near_anchor == CLOSE && !(self->anchor.flags & DIRECTOR_CELL_BLOCKED);
    return run_pass(self, now);
}

static dr_search_result pass_near_anchor(searcher *self, const stage *now) {
    const dr_surroundings *surroundings = self->surroundings;
    uint32_t viewer =
        (dr_fairness_nearest_viewer(&self->fairness, &self->anchor) + self->at->turn) %
        surroundings->viewer_count;
    double width = fmin(2 * self->fairness.body.radius / surroundings->space->spacing, WIDE);
    double spacings = now->near_anchor + 2 * (fmax(self->fairness.size, width) - 1);
    if (!dr_fairness_is_within(&self->fairness, viewer, &self->anchor,
                               surroundings->area.radius + spacings * surroundings->space->spacing))
        return DR_NO_CELL;
    return pass_from_anchor(self, now, (int32_t)viewer, spacings);
}

static dr_search_result pass(searcher *self, const stage *now) {
    uint32_t viewer = viewer_at(self, self->at->turn);
    if (now->near_anchor)
        return pass_near_anchor(self, now);
    if (now->favoured && !is_in_party(self, viewer))
        return DR_NO_CELL;
    return pass_around_viewer(self, now, now->directed && !now->favoured ? self->guide : viewer);
}

static uint32_t passes_of(const searcher *self, const stage *now) {
    const dr_placement_query *query = self->query;
    const director_level *level = self->fairness.space->level;
    uint32_t count = self->surroundings->viewer_count;
    if ((now->near_anchor && !query->has_anchor) ||
        (now->directed && query->direction == DR_ANYWHERE) ||
        (now->favoured && !(level && (level->has_favoured_zones || query->favour.count))))
        return 0;
    return now->directed && !now->favoured && count ? 1 : count;
}

static dr_search_result run_stages(searcher *self, int64_t budget) {
    dr_search_place *at = self->at;
    for (uint32_t end = at->stage / STAGES * STAGES + STAGES; at->stage < end;
         at->stage++, at->turn = 0) {
        const stage *now = &stages[at->stage % STAGES];
        for (; at->turn < passes_of(self, now); at->turn++, at->cursor = 0) {
            if (self->fairness.work.done >= budget)
                return DR_STILL_SEARCHING;
            dr_search_result result = pass(self, now);
            if (result != DR_NO_CELL)
                return result;
        }
        at->cursor = 0;
    }
    return DR_NO_CELL;
}

/* The middle round can find nothing new unless the walk was in the way. */
static bool relax_size(dr_search *search, uint32_t round) {
    if (round >= DR_SIZE_ONLY_FITS)
        return false;
    round = search->refused[DR_REFUSED_UNREACHABLE] ? round + 1 : DR_SIZE_ONLY_FITS;
    *search = (dr_search){search->seed, .at.stage = round * STAGES};
    return true;
}

static dr_search_result run_rounds(searcher *self, int64_t budget) {
    double pinned = self->query->pinned_within / self->surroundings->space->spacing;
    for (;;) {
        uint32_t round = self->at->stage / STAGES;
        if (self->fairness.size > 1 && round < ROUNDS)
            self->fairness.size_rule = (dr_size_rule)round;
        dr_search_result result =
            pinned > 0 ? pass_from_anchor(self, &stages[LAST_STAGE], DR_NO_TARGET, pinned)
                       : run_stages(self, budget);
        if (result != DR_NO_CELL || self->fairness.size == 1 || !relax_size(self->search, round))
            return result;
    }
}

/* Looking ahead keeps to the round, so that waiting never relaxes a kind's `size`. */
static bool has_more_ahead(const dr_search *search) {
    return search->ahead.stage / STAGES == search->at.stage / STAGES &&
           search->ahead.stage < ROUNDS * STAGES;
}

static dr_ways ways_for(const dr_search *search, dr_flood_rights rights) {
    bool may_fill = rights != DR_MAY_READ_FLOOD && search->restarts < MOST_RESTARTS;
    return (dr_ways){may_fill, may_fill && rights == DR_MAY_BEGIN_FLOOD,
                     .resumes = search->waited > 0,
                     .leaves_half = search->waited >= PATIENCE && has_more_ahead(search)};
}

static void note_flooding(searcher *self, dr_search_result result) {
    dr_search *search = self->search;
    const dr_ways *ways = &self->fairness.ways;
    bool waits = result == DR_STILL_SEARCHING && must_wait(self);
    if (search->restarts < MOST_RESTARTS && (ways->has_answer || !waits))
        search->restarts = 0;
    if (ways->has_answer || !waits)
        search->waited = 0;
    if (!search->waited)
        search->ahead =
            waits ? (dr_search_place){search->at.stage, search->at.turn, self->past_waiting}
                  : (dr_search_place){0};
    search->waited += waits && search->waited < INT32_MAX;
    search->restarts += waits && ways->has_begun;
    search->has_filled = ways->has_filled;
    search->needs_begin = waits && ways->needs_begin;
}

/* It keeps to a viewer's own floor, since only a flood finds a way between floors. It counts no
 * refusals, since the search itself will come to the same candidates. */
static dr_search_result look_ahead(searcher *self, int64_t budget) {
    dr_search *search = self->search;
    self->at = &search->ahead;
    self->fairness.ways = (dr_ways){0};
    if (!has_more_ahead(search) || run_stages(self, budget) != DR_FOUND)
        return DR_STILL_SEARCHING;
    search->at = search->ahead;
    search->waited = 0;
    return DR_FOUND;
}

static dr_spot search_describe(searcher *self) {
    const dr_location *at = &self->found;
    dr_spot spot = {at->position, HUGE_VAL, dr_fairness_flow(&self->fairness, at), true};
    if (self->surroundings->viewer_count == 0)
        return spot;
    uint32_t nearest = dr_fairness_nearest_viewer(&self->fairness, at);
    spot.nearest = sqrt(dr_fairness_distance_squared(&self->fairness, nearest, at));
    spot.viewer = self->fairness.target == DR_NO_TARGET ? nearest : (uint32_t)self->fairness.target;
    spot.in_direction = self->query->direction == DR_ANYWHERE || lies_in_direction(self, at);
    return spot;
}

/* Locations beyond `radius` go uncounted, unless there are no others. */
static void explain_empty_area(dr_search *search, const director_level *level) {
    for (int i = 0; i < DR_REFUSAL_COUNT; i++)
        if (search->refused[i])
            return;
    search->refused[DR_REFUSED_TOO_FAR] = level ? level->location_count : 1;
}

static bool holds_for(searcher *self, int32_t target) {
    dr_sampling sampling = {DR_SHUFFLED, &self->found, .radius = self->fairness.space->spacing};
    dr_fairness_begin_pass(&self->fairness, target, &sampling);
    return dr_fairness_check(&self->fairness, &(dr_candidate){self->found}) == DR_ELIGIBLE;
}

bool dr_search_confirm(const dr_surroundings *surroundings, const dr_placement_query *query,
                       dr_point point, int64_t *budget, dr_spot *spot) {
    searcher self;
    self.surroundings = surroundings;
    self.query = query;
    dr_fairness_begin(&self.fairness, surroundings, query, *budget);
    double height;
    self.found = dr_fairness_locate(&self.fairness, point, &height);
    self.found.position = (dr_point){
        point.x, point.y, query->body.moves & DIRECTOR_MOVES_FLY ? fmax(point.z, height) : height};
    choose_guide(&self);
    self.fairness.ways.may_fill = surroundings->flood_rights != DR_MAY_READ_FLOOD;
    self.fairness.ways.may_begin = surroundings->flood_rights == DR_MAY_BEGIN_FLOOD;
    bool pinned = query->pinned_within > 0, holds = pinned && holds_for(&self, DR_NO_TARGET);
    for (uint32_t turn = 0; !pinned && !holds && turn < surroundings->viewer_count; turn++) {
        uint32_t viewer = viewer_at(&self, turn);
        holds =
            dr_fairness_is_within(&self.fairness, viewer, &self.found, surroundings->area.radius) &&
            holds_for(&self, (int32_t)viewer);
    }
    if (holds) {
        *spot = search_describe(&self);
        spot->position = point;
    }
    *budget -= self.fairness.work.done;
    return holds;
}

dr_search_result dr_search_run(dr_search *search, const dr_surroundings *surroundings,
                               const dr_placement_query *query, int64_t *budget, dr_spot *spot) {
    if (*budget <= 0)
        return DR_STILL_SEARCHING;
    searcher self;
    self.search = search;
    self.at = &search->at;
    self.past_waiting = 0;
    self.surroundings = surroundings;
    self.query = query;
    dr_fairness_begin(&self.fairness, surroundings, query, *budget);
    if (query->has_anchor || query->pinned_within > 0)
        self.anchor = dr_fairness_locate(&self.fairness, query->anchor, NULL);
    choose_guide(&self);
    self.fairness.seed = search->seed;
    self.fairness.ways = ways_for(search, surroundings->flood_rights);
    dr_search_result result = run_rounds(&self, *budget);
    note_flooding(&self, result);
    if (search->waited && (!search->has_filled || search->waited > PATIENCE))
        result = look_ahead(&self, *budget);
    if (result == DR_FOUND)
        *spot = search_describe(&self);
    else if (result == DR_NO_CELL)
        explain_empty_area(search, surroundings->space->level);
    *budget -= self.fairness.work.done + WORK_PER_VIEWER * (int64_t)surroundings->viewer_count;
    return result;
}
