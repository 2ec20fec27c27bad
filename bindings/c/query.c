#include "bindings/c/query.h"

#include "bindings/c/rebuild.h"
#include "bindings/c/recorder.h"
#include "bindings/c/replay.h"
#include "bindings/c/rules.h"
#include "bindings/c/setup_query.h"
#include "bindings/lua/api/measure.h"
#include "bindings/lua/locate.h"
#include "core/explain/report.h"

#include <string.h>

static void put_debugger(const director_match *handle, dr_buffer *out) {
    const dr_context *context = &handle->context;
    dr_put_boolean(out, "paused", handle->debugger.paused);
    dr_put_number(out, "speed", handle->debugger.speed);
    dr_begin_list(out, "breakpoints");
    for (uint32_t i = 0; i < context->breakpoints.count; i++)
        dr_put_string(out, NULL, dr_name(&context->names, context->breakpoints.items[i]));
    dr_end(out);
    if (context->stopped_at)
        dr_put_string(out, "stopped_at", dr_name(&context->names, context->stopped_at));
}

static void put_divergence(const director_replay *replay, dr_buffer *out) {
    dr_begin_table(out, "diverged");
    dr_put_integer(out, "step", (int64_t)replay->info.diverged_at);
    dr_put_number(out, "time", replay->info.diverged_time);
    dr_put_boolean(out, "resimulated", replay->info.resimulated);
    dr_put_string(out, "message", replay->message);
    dr_end(out);
}

static director_status query_state(director_match *handle, const director_value *unused,
                                   dr_buffer *out) {
    const dr_fault *fault = &handle->load_fault;
    (void)unused;
    dr_report_state_fields(handle->match, out);
    dr_script_state_fields(handle->script, &handle->tweaks, out);
    put_debugger(handle, out);
    if (handle->replay && handle->replay->info.diverged_at)
        put_divergence(handle->replay, out);
    dr_begin_list(out, "errors");
    if (handle->load_failed)
        dr_report_problem(&(director_log_entry){DIRECTOR_LOG_ERROR, 0, fault->file, fault->line,
                                                fault->message, fault->traceback},
                          NULL, out);
    dr_report_problems(handle->match, DIRECTOR_LOG_ERROR, out);
    dr_end(out);
    dr_begin_list(out, "warnings");
    dr_report_problems(handle->match, DIRECTOR_LOG_WARNING, out);
    dr_end(out);
    dr_report_notices(handle->match, "notices", out);
    return DIRECTOR_OK;
}

static director_status refuse_why(director_match *handle, const char *name) {
    const dr_match *match = handle->match;
    const dr_names *names = &handle->context.names;
    dr_spelling spelling = {.wrong = name};
    dr_spelling_offer(&spelling, "intensity");
    dr_spelling_offer(&spelling, "phase");
    dr_offer_named(&spelling, names, DR_ITEMS(match->population.queues));
    dr_offer_named(&spelling, names, DR_ITEMS(match->rules));
    dr_offer_named(&spelling, names, DR_ITEMS(match->tempo.phases));
    dr_offer_named(&spelling, names, DR_ITEMS(match->population.kinds));
    return dr_fail(handle, DIRECTOR_NOT_FOUND,
                   "there is no rule, queue, phase or kind \"%.127s\"%s", name,
                   dr_spelling_hint(&spelling));
}

/* A whole number, or one written out as a console gives it; otherwise 0. */
static director_agent_id agent_named_by(const director_value *argument) {
    const char *digit = director_as_string(argument, NULL);
    if (!digit)
        return (director_agent_id)director_as_integer(argument, 0);
    director_agent_id id = 0;
    for (; *digit >= '0' && *digit <= '9' && id <= DR_MAX_AGENT_ID; digit++)
        id = id * 10 + (director_agent_id)(*digit - '0');
    return *digit ? 0 : id;
}

