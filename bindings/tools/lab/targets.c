#include "bindings/tools/lab/targets.h"

#include "bindings/levels/json/built.h"
#include "bindings/tools/cli/output/diagnostics.h"
#include "bindings/tools/lab/gauge.h"
#include "bindings/tools/sim/blame.h"
#include "core/base/codec.h"
#include "core/base/schema.h"

#include <math.h>
#include <stddef.h>
#include <string.h>

/* A target with no mean to judge is as bad as one that is missed by this many of its widths. */
enum { UNMEASURED_LOSS = 50, MISS_WEIGHT = 4 };
#define LONGEST_MATCH 1e7
enum { MOST_MISTAKEN_MINUTES = 20 };

/* What the custom fields of the schema write to. */
typedef struct draft {
    cli_targets *targets;
    director_value settings, state, names;
    const char *peak;  /* only checked: cli_choose_peak looks the phase up */
    dr_range stretch;  /* that is being read; it has no end outside `during` */
    size_t path_start; /* of a measure's name, in the reader's path */
} draft;

/* Only the designer's own measures can be negative. */
static void read_bounds(dr_schema_reader *reader, const director_value *value, cli_target *target) {
    double least = cli_measure_of(target->measure) == CLI_OWN ? -INFINITY : 0;
    const dr_option fields[] = {
        {"min", offsetof(cli_target, low), DR_AS_NUMBER, 0, least, INFINITY},
        {"max", offsetof(cli_target, high), DR_AS_NUMBER, 0, least, INFINITY},
        {0},
    };
    if (value->type == DIRECTOR_LIST && value->count == 2) {
        dr_range range = dr_schema_range(reader, value, least, INFINITY);
        target->low = range.low;
        target->high = range.high;
    } else if (value->type == DIRECTOR_TABLE && value->count > 0) {
        dr_schema_read_table(reader, value, fields, target);
    } else {
        dr_schema_expected(reader, "{ low, high }, { min = x } or { max = x }", value);
    }
}

static void add_target(dr_schema_reader *reader, const director_value *value, draft *read,
                       const char *measure) {
    cli_targets *targets = read->targets;
    cli_target target = {.low = -INFINITY, .high = INFINITY};
    dr_format(target.measure, sizeof target.measure, "%s",
              cli_name_in_stretch(measure, read->stretch).text);
    read_bounds(reader, value, &target);
    if (target.low > target.high || (isinf(target.low) && isinf(target.high)))
        dr_schema_fail(reader, "needs a finite min or max, with the min no more than the max");
    double most = fmax(target.low, isinf(target.high) ? 0 : target.high);
    if (cli_measure_of(target.measure) == CLI_SHARE && most > 1)
        dr_schema_fail(reader, "a share is from 0 to 1 (for %g%%, write %g)", most, most / 100);
    if (targets->count == CLI_MAX_TARGETS)
        dr_schema_fail(reader, "there can be at most %d targets", CLI_MAX_TARGETS);
    else
        targets->items[targets->count++] = target;
}

/* The key that is being read, with its family if it has one: "share.respite". */
static const char *key_of(const dr_schema_reader *reader, const draft *read) {
    const char *key = reader->path + read->path_start;
    return key + (read->path_start > 0 && *key == '.');
}

static void read_target(dr_schema_reader *reader, const director_value *value, void *user) {
    add_target(reader, value, user, key_of(reader, user));
}

static void read_own(dr_schema_reader *reader, const director_value *value, void *user) {
    add_target(reader, value, user, cli_name_measure(CLI_OWN, key_of(reader, user)).text);
}

/* The members of `measure` are not checked, since rules may put a name together as they run. */
static void read_family(dr_schema_reader *reader, const director_value *value, void *user) {
    const draft *read = user;
    cli_measure_id id = 0;
    while (id < CLI_OWN && strcmp(cli_measures[id].name, key_of(reader, read)) != 0)
        id++;
    const director_value *lists = id == CLI_FIRED ? &read->state : &read->settings;
    for (size_t i = 0, count = dr_schema_entries(reader, value, DR_AS_TABLE); i < count; i++) {
        const char *member = value->as.items[2 * i].as.string;
        if (id != CLI_OWN)
            dr_schema_find_named(reader, director_field(lists, cli_measures[id].list),
                                 cli_measures[id].noun, member);
        size_t mark = dr_schema_enter(reader, member, 0);
        add_target(reader, &value->as.items[2 * i + 1], user, cli_name_measure(id, member).text);
        dr_schema_leave(reader, mark);
    }
}

