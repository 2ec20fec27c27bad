/* Placement: finding a fair place for a spawn near the players, within a counted budget of work. It
 * works in world points, on any kind of space. Everything that shapes a search's future is in
 * dr_search or in what the space saves. */
#ifndef DR_PLACEMENT_H
#define DR_PLACEMENT_H

#include "core/space/space.h"

enum { DR_MAX_PLAYERS = 64, DR_MAX_KIND_SIZE = 16 };

/* World units. */
typedef struct dr_area {
    double min, radius, sight, walk, despawn;
    double view_width, view_height; /* the camera of a player who has none; 0 for no camera */
    double eye;                     /* above a player's position, in a space that has heights */
    double unseen_for;    /* seconds for which a place that was in view stays out of use */
    double lookahead;     /* seconds of a player's running to allow for */
    double turn_margin;   /* radians added to each side of a cone */
    double grace;         /* seconds beyond `despawn` before an agent is far; NaN if not given */
    bool has_usual_sight; /* the rules gave no `sight` */
} dr_area;

/* The area as it applies in a space. */
static inline dr_area dr_area_in(const dr_space *space, dr_area area) {
    area.sight = area.has_usual_sight && space->sight.is_complete ? HUGE_VAL : area.sight;
    return area;
}

static inline bool dr_view_is_pitched(const director_view *view) {
    return view->pitch != 0 || view->vertical_cone != 0;
}

/* A living player. */
typedef struct dr_viewer {
    dr_point position;
    double facing;               /* radians */
    double heading_x, heading_y; /* a unit vector: the way it last moved, or else faces */
    double flow;                 /* negative if none */
    director_view view;
    director_player_id id;
} dr_viewer;

typedef struct dr_located_viewer {
    dr_point feet; /* its position, with a height that the level can explain */
    dr_location location;
} dr_located_viewer;

/* What searches have worked out, and may share for as long as nothing moves. */
typedef struct dr_findings {
    uint64_t located; /* a bit for each of `viewers` that has been worked out */
    dr_located_viewer viewers[DR_MAX_PLAYERS];
    const dr_viewer *last_located;
    uint32_t areas;      /* how often one was far from the last */
    uint64_t way_is_for; /* a key of the target and the body */
    dr_known_way way;
} dr_findings;

static inline void dr_findings_clear(dr_findings *findings) {
    findings->located = findings->way_is_for = 0;
    findings->last_located = NULL;
    findings->areas = 0;
    findings->way.length = HUGE_VAL;
}

struct dr_placement_query;

/* What a search may do with the space's one flood, beyond reading it. */
typedef enum dr_flood_rights {
    DR_MAY_BEGIN_FLOOD,
    DR_MAY_FILL_FLOOD,
    DR_MAY_READ_FLOOD
} dr_flood_rights;

/* All that a search looks at. Rebuilt for each call, since anything in it may have moved. */
typedef struct dr_surroundings {
    dr_space *space;
    dr_area area;
    const dr_viewer *viewers;
    uint32_t viewer_count;
    dr_occupants agents;
    const dr_point *avoided; /* spots where the host failed to place something */
    uint32_t avoided_count;
    /* The host's last word on a spot that passed everything else. May be NULL. */
    bool (*veto)(void *user, const director_candidate *candidate);
    void *veto_user;
    /* Where players have lately looked from, and may look from next. */
    const dr_viewer *past, *coming;
    uint32_t past_count, coming_count;
    /* The dr_refusal by which the host's checks rule a point out, if they do. May be NULL. */
    int (*excludes)(const void *user, const struct dr_placement_query *query, dr_point point,
                    int64_t *work);
    const void *excludes_user;
    dr_flood_rights flood_rights;
    dr_findings *findings; /* shared by the calls of one step; may be NULL */
} dr_surroundings;

typedef enum dr_direction { DR_ANYWHERE, DR_AHEAD, DR_BEHIND, DR_DIRECTION_COUNT } dr_direction;

/* Zone tags. */
typedef struct dr_tags {
    const char *const *items;
    uint32_t count;
} dr_tags;

/* What is to be placed. The same for every call of one search. */
typedef struct dr_placement_query {
    const char *kind;
    uint32_t size; /* spacings across */
    dr_tags only, forbid, favour;
    dr_direction direction; /* a preference: by flow, or by heading where the level has no exit */
    uint32_t first_viewer;  /* a preference: whose surroundings to try first */
    bool has_anchor; /* a preference: as near to `anchor` as can be, to keep a group together */
    dr_point anchor;
    /* When above 0, the location is instead the nearest valid one within this many world units of
     * `anchor`, and need not be within reach of a player. */
    double pinned_within;
    bool force; /* it may be near to players and in view */
    /* A last condition on the location's flow, which is negative where there is none. May be NULL.
     */
    bool (*accepts_flow)(void *user, double flow);
    void *accepts_user;
    dr_body body; /* as the rules gave it */
    /* How many are still to be placed by the anchor, when that must be quick; otherwise 0. */
    uint32_t in_bulk;
} dr_placement_query;

