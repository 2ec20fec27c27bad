#include "tests/unit/support/fairness.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct place {
    int x, y, floor;
} place;

/* One player's walking distances, kept until the player or the cells change. */
typedef struct fair_walks {
    bool known;
    place start;
    double head_start, limit;
    double *lengths; /* by cell, plus one; 0 is not reached */
    place *queue;    /* every cell that was ever given a length */
    size_t count, capacity;
} fair_walks;

static size_t cell_count(const fair_scene *scene) {
    return (size_t)scene->grid.width * scene->grid.height * scene->grid.floors;
}

static void *checked(void *block) {
    if (!block)
        abort();
    return block;
}

void fair_open(fair_scene *scene, const director_level *level) {
    *scene = (fair_scene){10, 30, 20, 60, .level = level, .grid = *director_level_grid(level)};
    scene->cells = memcpy(checked(malloc(cell_count(scene))), scene->grid.cells, cell_count(scene));
    scene->walks = checked(calloc(FAIR_MAX_PLAYERS, sizeof *scene->walks));
}

void fair_close(fair_scene *scene) {
    for (int i = 0; i < FAIR_MAX_PLAYERS; i++) {
        free(scene->walks[i].lengths);
        free(scene->walks[i].queue);
    }
    free(scene->walks);
    free(scene->cells);
}

static bool is_inside(const fair_scene *scene, place at) {
    return at.x >= 0 && at.y >= 0 && at.x < (int)scene->grid.width &&
           at.y < (int)scene->grid.height;
}

static size_t index_of(const fair_scene *scene, place at) {
    return ((size_t)at.floor * scene->grid.height + (size_t)at.y) * scene->grid.width +
           (size_t)at.x;
}

uint8_t fair_cell(const fair_scene *scene, int x, int y, int floor) {
    place at = {x, y, floor};
    return is_inside(scene, at) ? scene->cells[index_of(scene, at)] : DIRECTOR_CELL_BLOCKED;
}

void fair_set_cell(fair_scene *scene, int x, int y, int floor, uint8_t flags) {
    scene->cells[index_of(scene, (place){x, y, floor})] = flags;
    for (int i = 0; i < FAIR_MAX_PLAYERS; i++)
        scene->walks[i].known = false;
}

static bool is_open(const fair_scene *scene, int x, int y, int floor) {
    return !(fair_cell(scene, x, y, floor) & DIRECTOR_CELL_BLOCKED);
}

fair_body fair_centre(const fair_scene *scene, int x, int y, int floor, int size) {
    const director_grid *grid = &scene->grid;
    return (fair_body){grid->origin_x + (x + 0.5) * grid->cell_size,
                       grid->origin_y + (y + 0.5) * grid->cell_size,
                       grid->origin_z + floor * grid->floor_height, size};
}

static place place_at(const fair_scene *scene, double x, double y, double z) {
    const director_grid *grid = &scene->grid;
    double storey = floor((z - grid->origin_z) / grid->floor_height + 1e-9);
    return (place){(int)floor((x - grid->origin_x) / grid->cell_size),
                   (int)floor((y - grid->origin_y) / grid->cell_size),
                   (int)fmin(fmax(storey, 0), grid->floors - 1)};
}

static void reach(fair_scene *scene, fair_walks *walks, place at, double length) {
    if (!is_open(scene, at.x, at.y, at.floor) || length > walks->limit + 1e-9)
        return;
    double *known = &walks->lengths[index_of(scene, at)];
    if (*known != 0 && *known <= length + 1 + 1e-9)
        return;
    *known = length + 1;
    if (walks->count == walks->capacity) {
        walks->capacity = 2 * walks->capacity + 64;
        walks->queue = checked(realloc(walks->queue, walks->capacity * sizeof *walks->queue));
    }
    walks->queue[walks->count++] = at;
}