static director_status query_why(director_match *handle, const director_value *argument,
                                 dr_buffer *out) {
    const char *name = director_as_string(argument, NULL);
    dr_reasons reasons = dr_reasons_begin(handle->match, out);
    bool whole = !argument || argument->type == DIRECTOR_NIL;
    if (whole)
        dr_why_match(&reasons);
    else if (!name || !dr_why_named(&reasons, name))
        dr_why_agent(&reasons, agent_named_by(argument));
    char id[24];
    dr_format(id, sizeof id, "%.0f", whole ? 0 : (double)agent_named_by(argument));
    dr_script_why(handle->script, &reasons, whole || name ? name : id);
    bool known = reasons.all.length > 0;
    dr_reasons_end(&reasons);
    if (known)
        return DIRECTOR_OK;
    if (name && !agent_named_by(argument))
        return refuse_why(handle, name);
    return dr_fail(handle, DIRECTOR_NOT_FOUND, "no agent has had that id");
}

/* Rules are free to change anything, so they are tried on a copy that leaves no trace. */
static director_status agenda(director_match *handle, const director_value *unused,
                              dr_buffer *out) {
    dr_context *context = &handle->context;
    dr_decisions decisions = context->decisions;
    director_key stopped_at = context->stopped_at;
    dr_script *copy;
    (void)unused;
    context->decisions.capacity = 0;
    director_status status = dr_copy_script(handle, &copy);
    if (status == DIRECTOR_OK)
        dr_report_agenda(dr_script_match(copy), out);
    dr_close_copy(handle, copy);
    context->decisions = decisions;
    context->stopped_at = stopped_at;
    return status;
}

static const dr_player *first_living(const dr_players *players) {
    for (uint32_t i = 0; i < players->list.count; i++)
        if (players->list.items[i].alive)
            return &players->list.items[i];
    return players->list.count ? players->list.items : NULL;
}

static director_status read_kind(director_match *handle, const director_value *argument,
                                 dr_place_query *asked) {
    const char *name = director_as_string(director_field(argument, "kind"), NULL);
    const dr_kind *kind =
        name ? DR_FIND(handle->match->population.kinds, dr_find_name(&handle->context.names, name))
             : NULL;
    if (name && !kind)
        return dr_fail(handle, DIRECTOR_NOT_FOUND, "unknown kind \"%.127s\"", name);
    dr_place_query_begin(asked, handle->match, kind);
    return DIRECTOR_OK;
}

static director_status read_area_query(director_match *handle, const director_value *argument,
                                       dr_place_query *asked) {
    const dr_match *match = handle->match;
    const director_value *id = director_field(argument, "player");
    const dr_player *player =
        id ? dr_players_find(&match->players, director_as_integer(id, DIRECTOR_NOBODY))
           : first_living(&match->players);
    if (!player)
        return dr_fail(handle, DIRECTOR_NOT_FOUND, "there is no such player, so there is no area");
    asked->report = dr_report_area;
    asked->point = player->position;
    asked->radius = director_as_number(director_field(argument, "radius"), 0);
    return read_kind(handle, argument, asked);
}

static director_status read_spots_query(director_match *handle, const director_value *argument,
                                        dr_place_query *asked) {
    asked->report = dr_report_spots;
    return read_kind(handle, argument, asked);
}

static director_status read_spot_query(director_match *handle, const director_value *argument,
                                       dr_place_query *asked) {
    asked->report = dr_report_spot;
    asked->point = (dr_point){director_as_number(director_field(argument, "x"), NAN),
                              director_as_number(director_field(argument, "y"), NAN),
                              director_as_number(director_field(argument, "z"), 0)};
    if (!dr_point_is_valid(asked->point))
        return dr_fail(handle, DIRECTOR_INVALID_ARGUMENT,
                       "a spot needs x and y, within 1e9 of zero");
    return read_kind(handle, argument, asked);
}

static director_status decisions(director_match *handle, const director_value *after,
                                 dr_buffer *out) {
    int64_t serial = director_as_integer(after, 0);
    dr_report_log(handle->match, serial > 0 ? (uint64_t)serial : 0, out);
    return DIRECTOR_OK;
}

static director_status query_settings(director_match *handle, const director_value *unused,
                                      dr_buffer *out) {
    (void)unused;
    dr_report_settings_fields(handle->match, out);
    dr_script_settings_fields(handle->script, out);
    return DIRECTOR_OK;
}