static bool has_key(const dr_option *fields, const char *key) {
    while (fields->key && strcmp(fields->key, key) != 0)
        fields++;
    return fields->key != NULL;
}

/* A key for each measure. One of the designer's own gives way to any other key of its name. */
static const dr_option *measure_fields(dr_schema_reader *reader, const draft *read) {
    static const dr_option taken[] = {{"skills"}, {"players"}, {"peak"}, {"params"}, {"time"},
                                      {"during"}, {"from"},    {"to"},   {0}};
    static const dr_option none[] = {{0}};
    const director_value *own = director_field(&read->names, "measures");
    uint32_t room = CLI_MEASURE_COUNT + (uint32_t)director_item_count(own) + 1, count = 0;
    dr_option *fields = dr_schema_allocate(reader, &room, sizeof *fields);
    if (!fields)
        return none;
    for (; count < CLI_MEASURE_COUNT; count++)
        fields[count] = (dr_option){
            cli_measures[count].name,
            .read = cli_measures[count].list || count == CLI_OWN ? read_family : read_target};
    for (size_t i = 0; i < director_item_count(own); i++) {
        const char *name = director_as_string(director_item(own, i), "");
        if (!has_key(fields, name) && !has_key(taken, name))
            fields[count++] = (dr_option){name, .read = read_own};
    }
    return fields;
}

static void add_stretch(dr_schema_reader *reader, cli_targets *targets, dr_range stretch) {
    if (stretch.high > targets->seconds)
        dr_schema_fail(reader, "to (%g) is after the end of a match; give time = %g", stretch.high,
                       stretch.high);
    if (stretch.low >= stretch.high)
        dr_schema_fail(reader, "from (%g) must be before to (%g), in seconds", stretch.low,
                       stretch.high);
    for (size_t i = 0; i < targets->stretch_count; i++)
        if (targets->stretches[i].low == stretch.low && targets->stretches[i].high == stretch.high)
            return;
    if (targets->stretch_count == CLI_MAX_STRETCHES)
        dr_schema_fail(reader, "there can be at most %d stretches", CLI_MAX_STRETCHES);
    else
        targets->stretches[targets->stretch_count++] = stretch;
}

static void read_stretch(dr_schema_reader *reader, const director_value *value, draft *read) {
    static const dr_option ends[] = {
        DR_OPTION(dr_range, "from", low, DR_AS_NUMBER, .most = LONGEST_MATCH),
        DR_OPTION(dr_range, "to", high, DR_AS_NUMBER, .most = LONGEST_MATCH),
        {0},
    };
    size_t before = read->targets->count;
    read->stretch = (dr_range){0, read->targets->seconds};
    read->path_start = strlen(reader->path);
    dr_schema_read_sections(
        reader, value,
        (dr_schema_section[]){{ends, &read->stretch}, {measure_fields(reader, read), read}, {0}});
    add_stretch(reader, read->targets, read->stretch);
    if (read->targets->count == before)
        dr_schema_fail(reader, "names no measure, such as intensity = { 40, 60 }");
    read->stretch = (dr_range){0, INFINITY};
    read->path_start = 0;
}

/* One stretch, or a list of them. */
static void read_stretches(dr_schema_reader *reader, const director_value *value, void *user) {
    if (value->type != DIRECTOR_LIST) {
        read_stretch(reader, value, user);
        return;
    }
    for (size_t i = 0; i < value->count; i++) {
        size_t mark = dr_schema_enter(reader, NULL, i);
        read_stretch(reader, &value->as.items[i], user);
        dr_schema_leave(reader, mark);
    }
}

/* One value, or a list of them. */
static void read_choices(dr_schema_reader *reader, const director_value *value,
                         cli_choices *choices, dr_option each) {
    bool list = value->type == DIRECTOR_LIST;
    if (list && (value->count == 0 || value->count > CLI_MAX_AUDIENCE_VALUES))
        dr_schema_fail(reader, "expected 1 to %d numbers", CLI_MAX_AUDIENCE_VALUES);
    for (choices->count = 0; !reader->failed && choices->count < (list ? value->count : 1);) {
        const director_value *item = list ? &value->as.items[choices->count] : value;
        dr_schema_read(reader, item, &each, &choices->values[choices->count++]);
    }
}

