#include "bindings/c/perform.h"

#include "bindings/c/load_job.h"
#include "bindings/c/rebuild.h"
#include "bindings/c/rules.h"
#include "bindings/c/state.h"
#include "bindings/c/tweaking.h"

/* Commands that cannot be handed over for lack of memory wait for the next tick. */
static void perform_publish(director_match *handle) {
    dr_outbox *outbox = &handle->outbox;
    dr_commands *commands = &handle->match->commands;
    uint32_t count = outbox->list.count;
    if (!DR_RESERVE(&handle->context.memory, outbox->list, count + commands->list.count))
        return;
    for (uint32_t i = 0; i < commands->list.count; i++)
        count += dr_command_publish(commands, i, &handle->context.names, &outbox->data,
                                    &outbox->list.items[count]);
    if (handle->context.memory.failed && count < outbox->list.count + commands->list.count)
        return;
    outbox->list.count = count;
    dr_population_keep_orders(&handle->match->population, &handle->context.memory, commands);
    dr_commands_clear(commands);
}

static director_status apply_tick(director_match *handle, const dr_input *input) {
    if (!input->on && handle->outbox.list.count) {
        handle->outbox.list.count = 0;
        dr_arena_reset(&handle->outbox.data);
    }
    dr_input_apply(handle->match, input);
    if (handle->match->commands.list.count)
        perform_publish(handle);
    return DIRECTOR_OK;
}

static director_status script_status(director_match *handle, bool succeeded) {
    return succeeded ? DIRECTOR_OK : dr_fail_with(handle, dr_script_fault(handle->script));
}

static director_status perform_apply(director_match *handle, const dr_input *input) {
    switch (input->type) {
    case DR_INPUT_TICK:
        return apply_tick(handle, input);
    case DR_INPUT_LOAD:
        return handle->finishing
                   ? dr_load_job_install(handle->finishing, handle)
                   : dr_reload(handle, input->with.rules, input->with.rules->compiled);
    case DR_INPUT_EVAL:
    case DR_INPUT_TRY:
    case DR_INPUT_DEFINE:
    case DR_INPUT_SET:
        return dr_apply_tweak(handle, input);
    case DR_INPUT_MEMORY:
        return script_status(handle, dr_script_set_memory(handle->script, &input->with.value));
    case DR_INPUT_PROFILE:
        return script_status(handle, dr_script_set_profiles(handle->script, &input->with.value));
    case DR_INPUT_RESUME:
        return dr_restore_keeping_memory(handle, &input->with.value);
    case DR_INPUT_RESTORE:
        return dr_restore_with(handle, &input->with.value, handle->rules);
    default:
        dr_input_apply(handle->match, input);
        return DIRECTOR_OK;
    }
}

/* Most inputs of a frame only store a value, and need not pay for setting the locale aside. */
static bool computes(const director_match *handle, const dr_input *input) {
    if (input->type == DR_INPUT_TICK)
        return dr_clock_is_due(&handle->match->clock, input->with.elapsed);
    return input->type >= DR_INPUT_KILLED;
}

director_status dr_perform(director_match *handle, const dr_input *input) {
    if (computes(handle, input)) {
        dr_enter(handle);
        director_status status = perform_apply(handle, input);
        if (dr_script_is_crowded(handle->script))
            dr_recover(handle);
        return dr_leave(handle, status);
    }
    handle->busy = true;
    director_status status = perform_apply(handle, input);
    handle->busy = false;
    return handle->context.memory.failed ? dr_fail(handle, DIRECTOR_OUT_OF_MEMORY, "out of memory")
                                         : status;
}