/* Why a location will not do. */
typedef enum dr_refusal {
    DR_ELIGIBLE,
    DR_REFUSED_BLOCKED,
    DR_REFUSED_NO_SPAWN,
    DR_REFUSED_NO_ROOM,
    DR_REFUSED_TOO_NEAR,
    DR_REFUSED_TOO_FAR,
    DR_REFUSED_IN_VIEW,
    DR_REFUSED_UNREACHABLE,
    DR_REFUSED_ZONE,
    DR_REFUSED_FLOW,
    DR_REFUSED_TAKEN,
    DR_REFUSED_AVOIDED,
    DR_REFUSED_VETOED,
    DR_REFUSED_SEEN_LATELY,
    DR_REFUSED_SOON_SEEN,
    DR_REFUSED_BY_HOST,
    DR_REFUSED_AWAITED,
    DR_REFUSED_WET, /* it is water, and the kind cannot swim */
    DR_REFUSED_DRY, /* the kind can only swim */
    DR_REFUSAL_COUNT
} dr_refusal;

/* "in view", "too near", "unreachable": reads after a number. */
const char *dr_refusal_text(dr_refusal refusal);

/* Where a search is to resume. */
typedef struct dr_search_place {
    uint32_t stage, turn;
    uint64_t cursor;
} dr_search_place;

/* Plain data: it may be copied, and needs no freeing. */
typedef struct dr_search {
    uint64_t seed;
    uint32_t refused[DR_REFUSAL_COUNT]; /* locations so far, by reason */
    dr_search_place at;
    /* While the candidate there waits for the flood, it looks on for one that needs none. */
    dr_search_place ahead;
    uint32_t waited;   /* calls in a row that ended so */
    uint32_t restarts; /* floods begun in those calls */
    /* The viewer, counted from 1, for whom it last began a flood. It accepts that flood's refusals
     * even when the player has moved on, or a starved search would do nothing but flood. */
    uint32_t flooded_for;
    /* Of the last call; not saved. */
    bool has_filled;  /* it put work into the flood */
    bool needs_begin; /* it waits for the right to begin one */
} dr_search;

typedef enum dr_search_result {
    DR_FOUND,
    DR_STILL_SEARCHING, /* the budget ran out; call again in the next step */
    DR_NO_CELL /* every location was tried; `refused` says why; start a new search to retry */
} dr_search_result;

typedef struct dr_spot {
    dr_point position; /* on the ground */
    double nearest;    /* world units in a straight line to the nearest viewer */
    double flow;       /* negative if none */
    bool in_direction; /* the direction was met */
    uint32_t viewer;   /* whom it can reach; the nearest if it is pinned */
} dr_spot;

dr_search dr_search_begin(uint64_t seed);
/* Of a search that found a location: whether it had to look beyond the locations close to its
 * anchor. */
bool dr_search_has_strayed(const dr_search *search);
/* The same: whether it had to look beyond all of the anchor's surroundings. */
bool dr_search_has_left_anchor(const dr_search *search);
/* A new search that goes on from where one found a location. */
dr_search dr_search_after(const dr_search *search);
void dr_search_visit(dr_search *search, dr_visitor *visitor);
/* Subtracts its work from `budget`, and always makes some progress if that starts above 0. It may
 * overdraw by one candidate's checks, but not by a flood. A spot it gives holds every
 * guarantee for the surroundings of this very call. */
dr_search_result dr_search_run(dr_search *search, const dr_surroundings *surroundings,
                               const dr_placement_query *query, int64_t *budget, dr_spot *spot);
/* Whether a point holds every guarantee for some viewer now; if the query is pinned, for any
 * distance. The spot is at that very point. Subtracts its work from `budget`. */
bool dr_search_confirm(const dr_surroundings *surroundings, const dr_placement_query *query,
                       dr_point point, int64_t *budget, dr_spot *spot);

/* The verdict on each location of a square, row by row, for drawing. The square extends `reach`
 * spacings each way from `centre`. It does not ask the veto. */
void dr_survey(const dr_surroundings *surroundings, const dr_placement_query *query,
               dr_point centre, int32_t reach, uint8_t *refusals);

/* Whether no viewer sees any part of a figure, has lately seen it or is about to. */
bool dr_figure_is_hidden(const dr_surroundings *surroundings, dr_figure figure);

#endif