static void read_skills(dr_schema_reader *reader, const director_value *value, void *user) {
    read_choices(reader, value, &((draft *)user)->targets->skills,
                 (dr_option){.type = DR_AS_NUMBER, .most = 1});
}

static void read_players(dr_schema_reader *reader, const director_value *value, void *user) {
    read_choices(reader, value, &((draft *)user)->targets->players,
                 (dr_option){.type = DR_AS_WHOLE, DR_BETWEEN(1, DR_SIM_MAX_BOTS)});
}

/* False if the param is not a number with a range. */
static bool add_knob(dr_schema_reader *reader, cli_targets *targets, const director_value *param) {
    cli_knob knob = {.declared = director_as_number(director_field(param, "default"), NAN),
                     .value = director_as_number(director_field(param, "value"), NAN),
                     .least = director_as_number(director_field(param, "min"), NAN),
                     .most = director_as_number(director_field(param, "max"), NAN),
                     .step = director_as_number(director_field(param, "step"), 0)};
    if (!isfinite(knob.value) || !isfinite(knob.most - knob.least) || knob.least >= knob.most)
        return false;
    dr_format(knob.name, sizeof knob.name, "%s",
              director_as_string(director_field(param, "name"), ""));
    for (size_t i = 0; i < targets->knob_count; i++)
        if (strcmp(targets->knobs[i].name, knob.name) == 0)
            dr_schema_fail(reader, "\"%s\" is named twice", knob.name);
    if (targets->knob_count == CLI_MAX_KNOBS)
        dr_schema_fail(reader, "at most %d params can be tuned: name some in params = { ... }",
                       CLI_MAX_KNOBS);
    else
        targets->knobs[targets->knob_count++] = knob;
    return true;
}

static void read_params(dr_schema_reader *reader, const director_value *value, void *user) {
    const draft *read = user;
    const director_value *params = director_field(&read->state, "params");
    size_t count = dr_schema_entries(reader, value, DR_AS_LIST);
    if (count == 0)
        dr_schema_fail(reader, "names no param; leave it out to tune them all");
    for (size_t i = 0; i < count; i++) {
        const char *name = dr_schema_name(reader, &value->as.items[i]);
        const director_value *param = dr_schema_find_named(reader, params, "param", name);
        if (param && !add_knob(reader, read->targets, param))
            dr_schema_fail(reader, "\"%s\" must be a number with a min and a max to be tuned",
                           name);
    }
}

static const dr_option option_fields[] = {
    {"during", .read = read_stretches}, {"skills", .read = read_skills},
    {"players", .read = read_players},  {"peak", offsetof(draft, peak), DR_AS_NAME},
    {"params", .read = read_params},    {0},
};

static const dr_option time_fields[] = {
    DR_OPTION(cli_targets, "time", seconds, DR_AS_NUMBER, DR_BETWEEN(0.1, LONGEST_MATCH)),
    {0},
};

static void read_entries(dr_schema_reader *reader, draft *read, const director_value *data) {
    dr_schema_read_sections(reader, data,
                            (dr_schema_section[]){{time_fields, read->targets},
                                                  {measure_fields(reader, read), read},
                                                  {option_fields, read},
                                                  {0}});
}

static void read_table(dr_schema_reader *reader, draft *read, const director_value *data,
                       bool searching) {
    read_entries(reader, read, data);
    if (read->targets->count == 0)
        dr_schema_fail(reader, "names no measure, such as peak_gap = { 80, 100 }");
    const director_value *params = director_field(&read->state, "params");
    for (size_t i = 0;
         searching && !director_field(data, "params") && i < director_item_count(params); i++)
        add_knob(reader, read->targets, director_item(params, i));
    if (searching && read->targets->knob_count == 0)
        dr_schema_fail(reader, "there is no param to tune: declare one with a min and a max, as in "
                               "director.params { rest = { 20, min = 5, max = 60 } }");
}