static void put_tweaks(const director_match *handle, dr_buffer *out) {
    const dr_match *match = handle->match;
    dr_begin_list(out, "tweaks");
    for (uint32_t i = 0; i < handle->tweaks.list.count; i++) {
        const dr_tweak *tweak = &handle->tweaks.list.items[i];
        dr_begin_table(out, NULL);
        dr_put_optional(out, "name", dr_name_or_null(&handle->context.names, tweak->name));
        dr_put_value(out, tweak->name ? "value" : "code", &tweak->value);
        dr_end(out);
    }
    for (uint32_t i = 0; i < match->rules.count; i++) {
        const dr_rule *rule = &match->rules.items[i];
        if (!rule->switched_by_hand || rule->enabled == rule->starts_enabled)
            continue;
        dr_begin_table(out, NULL);
        dr_put_string(out, "name", dr_match_name(match, rule->actor.is.name));
        dr_put_boolean(out, "on", rule->enabled);
        dr_end(out);
    }
    dr_end(out);
}

static director_status diff(director_match *handle, const director_value *unused, dr_buffer *out) {
    (void)unused;
    put_tweaks(handle, out);
    return dr_script_diff_fields(handle->script, &handle->tweaks, out)
               ? DIRECTOR_OK
               : dr_fail_with(handle, dr_script_fault(handle->script));
}

static director_status names(director_match *handle, const director_value *unused, dr_buffer *out) {
    (void)unused;
    dr_report_name_fields(handle->match, out);
    dr_script_name_fields(handle->script, out);
    dr_script_measure_names(handle->script, director_rules_file(handle->rules, 0),
                            dr_rules_count(handle->rules), out);
    return DIRECTOR_OK;
}

static director_status query_totals(director_match *handle, const director_value *unused,
                                    dr_buffer *out) {
    (void)unused;
    dr_report_totals_fields(handle->match, out);
    return DIRECTOR_OK;
}

static director_status query_history(director_match *handle, const director_value *seconds,
                                     dr_buffer *out) {
    double span =
        seconds->type == DIRECTOR_NIL ? DR_HISTORY_SECONDS : director_as_number(seconds, 0);
    if (!(span > 0 && span <= DR_HISTORY_SECONDS))
        return dr_fail(handle, DIRECTOR_INVALID_ARGUMENT,
                       "history takes a number of seconds above 0 and up to %d",
                       DR_HISTORY_SECONDS);
    dr_report_history_fields(handle->match, (dr_time)(span * DR_SECOND), out);
    return DIRECTOR_OK;
}

static director_status modules(director_match *handle, const director_value *unused,
                               dr_buffer *out) {
    (void)unused;
    dr_script_module_fields(handle->script, out);
    return DIRECTOR_OK;
}

static director_status query_notices(director_match *handle, const director_value *unused,
                                     dr_buffer *out) {
    (void)unused;
    dr_report_notices(handle->match, NULL, out);
    return DIRECTOR_OK;
}

static void put_finding(void *out, dr_place place, const char *message, bool lost) {
    (void)lost;
    dr_report_problem(&(director_log_entry){.file = place.file, place.line, message, ""}, NULL,
                      out);
}

static director_status lint(director_match *handle, const director_value *unused, dr_buffer *out) {
    (void)unused;
    dr_begin_list(out, NULL);
    bool finished =
        dr_script_lint(handle->script, put_finding, out) &&
        (!handle->config.lint || dr_script_lint_names(handle->script, put_finding, out));
    dr_end(out);
    return finished ? DIRECTOR_OK : dr_fail_with(handle, dr_script_fault(handle->script));
}

static director_status locate(director_match *handle, const director_value *problem,
                              dr_buffer *out) {
    double line = director_as_number(director_field(problem, "line"), 0);
    dr_put_integer(out, NULL,
                   dr_locate_mistake(director_rules_file(handle->rules, 0),
                                     dr_rules_count(handle->rules),
                                     director_as_string(director_field(problem, "file"), ""),
                                     line > 0 && line < INT32_MAX ? (int)line : 0,
                                     director_as_string(director_field(problem, "message"), "")));
    return DIRECTOR_OK;
}

