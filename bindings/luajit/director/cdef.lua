-- The whole C API, as the text to give to ffi.cdef.
-- Written by bindings/api/generate. Do not edit.
--
-- Enums are plain ints, which LuaJIT reads as numbers without making garbage. DIRECTOR_NOBODY and
-- DIRECTOR_WORLD are left out, since a constant there has 32 bits: both are the least int64_t.
return [[
/* <director/types.h> */
typedef int director_status;
enum {
  DIRECTOR_OK = 0,
  DIRECTOR_INVALID_ARGUMENT = 1,
  DIRECTOR_NOT_FOUND = 2,
  DIRECTOR_SCRIPT_ERROR = 3,
  DIRECTOR_FILE_ERROR = 4,
  DIRECTOR_BAD_DATA = 5,
  DIRECTOR_OVER_LIMIT = 6,
  DIRECTOR_OUT_OF_MEMORY = 7,
  DIRECTOR_BUSY = 8,
  DIRECTOR_WRONG_LUA = 9,
  DIRECTOR_DIVERGED = 10,
};
const char *director_status_text(director_status status);
typedef struct director_allocator director_allocator;
struct director_allocator {
  void *(*resize)(void *user, void *block, size_t old_size, size_t new_size);
  void *user;
};
typedef struct director_match director_match;
typedef int director_type;
enum {
  DIRECTOR_NIL = 0,
  DIRECTOR_BOOLEAN = 1,
  DIRECTOR_INTEGER = 2,
  DIRECTOR_NUMBER = 3,
  DIRECTOR_STRING = 4,
  DIRECTOR_LIST = 5,
  DIRECTOR_TABLE = 6,
};
typedef struct director_value director_value;
struct director_value {
  director_type type;
  uint32_t count;
  union {
    bool boolean;
    int64_t integer;
    double number;
    const char *string;
    const director_value *items;
  } as;
};
director_value director_nil(void);
director_value director_boolean(bool boolean);
director_value director_integer(int64_t integer);
director_value director_number(double number);
director_value director_string(const char *string);
director_value director_list(const director_value *items, uint32_t count);
director_value director_table(const director_value *pairs, uint32_t count);
const director_value *director_field(const director_value *table, const char *key);
const director_value *director_item(const director_value *list, size_t index);
size_t director_item_count(const director_value *list);
bool director_as_boolean(const director_value *value, bool fallback);
int64_t director_as_integer(const director_value *value, int64_t fallback);
double director_as_number(const director_value *value, double fallback);
const char *director_as_string(const director_value *value, const char *fallback);
typedef int64_t director_player_id;
typedef uint64_t director_agent_id;
typedef uint32_t director_key;
typedef struct director_view director_view;
struct director_view {
  size_t size;
  double cone;
  double width;
  double height;
  double offset_x;
  double offset_y;
  double pitch;
  double vertical_cone;
};
typedef struct director_event director_event;
struct director_event {
  size_t size;
  const char *name;
  director_key key;
  director_player_id player;
  director_agent_id agent;
  double amount;
  bool has_position;
  double x;
  double y;
  double z;
};
typedef struct director_positions director_positions;
struct director_positions {
  size_t size;
  size_t count;
  const director_agent_id *ids;
  size_t id_stride;
  const void *x;
  const void *y;
  const void *z;
  size_t stride;
  bool floats;
};
typedef int director_command_type;
enum {
  DIRECTOR_SPAWN = 1,
  DIRECTOR_DESPAWN = 2,
  DIRECTOR_PHASE = 3,
  DIRECTOR_SIGNAL = 4,
  DIRECTOR_ORDER = 5,
  DIRECTOR_CHECK = 6,
};
typedef struct director_check director_check;
struct director_check {
  uint64_t id;
  director_command_type purpose;
  const char *kind;
  double x;
  double y;
  double z;
  double radius;
  double height;
  uint32_t size;
  bool forced;
  director_player_id player;
  director_agent_id agent;
  const char *reason;
};
typedef int director_verdict;
enum {
  DIRECTOR_ACCEPT = 0,
  DIRECTOR_REFUSE = 1,
  DIRECTOR_REFUSE_AROUND = 2,
  DIRECTOR_CORRECT = 3,
};
typedef struct director_answer director_answer;
struct director_answer {
  size_t size;
  director_verdict verdict;
  double x;
  double y;
  double z;
  double radius;
};
typedef struct director_command director_command;
struct director_command {
  director_command_type type;
  double time;
  director_agent_id id;
  uint32_t slot;
  const char *kind;
  double x;
  double y;
  double z;
  const char *queue;
  const char *rule;
  const char *reason;
  const char *from;
  const char *to;
  const char *name;
  const director_value *data;
  const char *tag;
  const char *variant;
  double facing;
  const director_check *check;
};
typedef struct director_candidate director_candidate;
struct director_candidate {
  const char *kind;
  double x;
  double y;
  double z;
  uint32_t size;
  bool forced;
};
typedef int director_severity;
enum {
  DIRECTOR_LOG_PRINT = 0,
  DIRECTOR_LOG_INFO = 1,
  DIRECTOR_LOG_WARNING = 2,
  DIRECTOR_LOG_ERROR = 3,
};
typedef struct director_log_entry director_log_entry;
struct director_log_entry {
  director_severity severity;
  double time;
  const char *file;
  int line;
  const char *message;
  const char *traceback;
};
typedef struct director_level director_level;
enum {
  DIRECTOR_CELL_BLOCKED = 1,
  DIRECTOR_CELL_OPAQUE = 2,
  DIRECTOR_CELL_NO_SPAWN = 4,
  DIRECTOR_CELL_DOOR = 8,
  DIRECTOR_CELL_WATER = 16,
  DIRECTOR_CELL_NO_FLOOR = 32,
};
enum {
  DIRECTOR_MOVES_WALK = 1,
  DIRECTOR_MOVES_SWIM = 2,
  DIRECTOR_MOVES_FLY = 4,
};
typedef struct director_marker director_marker;
struct director_marker {
  size_t size;
  const char *tag;
  const char *name;
  double x;
  double y;
  double z;
  director_value properties;
};
typedef struct director_zone director_zone;
struct director_zone {
  size_t size;
  const char *tag;
  const char *name;
  uint32_t floor;
  const double *points;
  uint32_t point_count;
  director_value properties;
  double low_z;
  double high_z;
};
typedef int director_link_users;
enum {
  DIRECTOR_FOR_ALL = 0,
  DIRECTOR_FOR_PLAYERS = 1,
  DIRECTOR_FOR_AGENTS = 2,
};
typedef struct director_link director_link;
struct director_link {
  size_t size;
  uint32_t from_x;
  uint32_t from_y;
  uint32_t from_floor;
  uint32_t to_x;
  uint32_t to_y;
  uint32_t to_floor;
  double length;
  const char *name;
  uint32_t users;
  bool one_way;
  bool closed;
};
typedef struct director_waypoint director_waypoint;
struct director_waypoint {
  double x;
  double y;
  double z;
  double link;
};

/* <director/level_types.h> */
typedef struct director_grid director_grid;
struct director_grid {
  size_t size;
  uint32_t width;
  uint32_t height;
  uint32_t floors;
  const uint8_t *cells;
  double cell_size;
  double origin_x;
  double origin_y;
  double origin_z;
  double floor_height;
  director_allocator allocator;
  const float *heights;
  double player_climb;
  double player_drop;
};
typedef int64_t director_spot_id;
typedef struct director_spot director_spot;
struct director_spot {
  size_t size;
  director_spot_id id;
  double x;
  double y;
  double z;
  double clearance;
  double headroom;
  double flow;
  const char *tags;
  const director_spot_id *neighbours;
  uint32_t neighbour_count;
  bool water;
};
typedef int director_walks;
enum {
  DIRECTOR_WALKS_STRAIGHT = 0,
  DIRECTOR_WALKS_EDGES = 1,
  DIRECTOR_WALKS_GIVEN = 2,
};
typedef struct director_spot_space director_spot_space;
struct director_spot_space {
  size_t size;
  double spacing;
  double length;
  director_walks walks;
  director_allocator allocator;
};

/* <director/mesh_types.h> */
enum { DIRECTOR_MAX_MESH_POLYGONS = 2097152 };
enum { DIRECTOR_MAX_MESH_TRIANGLES = 8388608 };
enum { DIRECTOR_MAX_MESH_PARTS = 1048576 };
enum { DIRECTOR_MAX_MESH_LINKS = 1048576 };
enum { DIRECTOR_MAX_FACE_CORNERS = 256 };
typedef struct director_mesh_space director_mesh_space;
struct director_mesh_space {
  size_t size;
  double units_per_metre;
  double agent_radius;
  double agent_height;
  double agent_climb;
  double spacing;
  director_allocator allocator;
};
typedef int director_up;
enum {
  DIRECTOR_UP_Z = 0,
  DIRECTOR_UP_Y = 1,
  DIRECTOR_UP_Y_LEFT_HANDED = 2,
};
typedef struct director_geometry director_geometry;
struct director_geometry {
  size_t size;
  const void *vertices;
  size_t vertex_count;
  size_t vertex_stride;
  bool doubles;
  const void *indices;
  size_t index_count;
  uint32_t index_size;
  const uint32_t *face_sizes;
  size_t face_count;
  const int32_t *face_areas;
  int32_t area;
  uint32_t up;
  double scale;
  const char *tags;
  const char *name;
  const char *tile;
  uint8_t flags;
  bool closed;
};
typedef struct director_mesh_link director_mesh_link;
struct director_mesh_link {
  size_t size;
  double from[3];
  double to[3];
  double length;
  const char *name;
  const char *tile;
  uint32_t users;
  bool one_way;
  bool closed;
};
typedef struct director_mesh_summary director_mesh_summary;
struct director_mesh_summary {
  director_mesh_space space;
  uint32_t polygons;
  uint32_t triangles;
  uint32_t links;
  uint32_t islands;
  uint32_t dropped_faces;
  uint32_t split_faces;
  uint32_t loose_links;
  double low[3];
  double high[3];
};
typedef struct director_polygon director_polygon;
struct director_polygon {
  const double *corners;
  uint32_t corner_count;
  uint32_t island;
  double area;
  double flow;
  const char *tags;
  const char *name;
  const char *tile;
  uint8_t flags;
  bool closed;
};
typedef struct director_island director_island;
struct director_island {
  uint32_t polygons;
  double area;
  double point[3];
};

/* <director/level.h> */
enum { DIRECTOR_MAX_GRID_SIDE = 8192 };
enum { DIRECTOR_MAX_GRID_FLOORS = 64 };
enum { DIRECTOR_MAX_GRID_CELLS = 33554432 };
void director_grid_init(director_grid *grid, size_t size);
void director_marker_init(director_marker *marker, size_t size);
void director_zone_init(director_zone *zone, size_t size);
void director_link_init(director_link *link, size_t size);
typedef struct director_level_builder director_level_builder;
director_status director_level_begin(
  const director_grid *grid, director_level_builder **builder, char *message, size_t capacity);
director_status director_level_add_marker(
  director_level_builder *builder, const director_marker *marker);
director_status director_level_add_zone(director_level_builder *builder, const director_zone *zone);
director_status director_level_add_link(director_level_builder *builder, const director_link *link);
director_status director_level_finish(
  director_level_builder *builder, director_level **level, char *message, size_t capacity);
void director_level_discard(director_level_builder *builder);
director_status director_level_from_text(
  const char *name, const char *text, size_t length, const director_grid *placing,
  director_level **level, char *message, size_t capacity);
director_status director_level_from_recording(
  const void *bytes, size_t length, size_t index, const director_allocator *allocator,
  director_level **level, char *message, size_t capacity);
director_status director_level_from_recording_file(
  const char *path, size_t index, const director_allocator *allocator, director_level **level,
  char *message, size_t capacity);
director_level *director_level_retain(director_level *level);
void director_level_release(director_level *level);
const director_grid *director_level_grid(const director_level *level);
const director_marker *director_level_marker(const director_level *level, size_t index);
const director_zone *director_level_zone(const director_level *level, size_t index);
const director_link *director_level_link(const director_level *level, size_t index);
uint64_t director_level_hash(const director_level *level);
double director_level_flow(const director_level *level, int32_t x, int32_t y, int32_t floor);
double director_level_flow_at(const director_level *level, double x, double y, double z);
double director_level_length(const director_level *level);
bool director_level_cell_at(
  const director_level *level, double x, double y, double z, int32_t cell[3]);
bool director_level_sees(const director_level *level, const double from[3], const double to[3]);
director_status director_level_distance(
  const director_level *level, const int32_t from[3], const int32_t to[3], double *distance);

/* <director/log_queue.h> */
typedef struct director_log_queue director_log_queue;
typedef void (*director_log_hook)(void *user, const director_log_entry *entry);
director_log_queue *director_log_queue_create(
  const director_allocator *allocator, uint32_t capacity);
void director_log_queue_destroy(director_log_queue *queue);
director_log_hook director_log_queue_hook(void);
const director_log_entry *director_log_queue_next(director_log_queue *queue);

/* <director/memory.h> */
director_status director_set_memory(
  director_match *match, const char *profile, const director_value *memory);
director_status director_get_memory(
  director_match *match, const char *profile, const director_value **memory);
director_status director_replace_file(
  const char *path, const void *bytes, size_t length, char *message, size_t capacity);

/* <director/mesh.h> */
void director_mesh_space_init(director_mesh_space *space, size_t size);
void director_geometry_init(director_geometry *geometry, size_t size);
void director_mesh_link_init(director_mesh_link *link, size_t size);
director_status director_level_begin_mesh(
  const director_mesh_space *space, director_level_builder **builder, char *message,
  size_t capacity);
director_status director_level_add_polygons(
  director_level_builder *builder, const director_geometry *geometry);
director_status director_level_add_solids(
  director_level_builder *builder, const director_geometry *geometry);
director_status director_level_add_mesh_link(
  director_level_builder *builder, const director_mesh_link *link);
const director_mesh_summary *director_level_mesh(const director_level *level);
const director_polygon *director_level_polygon(const director_level *level, size_t index);
bool director_level_triangle(const director_level *level, size_t index, double corners[9]);
const director_mesh_link *director_level_mesh_link(const director_level *level, size_t index);
const director_island *director_level_island(const director_level *level, size_t index);
const director_polygon *director_level_polygon_at(
  const director_level *level, const double at[3], double ground[3]);
director_status director_level_to_bytes(
  const director_level *level, void *bytes, size_t capacity, size_t *length);
bool director_looks_like_baked_level(const void *bytes, size_t length);
director_status director_level_from_bytes(
  const void *bytes, size_t length, const director_allocator *allocator, director_level **level,
  char *message, size_t capacity);
director_status director_set_area(director_match *match, const char *name, bool open);
director_status director_set_tile(
  director_match *match, const char *tile, const director_level *contents);
director_status director_reshape_area(
  director_match *match, const char *name, const director_level *contents);

/* <director/navigation.h> */
typedef struct director_mover director_mover;
struct director_mover {
  size_t size;
  bool opens_doors;
  bool is_player;
  uint32_t moves;
  double radius;
  double height;
  double climb;
  double drop;
  double altitude;
};
void director_mover_init(director_mover *mover, size_t size);
director_status director_kind_mover(
  const director_match *match, const char *kind, director_mover *mover);
double director_spacing(const director_match *match);
uint8_t director_flags_at(const director_match *match, const double at[3]);
director_status director_ground(
  const director_match *match, const director_mover *mover, const double at[3], double ground[3]);
bool director_sees(const director_match *match, const double from[3], const double to[3]);
bool director_can_walk_straight(
  const director_match *match, const director_mover *mover, const double from[3],
  const double to[3]);
director_status director_set_door(director_match *match, const double at[3], bool open);
director_status director_set_link(director_match *match, const char *name, bool open);
typedef struct director_route director_route;
director_route *director_route_create(const director_allocator *allocator);
void director_route_destroy(director_route *route);
director_status director_find_route(
  const director_match *match, const director_mover *mover, const double from[3],
  const double to[3], uint32_t budget, director_route *route);
const director_waypoint *director_route_at(const director_route *route, size_t index);

/* <director/rules.h> */
typedef struct director_rules director_rules;
typedef struct director_file director_file;
struct director_file {
  const char *path;
  const char *text;
  size_t length;
};
director_status director_rules_create(const director_allocator *allocator, director_rules **rules);
void director_rules_destroy(director_rules *rules);
director_status director_rules_add(
  director_rules *rules, const char *path, const char *text, size_t length);
director_status director_rules_read(director_rules *rules, const char *path);
director_status director_rules_compile(director_rules *rules);
const char *director_rules_message(const director_rules *rules);
const director_file *director_rules_file(const director_rules *rules, size_t index);
uint64_t director_rules_hash(const director_rules *rules);
const director_file *director_library_file(size_t index);

/* <director/replay.h> */
typedef bool (*director_writer)(void *user, const void *bytes, size_t length);
director_status director_record(director_match *match, director_writer write, void *user);
director_status director_record_file(director_match *match, const char *path);
director_status director_record_stop(director_match *match);
bool director_is_recording(const director_match *match);
typedef struct director_replay director_replay;
typedef struct director_replay_config director_replay_config;
struct director_replay_config {
  size_t size;
  bool verify;
  const director_rules *rules;
  director_allocator allocator;
  void (*log)(void *user, const director_log_entry *entry);
  void *log_user;
  void (*list)(void *user, const director_value *record);
  void *list_user;
  bool follow;
  uint64_t snapshots;
};
typedef struct director_replay_info director_replay_info;
struct director_replay_info {
  const char *version;
  uint64_t seed;
  double step;
  double start;
  uint64_t steps;
  uint64_t played;
  uint64_t gaps;
  bool cut_short;
  uint32_t format;
  uint64_t diverged_at;
  double diverged_time;
  bool resimulated;
};
void director_replay_config_init(director_replay_config *config, size_t size);
bool director_looks_like_recording(const void *bytes, size_t length);
director_status director_replay_open(
  const void *bytes, size_t length, const director_replay_config *config, director_replay **replay,
  char *message, size_t capacity);
director_status director_replay_open_file(
  const char *path, const director_replay_config *config, director_replay **replay, char *message,
  size_t capacity);
void director_replay_close(director_replay *replay);
director_match *director_replay_match(const director_replay *replay);
const director_replay_info *director_replay_get_info(const director_replay *replay);
bool director_replay_next(director_replay *replay);
director_status director_replay_seek(director_replay *replay, uint64_t step);
director_status director_replay_status(const director_replay *replay);
const char *director_replay_message(const director_replay *replay);

/* <director/scalars.h> */
director_status director_set_fact_boolean(
  director_match *match, director_player_id player, const char *name, bool value);
director_status director_set_fact_integer(
  director_match *match, director_player_id player, const char *name, int64_t value);
director_status director_set_fact_number(
  director_match *match, director_player_id player, const char *name, double value);
director_status director_set_fact_string(
  director_match *match, director_player_id player, const char *name, const char *value);
director_status director_set_agent_fact_boolean(
  director_match *match, director_agent_id agent, const char *name, bool value);
director_status director_set_agent_fact_integer(
  director_match *match, director_agent_id agent, const char *name, int64_t value);
director_status director_set_agent_fact_number(
  director_match *match, director_agent_id agent, const char *name, double value);
director_status director_set_agent_fact_string(
  director_match *match, director_agent_id agent, const char *name, const char *value);
director_status director_set_boolean(director_match *match, const char *name, bool value);
director_status director_set_integer(director_match *match, const char *name, int64_t value);
director_status director_set_number(director_match *match, const char *name, double value);
director_status director_set_string(director_match *match, const char *name, const char *value);
director_status director_set_value(
  director_match *match, const char *name, const director_value *value);
director_type director_type_of(const director_value *value);
size_t director_string_length(const director_value *string);
size_t director_pair_count(const director_value *table);
const director_value *director_pair_key(const director_value *table, size_t index);
const director_value *director_pair_value(const director_value *table, size_t index);

/* <director/spots.h> */
enum { DIRECTOR_MAX_SPOTS = 1048576 };
void director_spot_init(director_spot *spot, size_t size);
void director_spot_space_init(director_spot_space *space, size_t size);
director_status director_level_begin_spots(
  const director_spot_space *space, director_level_builder **builder, char *message,
  size_t capacity);
director_status director_level_add_spot(director_level_builder *builder, const director_spot *spot);
const director_spot_space *director_level_spot_space(const director_level *level);
const director_spot *director_level_spot(const director_level *level, size_t index);
director_status director_set_spots(director_match *match, const director_spot *spots, size_t count);
director_status director_remove_spots(
  director_match *match, const director_spot_id *ids, size_t count);
director_status director_clear_spots(director_match *match);
director_status director_set_walks(
  director_match *match, director_player_id player, const director_spot_id *ids,
  const double *walks, size_t count);
const director_spot *director_spot_at(const director_match *match, size_t index);

/* <director/streaming.h> */
typedef struct director_patch director_patch;
struct director_patch {
  size_t size;
  int32_t x;
  int32_t y;
  int32_t floor;
  uint32_t width;
  uint32_t height;
  const uint8_t *cells;
  const float *heights;
};
void director_patch_init(director_patch *patch, size_t size);
director_status director_set_cells(director_match *match, const director_patch *patch);
director_status director_move_grid(director_match *match, int32_t x, int32_t y);
director_status director_recompute_flow(director_match *match);
director_level *director_get_original_level(const director_match *match);
director_status director_set_level_keeping(
  director_match *match, director_level *level, const director_agent_id *agents, size_t count);

/* <director/director.h> */
enum { DIRECTOR_VERSION_MAJOR = 1 };
enum { DIRECTOR_VERSION_MINOR = 1 };
enum { DIRECTOR_VERSION_PATCH = 0 };
const char *director_version(void);
typedef struct director_config director_config;
struct director_config {
  size_t size;
  uint64_t seed;
  double step;
  double units_per_metre;
  uint32_t max_agents;
  uint32_t call_budget;
  uint32_t step_budget;
  uint32_t load_budget;
  uint32_t placement_budget;
  uint32_t decision_log;
  size_t script_memory;
  bool lint;
  director_allocator allocator;
  void (*log)(void *user, const director_log_entry *entry);
  void *log_user;
  bool (*veto)(void *user, const director_candidate *candidate);
  void *veto_user;
  void (*check)(void *user, const director_check *check, director_answer *answer);
  void *check_user;
  bool defer_checks;
  uint32_t check_cost;
  double check_timeout;
  bool thread_safe_allocator;
};
void director_config_init(director_config *config, size_t size);
void director_event_init(director_event *event, size_t size);
void director_answer_init(director_answer *answer, size_t size);
void director_view_init(director_view *view, size_t size);
void director_positions_init(director_positions *positions, size_t size);
director_status director_create(const director_config *config, director_match **match);
void director_destroy(director_match *match);
const char *director_message(const director_match *match);
director_status director_load(director_match *match, const director_rules *rules);
director_status director_load_path(director_match *match, const char *path);
director_status director_load_script(
  director_match *match, const char *name, const char *text, size_t length);
director_status director_set_level(director_match *match, director_level *level);
director_level *director_get_level(const director_match *match);
director_status director_set_cell(
  director_match *match, int32_t x, int32_t y, int32_t floor, uint8_t flags);
uint8_t director_get_cell(const director_match *match, int32_t x, int32_t y, int32_t floor);
void director_get_cells(
  const director_match *match, int32_t x, int32_t y, int32_t floor, uint8_t *flags, size_t count);
typedef bool (*director_function)(
  void *user, const director_value *arguments, size_t count, director_value *result);
director_status director_set_function(
  director_match *match, const char *name, director_function function, void *user);
director_status director_set_player(
  director_match *match, director_player_id player, double x, double y, double z, double facing);
director_status director_set_alive(director_match *match, director_player_id player, bool alive);
director_status director_set_view(
  director_match *match, director_player_id player, const director_view *view);
bool director_get_player(const director_match *match, director_player_id player, double pose[4]);
director_status director_remove_player(director_match *match, director_player_id player);
director_status director_resolve(director_match *match, const char *name, director_key *key);
director_status director_set_fact(
  director_match *match, director_player_id player, const char *name, director_value value);
director_status director_set_fact_by_key(
  director_match *match, director_player_id player, director_key key, director_value value);
director_status director_post(director_match *match, const director_event *event);
director_status director_post_event(
  director_match *match, const char *name, director_player_id player, double amount);
director_status director_set_agent_fact(
  director_match *match, director_agent_id agent, const char *name, director_value value);
director_status director_set_agent_facts(
  director_match *match, const char *name, const director_agent_id *agents,
  const director_value *values, size_t count);
director_status director_move_agents(director_match *match, const director_positions *positions);
director_status director_move_agent(
  director_match *match, director_agent_id agent, double x, double y, double z);
director_status director_agent_killed(
  director_match *match, director_agent_id agent, director_player_id by);
director_status director_agent_removed(director_match *match, director_agent_id agent);
director_status director_agent_failed(director_match *match, director_agent_id agent);
director_status director_adopt(
  director_match *match, const char *kind, double x, double y, double z, director_agent_id *agent,
  uint32_t *slot);
director_status director_answer_check(
  director_match *match, uint64_t check, const director_answer *answer);
director_status director_rehearse(director_match *match, bool on);
director_status director_tick(director_match *match, double dt);
size_t director_command_count(const director_match *match);
const director_command *director_command_at(const director_match *match, size_t index);
double director_time(const director_match *match);
double director_dropped_time(const director_match *match);
const char *director_phase(const director_match *match);
double director_intensity(const director_match *match);
double director_player_intensity(const director_match *match, director_player_id player);
size_t director_players_alive(const director_match *match);
size_t director_alive(const director_match *match, const char *name);
director_status director_save(director_match *match, const void **bytes, size_t *length);
director_status director_restore(director_match *match, const void *bytes, size_t length);
director_status director_rewind(director_match *match, const void *bytes, size_t length);
director_status director_save_file(director_match *match, const char *path);
director_status director_restore_file(director_match *match, const char *path);
director_status director_hash(director_match *match, uint64_t *hash);
director_status director_query(
  director_match *match, const char *topic, const director_value *argument,
  const director_value **answer);
director_status director_add_notice(director_match *match, const char *kind, const char *message);
director_status director_eval(
  director_match *match, const char *code, const director_value **result);
director_status director_set(director_match *match, const char *name, director_value value);
director_status director_enable(director_match *match, const char *rule, bool on);
typedef struct director_observer director_observer;
struct director_observer {
  size_t size;
  void (*log)(void *user, const director_log_entry *entry);
  void (*ticked)(void *user, const director_match *match);
  void *user;
};
void director_observer_init(director_observer *observer, size_t size);
director_status director_observe(director_match *match, const director_observer *observer);
director_status director_pause(director_match *match, bool paused);
bool director_paused(const director_match *match);
director_status director_step(director_match *match, uint32_t steps);
director_status director_set_speed(director_match *match, double speed);
director_status director_break_on(director_match *match, const char *name, bool on);

/* <director/background.h> */
typedef struct director_load_job director_load_job;
director_status director_load_begin(
  director_match *match, const director_rules *rules, director_load_job **job);
director_status director_eval_begin(
  director_match *match, const char *code, const director_value **result, director_load_job **job);
director_status director_set_begin(
  director_match *match, const char *name, director_value value, director_load_job **job);
void director_load_prepare(director_load_job *job);
director_status director_load_finish(director_match *match, director_load_job *job);
const director_rules *director_load_job_rules(const director_load_job *job);
void director_load_job_destroy(director_load_job *job);
typedef struct director_query_job director_query_job;
director_status director_query_begin(
  director_match *match, const char *topic, const director_value *argument,
  director_query_job **job);
const director_value *director_query_job_run(director_query_job *job);
void director_query_job_destroy(director_query_job *job);

/* <director/json.h> */
enum { DIRECTOR_JSON_DEPTH = 128 };
typedef struct director_json director_json;
director_status director_json_parse(
  const char *text, size_t length, const director_allocator *allocator, director_json **json,
  char *message, size_t capacity);
const director_value *director_json_root(const director_json *json);
bool director_json_holds_nul(const director_json *json);
void director_json_destroy(director_json *json);
typedef void (*director_json_sink)(void *user, const char *bytes, size_t length);
director_status director_json_write(
  const director_value *value, director_json_sink sink, void *user);
void director_json_to_file(void *user, const char *bytes, size_t length);

/* <director/levels.h> */
typedef struct director_selectors director_selectors;
struct director_selectors {
  const char *const *items;
  size_t count;
};
typedef struct director_level_options director_level_options;
struct director_level_options {
  size_t size;
  director_selectors blocked;
  director_selectors opaque;
  director_selectors floor;
  director_selectors no_spawn;
  const char *name;
  double cell_size;
  director_allocator allocator;
  void (*log)(void *user, const director_log_entry *entry);
  void *log_user;
  bool (*opening)(void *user, const char *path);
  void *opening_user;
  bool (*read)(void *user, const char *path, const void **bytes, size_t *length);
  void *read_user;
  director_selectors water;
  const char *navmesh;
  char up;
  bool flip;
  double scale;
  bool has_start;
  bool has_exit;
  double start[3];
  double exit[3];
  const char *cache;
  void (*progress)(void *user, const char *file, size_t done, size_t total);
  void *progress_user;
  bool thread_safe;
};
void director_level_options_init(director_level_options *options, size_t size);
director_status director_level_read(
  const char *path, const director_level_options *options, director_level **level, char *message,
  size_t capacity);
director_status director_level_read_memory(
  const char *path, const void *bytes, size_t length, const director_level_options *options,
  director_level **level, char *message, size_t capacity);
director_status director_level_read_declared(
  director_match *match, const char *rules_path, const char *path,
  const director_level_options *options, director_level **level, char *message, size_t capacity);
director_status director_level_read_as_declared(
  const director_value *declaration, const char *rules_path, const char *path,
  const director_level_options *options, director_level **level, char *message, size_t capacity);
director_status director_level_write(
  const director_level *level, director_json_sink sink, void *user);

/* <director/memory_file.h> */
director_status director_memory_read_file(
  director_match *match, const char *profile, const char *path, char *message, size_t capacity);
director_status director_memory_write_file(
  director_match *match, const char *profile, const char *path, char *message, size_t capacity);
director_status director_memory_read_text(
  director_match *match, const char *profile, const char *text, size_t length, char *message,
  size_t capacity);
director_status director_memory_write_text(
  director_match *match, const char *profile, director_json_sink sink, void *user, char *message,
  size_t capacity);

/* <director/service.h> */
typedef struct director_service director_service;
typedef struct director_served director_served;
struct director_served {
  int64_t id;
  director_match *match;
  bool attached;
  const char *rules;
  uint64_t rules_hash;
  const char *const *level_files;
  size_t level_file_count;
  uint64_t reloads;
};
typedef struct director_reload director_reload;
struct director_reload {
  const director_served *served;
  bool ok;
  bool level_changed;
  const char *message;
};
typedef struct director_service_config director_service_config;
struct director_service_config {
  size_t size;
  const char *const *folders;
  size_t folder_count;
  uint32_t max_matches;
  size_t max_line;
  director_allocator allocator;
  void (*log)(void *user, const director_log_entry *entry);
  void *log_user;
  void (*reloaded)(void *user, const director_reload *reload);
  void *reloaded_user;
};
void director_service_config_init(director_service_config *config, size_t size);
director_status director_service_create(
  const director_service_config *config, director_service **service);
void director_service_destroy(director_service *service);
const char *director_service_message(const director_service *service);
typedef struct director_source director_source;
struct director_source {
  size_t size;
  const char *rules;
  const char *level;
  bool declared_level;
  const director_level_options *level_options;
};
void director_source_init(director_source *source, size_t size);
director_status director_service_open(
  director_service *service, const director_source *source, const director_config *config,
  const director_served **served);
director_status director_service_attach(
  director_service *service, director_match *match, const director_source *source,
  const director_served **served);
director_status director_service_close(director_service *service, int64_t match);
const director_served *director_service_match(const director_service *service, size_t index);
enum {
  DIRECTOR_RELOAD_RULES = 1,
  DIRECTOR_RELOAD_LEVEL = 2,
  DIRECTOR_RELOAD_SAME_FILES = 4,
};
director_status director_service_reload(
  director_service *service, int64_t match, unsigned parts, const director_rules *rules);
director_status director_service_log(
  director_service *service, int64_t match, director_severity severity, const char *message);
void director_service_poll(director_service *service);
typedef struct director_client director_client;
typedef void (*director_sender)(void *user, const char *line, size_t length);
director_status director_client_connect(
  director_service *service, const char *token, director_sender send, void *user,
  director_client **client);
void director_client_receive(director_client *client, const char *bytes, size_t length);
bool director_client_trusted(const director_client *client);
void director_client_disconnect(director_client *client);
typedef struct director_service_job director_service_job;
void director_service_job_run(director_service_job *job);
void director_service_job_destroy(director_service_job *job);
director_status director_service_reload_begin(
  director_service *service, int64_t match, unsigned parts, const director_rules *rules,
  director_service_job **job);
bool director_service_reload_continue(director_service *service, director_service_job *job);
typedef int director_line_progress;
enum {
  DIRECTOR_LINE_ANSWERED = 0,
  DIRECTOR_LINE_GOES_ON = 1,
  DIRECTOR_LINE_MAY_WAIT = 2,
};
size_t director_client_take(director_client *client, const char *bytes, size_t length);
director_line_progress director_client_work(director_client *client, director_service_job **job);
typedef struct director_call director_call;
typedef director_status (*director_method)(void *user, director_call *call);
director_status director_service_add_method(
  director_service *service, const char *name, const char *params, director_method method,
  void *user);
const director_value *director_call_param(const director_call *call, const char *name);
const director_served *director_call_match(const director_call *call);
director_status director_call_reply(director_call *call, const director_value *result);
director_status director_call_fail(
  director_call *call, director_status status, const char *message);

/* <director/live.h> */
enum { DIRECTOR_NO_PORT = -1 };
typedef struct director_live director_live;
typedef struct director_live_config director_live_config;
struct director_live_config {
  size_t size;
  int port;
  void *loop;
  double poll_interval;
  bool file_events;
  const char *rules;
  const char *level;
  const director_level_options *level_options;
  void (*log)(void *user, const director_log_entry *entry);
  void *log_user;
  void (*reloaded)(void *user, const director_reload *reload);
  void *reloaded_user;
};
void director_live_config_init(director_live_config *config, size_t size);
director_status director_live_start(
  director_match *match, const director_live_config *config, director_live **live, char *message,
  size_t capacity);
director_status director_live_serve(
  director_service *service, const director_live_config *config, director_live **live,
  char *message, size_t capacity);
void director_live_poll(director_live *live);
void director_live_stop(director_live *live);
int director_live_port(const director_live *live);
director_service *director_live_service(const director_live *live);
director_status director_live_token_path(int port, char *path, size_t capacity);
]]