/* For rules that have no peak phase: refuses the targets, from `first` on, that measure one. */
static void refuse_peak_targets(dr_schema_reader *reader, const cli_targets *targets,
                                size_t first) {
    for (size_t i = first; i < targets->count; i++)
        if (cli_measure_of(targets->items[i].measure) <= CLI_PEAK_GAP_MAX)
            dr_schema_fail(reader,
                           "%s: no phase has \"peak\" in its name; say which counts as one "
                           "with peak = \"NAME\"",
                           targets->items[i].measure);
}

static bool ask(director_match *match, const char *topic, dr_arena *arena, director_value *copy) {
    const director_value *answer = NULL;
    return director_query(match, topic, NULL, &answer) == DIRECTOR_OK &&
           dr_copy_value(arena, answer, copy);
}

static bool begin_draft(draft *read, director_match *match, dr_arena *arena) {
    read->stretch = (dr_range){0, INFINITY};
    return ask(match, "settings", arena, &read->settings) &&
           ask(match, "state", arena, &read->state) && ask(match, "names", arena, &read->names);
}

/* Warns of a stretch so early that its ends would fit the match as minutes too. */
static void warn_of_minutes(const draft *read, void (*log)(void *, const director_log_entry *),
                            void *user) {
    const cli_targets *targets = read->targets;
    const director_value *declared = director_field(&read->settings, "targets");
    for (size_t i = 0; i < targets->stretch_count; i++) {
        dr_range stretch = targets->stretches[i];
        bool has_end = stretch.high < targets->seconds;
        double last = has_end ? stretch.high : stretch.low;
        if (last == 0 || last > fmin(targets->seconds / 60, MOST_MISTAKEN_MINUTES))
            continue;
        char message[200];
        const char *key = has_end ? "to" : "from";
        dr_format(message, sizeof message,
                  "targets: during: %s = %g is in seconds; for minutes, write %s = %g * 60", key,
                  last, key, last);
        log(user, &(director_log_entry){
                      DIRECTOR_LOG_WARNING,
                      .file = director_as_string(director_field(declared, "file"), ""),
                      .line = (int)director_as_integer(director_field(declared, "line"), 0),
                      .message = message});
    }
}

static bool read_declared(dr_schema_reader *reader, draft *read, const char *rules,
                          bool searching) {
    const director_value *declared = director_field(&read->settings, "targets");
    if (!declared) {
        cli_fail("%s has no targets. State some in a rule file, such as:\n"
                 "    director.targets { peak_gap = { 80, 100 }, skills = { 0.3, 0.8 } }",
                 rules);
        return false;
    }
    read_table(reader, read, director_field(declared, "data"), searching);
    if (!read->targets->peak[0])
        refuse_peak_targets(reader, read->targets, 0);
    if (reader->failed)
        cli_report_in_targets(rules, declared, reader->message);
    else
        warn_of_minutes(read, cli_log, (void *)rules);
    return !reader->failed;
}

bool cli_read_targets(cli_targets *targets, const cli_game *game, const char *rules,
                      bool searching) {
    dr_sim_config bots = dr_sim_config_in_use(game->sim);
    *targets = (cli_targets){.skills = {{bots.skill}, 1},
                             .players = {{bots.players}, 1},
                             .seconds = CLI_DEFAULT_SECONDS};
    dr_memory memory = dr_memory_from(NULL);
    dr_arena arena = {&memory};
    dr_schema_reader reader = {&arena};
    draft read = {targets};
    bool asked = begin_draft(&read, game->match, &arena);
    if (!asked)
        cli_fail("out of memory");
    bool valid = asked && cli_choose_peak(game->match, rules, NULL, targets->peak) &&
                 read_declared(&reader, &read, rules, searching);
    dr_arena_release(&arena);
    return valid;
}

bool cli_find_targets(cli_targets *targets, director_match *match, const char *rules,
                      const char *peak) {
    *targets = (cli_targets){.seconds = CLI_DEFAULT_SECONDS};
    dr_format(targets->peak, sizeof targets->peak, "%s", peak);
    dr_memory memory = dr_memory_from(NULL);
    dr_arena arena = {&memory};
    dr_schema_reader reader = {&arena};
    draft read = {targets};
    bool found = begin_draft(&read, match, &arena) && director_field(&read.settings, "targets") &&
                 read_declared(&reader, &read, rules, false);
    dr_arena_release(&arena);
    return found;
}