static void reach_neighbours(fair_scene *scene, fair_walks *walks, place at) {
    double length = walks->lengths[index_of(scene, at)] - 1;
    for (int y = at.y - 1; y <= at.y + 1; y++)
        for (int x = at.x - 1; x <= at.x + 1; x++)
            if (is_open(scene, x, at.y, at.floor) && is_open(scene, at.x, y, at.floor))
                reach(scene, walks, (place){x, y, at.floor},
                      length + scene->grid.cell_size * (x != at.x && y != at.y ? sqrt(2) : 1));
    const director_link *link;
    for (size_t i = 0; (link = director_level_link(scene->level, i)) != NULL; i++) {
        place ends[] = {{(int)link->from_x, (int)link->from_y, (int)link->from_floor},
                        {(int)link->to_x, (int)link->to_y, (int)link->to_floor}};
        for (int end = 0; end < 2; end++)
            if (index_of(scene, ends[end]) == index_of(scene, at))
                reach(scene, walks, ends[1 - end], length + link->length);
    }
}

/* A player in a wall or off the grid first steps to the nearest open cell within two. */
static double find_footing(const fair_scene *scene, const fair_player *player, place *start) {
    place under = *start = place_at(scene, player->x, player->y, player->z);
    double nearest = HUGE_VAL;
    if (is_open(scene, under.x, under.y, under.floor))
        return 0;
    for (int y = under.y - 2; y <= under.y + 2; y++)
        for (int x = under.x - 2; x <= under.x + 2; x++) {
            fair_body centre = fair_centre(scene, x, y, under.floor, 1);
            double distance = hypot(centre.x - player->x, centre.y - player->y);
            if (is_open(scene, x, y, under.floor) && distance < nearest) {
                nearest = distance;
                *start = (place){x, y, under.floor};
            }
        }
    double across = abs(start->x - under.x), down = abs(start->y - under.y);
    return (fabs(across - down) + sqrt(2) * fmin(across, down)) * scene->grid.cell_size;
}

double fair_walk(fair_scene *scene, int player, int x, int y, int floor) {
    fair_walks *walks = &scene->walks[player];
    place start;
    double head_start = find_footing(scene, &scene->players[player], &start);
    if (!walks->lengths)
        walks->lengths = checked(calloc(cell_count(scene), sizeof *walks->lengths));
    if (!walks->known || memcmp(&start, &walks->start, sizeof start) != 0 ||
        head_start != walks->head_start || scene->walk != walks->limit) {
        for (; walks->count > 0; walks->count--)
            walks->lengths[index_of(scene, walks->queue[walks->count - 1])] = 0;
        walks->known = true;
        walks->start = start;
        walks->head_start = head_start;
        walks->limit = scene->walk;
        reach(scene, walks, start, head_start);
        for (size_t i = 0; i < walks->count; i++)
            reach_neighbours(scene, walks, walks->queue[i]);
    }
    place at = {x, y, floor};
    double length = is_inside(scene, at) ? walks->lengths[index_of(scene, at)] : 0;
    return length == 0 ? HUGE_VAL : length - 1;
}

/* Narrows a part of a segment to where it is within `half` of `centre` along one axis. */
static void clip(double from, double to, double centre, double half, double part[2]) {
    if (from == to) {
        part[1] = fabs(from - centre) < half ? part[1] : -1;
        return;
    }
    double low = (centre - half - from) / (to - from), high = (centre + half - from) / (to - from);
    part[0] = fmax(part[0], fmin(low, high));
    part[1] = fmin(part[1], fmax(low, high));
}

static bool crosses_opaque(const fair_scene *scene, const fair_player *player, fair_body spot,
                           double spare) {
    place eye = place_at(scene, player->x, player->y, player->z);
    place at = place_at(scene, spot.x, spot.y, spot.z);
    double half = scene->grid.cell_size * (0.5 - 1e-7) - fmax(spare, 0);
    for (int y = eye.y < at.y ? eye.y : at.y; y <= eye.y || y <= at.y; y++)
        for (int x = eye.x < at.x ? eye.x : at.x; x <= eye.x || x <= at.x; x++) {
            if (!(fair_cell(scene, x, y, at.floor) & DIRECTOR_CELL_OPAQUE) ||
                (x == eye.x && y == eye.y) || (x == at.x && y == at.y))
                continue;
            fair_body centre = fair_centre(scene, x, y, at.floor, 1);
            double part[] = {0, 1};
            clip(player->x, spot.x, centre.x, half, part);
            clip(player->y, spot.y, centre.y, half, part);
            if (part[0] < part[1])
                return true;
        }
    return false;
}

