#include "bindings/c/draft_load.h"

#include "bindings/c/rules.h"

dr_draft_load dr_draft_load_for(director_match *handle, dr_context *context) {
    return (dr_draft_load){.setup = {.context = context,
                                     .seed = handle->config.seed,
                                     .heap_limit = handle->config.script_memory,
                                     .load_budget = handle->config.load_budget,
                                     .lint = handle->config.lint,
                                     .call_host = handle->call_host,
                                     .host_user = handle},
                           .tweaks = {{&context->memory}},
                           .notes = {&context->memory}};
}

void dr_draft_load_use(dr_draft_load *load, const director_rules *rules, dr_chunks *compiled) {
    load->setup.files = director_rules_file(rules, 0);
    load->setup.file_count = dr_rules_count(rules);
    load->setup.compiled = compiled;
}

void dr_draft_load_strictly(dr_draft_load *load) {
    load->status = dr_script_load(&load->setup, &load->tweaks, &load->script, &load->fault);
}

/* Loads with the first `count` tweaks, and says whether a script is at fault. The load itself drops
 * the tweaks that plainly cannot apply, such as that of a renamed param. */
static bool fails_with(dr_draft_load *load, dr_script_setup setup, const dr_tweaks *tweaks,
                       uint32_t count) {
    dr_tweaks first = *tweaks;
    first.list.count = count;
    dr_script_close(load->script);
    load->script = NULL;
    dr_tweaks_close(&load->tweaks);
    dr_buffer_truncate(&load->notes, 0);
    setup.dropped = &load->notes;
    load->status = dr_tweaks_add_all(&load->tweaks, &first, 0)
                       ? dr_script_load(&setup, &load->tweaks, &load->script, &load->fault)
                       : DIRECTOR_OUT_OF_MEMORY;
    return load->status == DIRECTOR_SCRIPT_ERROR;
}

/* Where to divide the tweaks from `good` to `bad`. What breaks is nearly always a console
 * definition, so the one nearest the middle is singled out first. */
static uint32_t division_of(const dr_tweaks *tweaks, uint32_t good, uint32_t bad) {
    uint32_t middle = good + (bad - good) / 2;
    for (uint32_t offset = 0; offset <= middle - good; offset++) {
        if (middle + offset < bad && !tweaks->list.items[middle + offset].name)
            return middle + offset;
        uint32_t earlier = middle - offset;
        if (!tweaks->list.items[earlier].name)
            return earlier > good ? earlier : earlier + 1;
    }
    return middle;
}

/* A binary search for a tweak that fails after those before it have loaded. The first `good` load,
 * and all of them have just failed with `*fault`, which becomes that tweak's. */
static uint32_t find_failing_tweak(dr_draft_load *load, dr_script_setup setup,
                                   const dr_tweaks *tweaks, uint32_t good, dr_fault *fault) {
    for (uint32_t bad = tweaks->list.count; bad - good > 1;) {
        uint32_t middle = division_of(tweaks, good, bad);
        if (fails_with(load, setup, tweaks, middle)) {
            bad = middle;
            *fault = load->fault;
        } else {
            good = middle;
        }
    }
    return good;
}

static void drop_failing_tweaks(dr_draft_load *load, const dr_tweaks *wanted) {
    dr_context *context = load->setup.context;
    dr_chunks own = {{&context->memory}, .growing = true};
    dr_tweaks kept = {{&context->memory}};
    dr_buffer notes = {&context->memory};
    dr_fault fault = load->fault;
    dr_script_setup aloud = load->setup;
    aloud.compiled = aloud.compiled ? aloud.compiled : &own;
    dr_script_setup quiet = aloud;
    quiet.silent = true;
    quiet.lint = false;
    dr_tweaks_add_all(&kept, wanted, 0);
    bool searching = !fails_with(load, quiet, &kept, 0);
    for (uint32_t good = 0; searching && good < kept.list.count && !context->memory.failed;) {
        good = find_failing_tweak(load, quiet, &kept, good, &fault);
        dr_tweak_note_dropped(&kept.list.items[good], &context->names, fault.message, &notes);
        DR_REMOVE(kept.list, good);
        searching = fails_with(load, aloud, &kept, kept.list.count);
        fault = load->fault;
    }
    dr_buffer_append(&load->notes, notes.bytes, notes.length);
    if (context->memory.failed)
        load->status = DIRECTOR_OUT_OF_MEMORY;
    dr_buffer_release(&notes);
    dr_tweaks_close(&kept);
    dr_chunks_release(&own);
}

void dr_draft_load_leniently(dr_draft_load *load, const dr_tweaks *wanted) {
    if (fails_with(load, load->setup, wanted, wanted->list.count) && wanted->list.count > 0)
        drop_failing_tweaks(load, wanted);
}

void dr_draft_load_close(dr_draft_load *load) {
    dr_script_close(load->script);
    load->script = NULL;
    dr_tweaks_close(&load->tweaks);
    dr_buffer_release(&load->notes);
}