void cli_write_targets(const cli_targets *targets, dr_buffer *out) {
    dr_buffer built = {out->memory};
    dr_begin_table(&built, NULL);
    dr_put_number(&built, "time", targets->seconds);
    dr_begin_list(&built, "wanted");
    for (const cli_target *target = targets->items; target < targets->items + targets->count;
         target++) {
        dr_begin_table(&built, NULL);
        dr_put_string(&built, "name", target->measure);
        cli_put_figure(&built, "min", target->low);
        cli_put_figure(&built, "max", target->high);
        dr_end(&built);
    }
    dr_end(&built);
    dr_end(&built);
    dr_add_built(out, &built);
    dr_buffer_release(&built);
}

/* A wrong name in `peak` counts, since that entry has an error of its own. */
static bool names_a_peak(const director_value *settings) {
    const director_value *phases = director_field(settings, "phases");
    for (size_t i = 0; i < director_item_count(phases); i++)
        if (strstr(director_as_string(director_field(director_item(phases, i), "name"), ""),
                   "peak"))
            return true;
    return director_field(director_field(director_field(settings, "targets"), "data"), "peak") !=
           NULL;
}

static void check_entry(director_match *match, draft *read, dr_arena *arena,
                        const director_value *entry, cli_findings *findings) {
    const director_value *declared = director_field(&read->settings, "targets");
    const director_value table = director_table(entry, 1);
    dr_schema_reader reader = {arena};
    size_t first = read->targets->count;
    read->peak = NULL;
    read_entries(&reader, read, &table);
    if (!names_a_peak(&read->settings))
        refuse_peak_targets(&reader, read->targets, first);
    if (read->peak)
        dr_schema_find_named(&reader, director_field(&read->settings, "phases"), "phase",
                             read->peak);
    if (!reader.failed)
        return;
    char cause[sizeof reader.message + 16], message[sizeof cause + 300];
    dr_format(cause, sizeof cause, "targets: %s", reader.message);
    dr_sim_blame(match, director_as_string(director_field(declared, "file"), ""),
                 (int)director_as_integer(director_field(declared, "line"), 0), cause, message,
                 sizeof message);
    cli_findings_add(findings, message, false);
}

void cli_check_targets(director_match *match, cli_findings *findings) {
    dr_arena arena = {&findings->memory};
    draft read = {dr_arena_allocate(&arena, sizeof(cli_targets))};
    if (read.targets && begin_draft(&read, match, &arena)) {
        const director_value *data =
            director_field(director_field(&read.settings, "targets"), "data");
        read.targets->seconds =
            director_as_number(director_field(data, "time"), CLI_DEFAULT_SECONDS);
        for (size_t i = 0; data && data->type == DIRECTOR_TABLE && i < data->count; i++)
            check_entry(match, &read, &arena, &data->as.items[2 * i], findings);
        warn_of_minutes(&read, cli_findings_hear, findings);
    }
    dr_arena_release(&arena);
}

bool cli_target_is_met(const cli_target *target, double mean) {
    return mean >= target->low - 1e-9 && mean <= target->high + 1e-9;
}

/* Square when near and linear when far, so that one hopeless target does not drown the others. */
static double penalty(double mean, double low, double high, double width) {
    return hypot(1, fmax(fmax(low - mean, mean - high), 0) / width) - 1;
}

double cli_target_loss(const cli_target *target, double mean) {
    if (isnan(mean))
        return UNMEASURED_LOSS * MISS_WEIGHT;
    /* Measures are seldom negative, so a low bound of 0 gets no room. */
    bool has_low = isfinite(target->low) && target->low != 0, has_high = isfinite(target->high);
    double size = fabs(has_high ? target->high : target->low);
    double span = has_low && has_high ? target->high - target->low : size / 2;
    double smallest = cli_measure_of(target->measure) == CLI_SHARE ? 0.02 : 0.2;
    double width = fmax(span, size > 0 ? size / 20 : smallest);
    return MISS_WEIGHT * penalty(mean, target->low, target->high, width / 2) +
           penalty(mean, target->low + (has_low ? span / 4 : 0), target->high - span / 4,
                   width / 4);
}