static bool shares_floor(const fair_scene *scene, const fair_player *player, fair_body spot) {
    return place_at(scene, 0, 0, player->z).floor == place_at(scene, 0, 0, spot.z).floor;
}

static bool sees(const fair_scene *scene, const fair_player *player, fair_body spot, double spare) {
    const director_view *view = &player->view;
    double x = spot.x - player->x, y = spot.y - player->y;
    if (view->width > 0 && fabs(x - view->offset_x) <= view->width / 2 + spare &&
        fabs(y - view->offset_y) <= view->height / 2 + spare)
        return true;
    double off_centre = fabs(remainder(atan2(y, x) - player->facing, 4 * acos(0)));
    if (view->cone > 0 && hypot(x, y) > 0 && off_centre > view->cone / 2 + spare)
        return false;
    return scene->sight > 0 && hypot(x, y) <= scene->sight + spare &&
           shares_floor(scene, player, spot) && !crosses_opaque(scene, player, spot, spare);
}

static bool covers(const fair_scene *scene, fair_body body, place cell) {
    place at = place_at(scene, body.x, body.y, body.z);
    int left = at.x - (body.size - 1) / 2, top = at.y - (body.size - 1) / 2;
    return cell.floor == at.floor && cell.x >= left && cell.x < left + body.size && cell.y >= top &&
           cell.y < top + body.size;
}

static const char *ground_fault(const fair_scene *scene, fair_body spot, place at) {
    fair_body centre = fair_centre(scene, at.x, at.y, at.floor, 1);
    if (fabs(centre.x - spot.x) + fabs(centre.y - spot.y) + fabs(centre.z - spot.z) > 1e-9)
        return "not the centre of a cell";
    for (int i = 0; i < spot.size * spot.size; i++) {
        int back = (spot.size - 1) / 2;
        place cell = {at.x - back + i % spot.size, at.y - back + i / spot.size, at.floor};
        if (fair_cell(scene, cell.x, cell.y, cell.floor) &
            (DIRECTOR_CELL_BLOCKED | DIRECTOR_CELL_NO_SPAWN))
            return "not walkable and spawnable";
        for (size_t agent = 0; agent < scene->agent_count; agent++)
            if (covers(scene, scene->agents[agent], cell))
                return "taken";
    }
    return NULL;
}

/* Each guarantee must hold by `spare` world units. */
static const char *fault(fair_scene *scene, fair_body spot, double spare) {
    place at = place_at(scene, spot.x, spot.y, spot.z);
    const char *ground = ground_fault(scene, spot, at);
    bool within_reach = false;
    for (int i = 0; !ground && i < scene->player_count; i++) {
        const fair_player *player = &scene->players[i];
        double flat = hypot(spot.x - player->x, spot.y - player->y);
        double straight = hypot(flat, spot.z - player->z);
        if ((shares_floor(scene, player, spot) ? flat : straight) < scene->min + spare)
            return "too near";
        if (sees(scene, player, spot, spare))
            return "in view";
        within_reach =
            within_reach || (straight <= scene->radius - spare &&
                             fair_walk(scene, i, at.x, at.y, at.floor) <= scene->walk - spare);
    }
    return ground ? ground : within_reach ? NULL : "out of reach";
}

const char *fair_fault(fair_scene *scene, fair_body spot) {
    return fault(scene, spot, -1e-9);
}

bool fair_beyond_doubt(fair_scene *scene, fair_body spot) {
    return !fault(scene, spot, 0.002 * scene->grid.cell_size);
}
