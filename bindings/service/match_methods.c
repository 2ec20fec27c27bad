/* The methods that open, close, reload, save and restore whole matches. */
#include "bindings/service/late_result.h"
#include "bindings/service/notifications.h"
#include "bindings/service/reloading.h"
#include "core/base/base64.h"

#include <errno.h>
#include <stdlib.h>

static bool read_seed(const director_value *given, uint64_t *seed) {
    if (given->type != DIRECTOR_STRING) {
        int64_t whole = director_as_integer(given, -1);
        *seed = (uint64_t)whole;
        return whole >= 0;
    }
    errno = 0;
    *seed = strtoull(given->as.string, NULL, 10);
    return errno == 0 && given->count > 0 && strspn(given->as.string, "0123456789") == given->count;
}

static director_status read_checking(director_call *call, director_config *config) {
    int64_t cost = director_as_integer(director_call_param(call, "check_cost"), config->check_cost);
    config->defer_checks = director_as_boolean(director_call_param(call, "checks"), false);
    config->check_cost = (uint32_t)cost;
    config->check_timeout =
        director_as_number(director_call_param(call, "check_timeout"), config->check_timeout);
    if (cost < 1 || cost > UINT32_MAX)
        return director_call_fail(call, DIRECTOR_INVALID_ARGUMENT,
                                  "check_cost: expected a whole number from 1 to 4294967295");
    if (!(config->check_timeout >= 0.001 && config->check_timeout <= 60))
        return director_call_fail(call, DIRECTOR_INVALID_ARGUMENT,
                                  "check_timeout: expected 0.001 to 60 seconds");
    return DIRECTOR_OK;
}

static director_status begin_opening(director_call *call, dr_served **opening) {
    director_config config;
    director_config_init(&config, sizeof config);
    config.allocator = call->service->config.allocator;
    const director_value *seed = director_call_param(call, "seed");
    if (seed && seed->type != DIRECTOR_NIL && !read_seed(seed, &config.seed))
        return director_call_fail(call, DIRECTOR_INVALID_ARGUMENT,
                                  "seed: expected a whole number from 0, or its digits in a "
                                  "string, up to \"18446744073709551615\"");
    director_source source;
    director_source_init(&source, sizeof source);
    source.rules = director_as_string(director_call_param(call, "rules"), NULL);
    source.level = director_as_string(director_call_param(call, "level"), NULL);
    source.declared_level = true;
    director_status status = read_checking(call, &config);
    if (status == DIRECTOR_OK)
        status = dr_service_make_match(call->service, &source, &config, opening);
    if (status != DIRECTOR_OK)
        return status;
    (*opening)->confined = true;
    return dr_call_wait(call, dr_reload_begin(*opening, DR_RELOAD_ALL, NULL, DR_RELOAD_FIRST,
                                              dr_call_may_put_off(call)));
}

static director_status open_match(void *user, director_call *call) {
    (void)user;
    dr_served **opening = &call->client->answering.opening, *opened = *opening;
    if (!opened)
        return begin_opening(call, opening);
    if (dr_reload_continue(opened, call->job))
        return dr_call_wait(call, call->job);
    *opening = NULL;
    director_status status = dr_served_admit(opened, dr_reload_outcome(call->service, call->job));
    if (status != DIRECTOR_OK)
        return status;
    dr_buffer *result = dr_call_begin_reply(call);
    dr_put_integer(result, "match", opened->view.id);
    return dr_call_end_reply(call);
}

static director_status close_match(void *user, director_call *call) {
    (void)user;
    if (!director_call_param(call, "match"))
        return director_call_fail(call, DIRECTOR_INVALID_ARGUMENT, "close: match is missing");
    return director_service_close(call->service, call->served->view.id);
}

static director_status list_matches(void *user, director_call *call) {
    (void)user;
    dr_buffer *result = dr_call_begin_reply(call);
    dr_begin_list(result, "matches");
    for (uint32_t i = 0; i < call->service->matches.count; i++) {
        const director_served *served = director_service_match(call->service, i);
        dr_begin_table(result, NULL);
        dr_put_integer(result, "match", served->id);
        dr_put_boolean(result, "attached", served->attached);
        dr_put_optional(result, "rules", served->rules);
        dr_put_optional(result, "level", served->level_file_count ? served->level_files[0] : NULL);
        dr_end(result);
    }
    dr_end(result);
    return dr_call_end_reply(call);
}

static director_status reload(void *user, director_call *call) {
    (void)user;
    if (!call->job)
        return dr_call_wait(call, dr_reload_begin(call->served, DR_RELOAD_ALL, NULL,
                                                  DR_RELOAD_ASKED, dr_call_may_put_off(call)));
    if (dr_reload_continue(call->served, call->job))
        return dr_call_wait(call, call->job);
    bool ok = dr_reload_outcome(call->service, call->job) == DIRECTOR_OK;
    dr_buffer *result = dr_call_begin_reply(call);
    dr_put_boolean(result, "ok", ok);
    dr_put_errors(result, ok ? "" : call->service->message);
    return dr_call_end_reply(call);
}

static director_status save(void *user, director_call *call) {
    (void)user;
    const void *bytes = NULL;
    size_t length = 0;
    director_status status = director_save(call->match, &bytes, &length);
    if (status != DIRECTOR_OK)
        return dr_served_check(call->served, status);
    director_value text = dr_base64_encode(call->scratch, bytes, length);
    if (text.type == DIRECTOR_NIL)
        return dr_service_out_of_memory(call->service);
    dr_put_value(dr_call_begin_reply(call), "save", &text);
    return dr_call_end_reply(call);
}

static director_status restore(void *user, director_call *call) {
    (void)user;
    const director_value *text = director_call_param(call, "save");
    uint8_t *bytes = dr_arena_allocate(call->scratch, dr_base64_room(text->count));
    size_t length = 0;
    if (!bytes)
        return dr_service_out_of_memory(call->service);
    if (!dr_base64_decode(text->as.string, text->count, bytes, &length))
        return director_call_fail(call, DIRECTOR_BAD_DATA, "the save is not base64");
    director_status status = director_restore(call->match, bytes, length);
    call->served->time = director_time(call->match);
    return dr_served_check(call->served, status);
}

static director_status hash(void *user, director_call *call) {
    (void)user;
    uint64_t value = 0;
    director_status status = director_hash(call->match, &value);
    if (status != DIRECTOR_OK)
        return dr_served_check(call->served, status);
    char text[17];
    dr_format(text, sizeof text, "%016llx", (unsigned long long)value);
    dr_buffer *result = dr_call_begin_reply(call);
    dr_put_string(result, "hash", text);
    return dr_call_end_reply(call);
}

const dr_method dr_match_methods[] = {
    {"reload", "", reload},
    {"save", "", save},
    {"restore", "save:string", restore, DR_OPENED_MATCH},
    {"hash", "", hash},
    {"open",
     "rules:string level?:string seed?:any checks?:boolean check_cost?:integer "
     "check_timeout?:number",
     open_match, DR_NO_MATCH},
    {"close", "", close_match, DR_OPENED_MATCH},
    {"matches", "", list_matches, DR_NO_MATCH},
    {0},
};
