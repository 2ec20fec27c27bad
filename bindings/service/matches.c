/* The matches behind a service: opening, attaching, finding and closing them. */
#include "bindings/service/notifications.h"
#include "bindings/service/reloading.h"
#include "bindings/service/source.h"
#include "core/base/error_entry.h"
#include "core/base/sized.h"

director_status dr_served_check(dr_served *served, director_status status) {
    if (status == DIRECTOR_OK)
        return status;
    return dr_service_fail(served->service, status, "%s", director_message(served->view.match));
}

void dr_served_note(dr_served *served, director_severity severity, const char *format, ...) {
    const director_service_config *config = &served->service->config;
    char message[DR_SERVICE_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    dr_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
    char file[DR_SERVICE_MESSAGE];
    director_log_entry entry = {severity, 0, "", 0, message, ""};
    if (severity == DIRECTOR_LOG_ERROR)
        entry = dr_error_entry(message, file, sizeof file);
    entry.time = director_time(served->view.match);
    if (config->log)
        config->log(config->log_user, &entry);
}

dr_served *dr_service_find(director_service *service, int64_t id) {
    for (uint32_t low = 0, high = service->matches.count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        dr_served *served = service->matches.items[middle];
        if (served->view.id == id)
            return served;
        if (served->view.id < id)
            low = middle + 1;
        else
            high = middle;
    }
    dr_service_fail(service, DIRECTOR_NOT_FOUND, "there is no match %lld", (long long)id);
    return NULL;
}

const director_served *director_service_match(const director_service *service, size_t index) {
    return service && index < service->matches.count ? &service->matches.items[index]->view : NULL;
}

static director_status make_room_for_match(director_service *service) {
    if (service->matches.count >= service->config.max_matches)
        return dr_service_fail(service, DIRECTOR_OVER_LIMIT,
                               "%u matches are open, which is the limit; close one first",
                               (unsigned)service->matches.count);
    return DR_RESERVE(&service->memory, service->matches, service->matches.count + 1)
               ? DIRECTOR_OK
               : dr_service_out_of_memory(service);
}

static director_status make_served(director_service *service, dr_served **made) {
    director_status status = make_room_for_match(service);
    if (status != DIRECTOR_OK)
        return status;
    dr_memory *memory = &service->memory;
    dr_served *served = dr_allocate(memory, sizeof *served);
    if (!served)
        return dr_service_out_of_memory(service);
    served->service = service;
    served->source_memory = served->level_file_memory = (dr_arena){memory};
    served->rules_error = served->level_error = (dr_buffer){memory};
    *made = served;
    return DIRECTOR_OK;
}

void dr_served_free(dr_served *served) {
    if (!served)
        return;
    if (!served->view.attached)
        director_destroy(served->view.match);
    else if (served->view.id)
        (void)director_observe(served->view.match, NULL);
    dr_served_release_source(served);
    dr_free(&served->service->memory, served, sizeof *served);
}

director_status dr_served_admit(dr_served *served, director_status status) {
    director_service *service = served->service;
    if (status == DIRECTOR_OK)
        status = make_room_for_match(service);
    if (status == DIRECTOR_OK)
        status = dr_served_check(served, dr_observe(served));
    if (status != DIRECTOR_OK) {
        dr_served_free(served);
        return status;
    }
    served->view.id = ++service->last_id;
    service->matches.items[service->matches.count++] = served;
    return status;
}

static director_status create_match(dr_served *served, const director_config *config) {
    director_service *service = served->service;
    director_config own;
    director_config_init(&own, sizeof own);
    own.allocator = service->config.allocator;
    if (config && !dr_sized_read(&own, sizeof own, config))
        return dr_service_fail(service, DIRECTOR_INVALID_ARGUMENT,
                               "the config must come from director_config_init");
    own.log = service->config.log;
    own.log_user = service->config.log_user;
    director_status status = director_create(&own, &served->view.match);
    return dr_service_fail(service, status, "%s", director_status_text(status));
}

director_status dr_service_make_match(director_service *service, const director_source *source,
                                      const director_config *config, dr_served **made) {
    dr_served *served = NULL;
    director_status status = make_served(service, &served);
    if (served)
        status = dr_served_take_source(served, source);
    if (served && status == DIRECTOR_OK)
        status = create_match(served, config);
    if (status != DIRECTOR_OK)
        dr_served_free(served);
    *made = status == DIRECTOR_OK ? served : NULL;
    return status;
}

director_status director_service_open(director_service *service, const director_source *source,
                                      const director_config *config,
                                      const director_served **served) {
    dr_served *opened = NULL;
    director_status status = service ? dr_service_make_match(service, source, config, &opened)
                                     : DIRECTOR_INVALID_ARGUMENT;
    if (opened)
        status = dr_served_admit(opened, dr_served_read_source(opened));
    if (served)
        *served = status == DIRECTOR_OK ? &opened->view : NULL;
    return status;
}

static bool is_served(const director_service *service, const director_match *match) {
    for (uint32_t i = 0; i < service->matches.count; i++)
        if (service->matches.items[i]->view.match == match)
            return true;
    return false;
}

director_status director_service_attach(director_service *service, director_match *match,
                                        const director_source *source,
                                        const director_served **served) {
    if (served)
        *served = NULL;
    if (!service)
        return DIRECTOR_INVALID_ARGUMENT;
    if (!match || is_served(service, match))
        return dr_service_fail(service, DIRECTOR_INVALID_ARGUMENT,
                               "the match is null, or is served already");
    dr_served *attached = NULL;
    director_status status = make_served(service, &attached);
    if (!attached)
        return status;
    attached->view = (director_served){.match = match, .attached = true};
    status = dr_served_take_source(attached, source);
    status =
        dr_served_admit(attached, status == DIRECTOR_OK ? dr_served_read_source(attached) : status);
    if (status == DIRECTOR_OK && served)
        *served = &attached->view;
    return status;
}

director_status director_service_close(director_service *service, int64_t match) {
    if (!service)
        return DIRECTOR_INVALID_ARGUMENT;
    dr_served *served = dr_service_find(service, match);
    if (!served)
        return DIRECTOR_NOT_FOUND;
    dr_notify_closed(served);
    uint32_t index = 0;
    while (service->matches.items[index] != served)
        index++;
    DR_REMOVE(service->matches, index);
    dr_served_free(served);
    return DIRECTOR_OK;
}