typedef struct query_topic {
    const char *name;
    director_status (*answer)(director_match *handle, const director_value *argument,
                              dr_buffer *out);
    bool gives_fields; /* into a table that is opened for it */
    bool runs_rules;   /* of the match itself, not of a copy */
    /* In place of `answer`, for a topic that judges places. */
    director_status (*read)(director_match *handle, const director_value *argument,
                            dr_place_query *asked);
} query_topic;

static const query_topic topics[] = {{"state", query_state, true},
                                     {"why", query_why, .runs_rules = true},
                                     {"agenda", agenda},
                                     {"area", .read = read_area_query},
                                     {"spots", .read = read_spots_query},
                                     {"spot", .read = read_spot_query},
                                     {"log", decisions},
                                     {"settings", query_settings, true},
                                     {"diff", diff, true},
                                     {"names", names, true},
                                     {"modules", modules, true, true},
                                     {"totals", query_totals, true},
                                     {"history", query_history, true},
                                     {"setup", dr_query_setup, true},
                                     {"locate", locate},
                                     {"notices", query_notices},
                                     {"lint", lint}};

static director_status judge_places(director_match *handle, const query_topic *topic,
                                    const director_value *argument) {
    dr_place_query asked = {0};
    director_status status = topic->read(handle, argument, &asked);
    if (status == DIRECTOR_OK)
        asked.report(&asked, &handle->bytes);
    return status;
}

/* The argument may point into the last answer, so that lasts until the new one is written. */
static director_status ask(director_match *handle, const query_topic *topic,
                           const director_value *argument, dr_place_query *put_off) {
    dr_arena arena = {&handle->context.memory};
    director_value terminated = director_nil();
    director_status status = DIRECTOR_OUT_OF_MEMORY;
    dr_enter(handle);
    bool watched = topic->runs_rules && director_is_recording(handle) &&
                   dr_record_before_query(handle, topic->name, argument);
    dr_buffer_truncate(&handle->bytes, 0);
    if (topic->gives_fields)
        dr_begin_table(&handle->bytes, NULL);
    if (!argument || dr_copy_value(&arena, argument, &terminated))
        status = topic->answer ? topic->answer(handle, &terminated, &handle->bytes)
                 : put_off     ? topic->read(handle, &terminated, put_off)
                               : judge_places(handle, topic, &terminated);
    if (topic->gives_fields)
        dr_end(&handle->bytes);
    if (watched)
        dr_record_after_query(handle);
    dr_arena_release(&arena);
    return dr_leave(handle, status);
}

director_status dr_ask(director_match *handle, const char *topic, const director_value *argument,
                       dr_place_query *put_off) {
    if (!topic || (argument && dr_value_fault(argument)))
        return dr_fail(handle, DIRECTOR_INVALID_ARGUMENT,
                       "a query needs a topic and a sound argument");
    dr_spelling spelling = {.wrong = topic};
    for (size_t i = 0; i < DR_COUNT_OF(topics); i++)
        if (strcmp(topics[i].name, topic) == 0)
            return ask(handle, &topics[i], argument, put_off);
    for (size_t i = 0; i < DR_COUNT_OF(topics); i++)
        dr_spelling_offer(&spelling, topics[i].name);
    return dr_fail(handle, DIRECTOR_NOT_FOUND, "unknown topic \"%.60s\"%s", topic,
                   dr_spelling_hint(&spelling));
}

director_status director_query(director_match *match, const char *topic,
                               const director_value *argument, const director_value **answer) {
    director_status status = dr_admit(match);
    if (answer)
        *answer = NULL;
    if (status != DIRECTOR_OK)
        return status;
    if (!answer)
        return dr_fail(match, DIRECTOR_INVALID_ARGUMENT, "there is nowhere to put the answer");
    status = dr_ask(match, topic, argument, NULL);
    return status == DIRECTOR_OK ? dr_give_answer(match, answer) : status;
}
