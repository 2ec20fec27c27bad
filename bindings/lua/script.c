/* Loading a rule set. */
#include "bindings/lua/api/objects.h"
#include "bindings/lua/declaring.h"
#include "bindings/lua/locate.h"
#include "core/match/moving.h"

static dr_random *running_stream(void *user, lua_State *lua) {
    const dr_script *script = user;
    if (script->mode == DR_LOADING)
        dr_raise(lua,
                 "random numbers cannot be drawn while the rules load; draw them inside a rule, "
                 "or give a setting {low, high}");
    return &dr_while_acting(lua, "math.random")->call->actor->random;
}

static int new_table(lua_State *lua) {
    lua_newtable(lua);
    return luaL_ref(lua, LUA_REGISTRYINDEX);
}

static void open_api(lua_State *lua, dr_script *script) {
    static void (*const parts[])(lua_State *) = {
        dr_open_settings,  dr_open_params, dr_open_tempo,           dr_open_rules, dr_open_spawning,
        dr_open_questions, dr_open_level,  dr_open_library_support, dr_open_host,  dr_open_actions,
        dr_open_sheet,     dr_open_amend,  dr_open_memory};
    script->roots = new_table(lua);
    script->functions = new_table(lua);
    script->file_results = new_table(lua);
    script->shared_state = dr_new_root(lua, "director", "");
    dr_declare_actor(lua, &script->match->console);
    lua_createtable(lua, 0, 48);
    for (size_t i = 0; i < DR_COUNT_OF(parts); i++)
        parts[i](lua);
    lua_rawgeti(lua, LUA_REGISTRYINDEX, script->shared_state);
    lua_setfield(lua, -2, "state");
    dr_sandbox_make_read_only(lua, "director");
    dr_sandbox_set_global(lua, "director");
    dr_open_context(lua);
    dr_open_console(lua);
}

static void load_console_lines(lua_State *lua, dr_loading *loading) {
    for (uint32_t i = 0; i < loading->tweaks.list.count; i++) {
        const dr_tweak *tweak = &loading->tweaks.list.items[i];
        if (tweak->name)
            continue;
        loading->console_line = i + 1;
        dr_compile_console_line(lua, tweak->value.as.string, tweak->value.count);
        lua_call(lua, 0, 0);
    }
    loading->console_line = 0;
}

static void run_module_checks(lua_State *lua, const dr_match *match) {
    for (uint32_t i = 0; i < match->rules.count; i++) {
        if (!match->rules.items[i].check)
            continue;
        lua_rawgeti(lua, LUA_REGISTRYINDEX, match->rules.items[i].check);
        lua_call(lua, 0, 0);
    }
}

static int load_everything(lua_State *lua) {
    dr_script *script = dr_script_of(lua);
    open_api(lua, script);
    dr_load_files(lua);
    dr_run_deferred(lua);
    load_console_lines(lua, script->loading);
    /* Checks see the default tempo, and may themselves declare more. */
    dr_finish_tempo(lua);
    run_module_checks(lua, script->match);
    dr_finish_tempo(lua);
    dr_finish_settings(lua);
    dr_check_expectations(lua);
    dr_finish_spawning(lua);
    dr_finish_memory(lua);
    dr_check_tweaks_used(lua);
    script->world_facts = dr_push_world(lua);
    script->world = luaL_ref(lua, LUA_REGISTRYINDEX);
    dr_sandbox_seal(lua);
    return 0;
}

void dr_script_close(dr_script *script) {
    if (!script)
        return;
    dr_memory *memory = &script->setup.context->memory;
    if (script->sandbox)
        dr_sandbox_close(script->sandbox);
    dr_match_close(script->match);
    DR_RELEASE(memory, script->params);
    DR_RELEASE(memory, script->settings);
    DR_RELEASE(memory, script->file_changes);
    DR_RELEASE(memory, script->conditions);
    dr_buffer_release(&script->scratch);
    dr_buffer_release(&script->output);
    dr_arena_release(&script->scratch_values);
    dr_free(memory, script, sizeof *script);
}

dr_sandbox *dr_script_close_around_sandbox(dr_script *script) {
    if (!script)
        return NULL;
    dr_sandbox *sandbox = script->sandbox;
    script->sandbox = NULL;
    dr_script_close(script);
    return sandbox;
}

static void use_memory(dr_script *script, dr_memory *memory) {
    script->scratch.memory = script->output.memory = script->scratch_values.memory = memory;
}

bool dr_script_move(dr_script *script, dr_context *context) {
    script->setup.context = context;
    use_memory(script, &context->memory);
    dr_sandbox_move(script->sandbox, &context->memory);
    return dr_match_move(script->match, context);
}

static director_status open_script(const dr_script_setup *setup, dr_script **opened) {
    dr_memory *memory = &setup->context->memory;
    dr_script *script = *opened = dr_allocate(memory, sizeof *script);
    if (!script)
        return DIRECTOR_OUT_OF_MEMORY;
    script->setup = *setup;
    use_memory(script, memory);
    script->match = dr_match_open(setup->context, setup->seed, setup->level);
    if (!script->match)
        return DIRECTOR_OUT_OF_MEMORY;
    script->match->scripts = dr_script_interface(script);
    dr_sandbox_hooks hooks = {script,         dr_print_line,      running_stream,
                              dr_find_module, dr_is_library_path, dr_note_exhaustion};
    director_status status = dr_sandbox_open(memory, setup->heap_limit, &hooks, &script->sandbox);
    if (status != DIRECTOR_OK)
        return status;
    script->lua = dr_sandbox_lua(script->sandbox);
    dr_sandbox_pin_handler(script->sandbox);
    return DIRECTOR_OK;
}

static bool begin_loading(dr_loading *loading, dr_memory *memory, const dr_tweaks *from_files,
                          const dr_tweaks *live) {
    *loading = (dr_loading){
        .tweaks = {{memory}}, .found = {{memory}}, .first_live = from_files->list.count};
    if (!dr_tweaks_add_all(&loading->tweaks, from_files, 0) ||
        !dr_tweaks_add_all(&loading->tweaks, live, 0))
        return false;
    size_t count = loading->tweaks.list.count;
    loading->used = dr_arena_allocate(&loading->tweaks.arena, count * sizeof *loading->used);
    loading->dropped = dr_arena_allocate(&loading->tweaks.arena, count * sizeof *loading->dropped);
    loading->counts = dr_arena_allocate(&loading->tweaks.arena, count * sizeof *loading->counts);
    return loading->used && loading->dropped && loading->counts;
}

static void end_loading(dr_loading *loading) {
    DR_RELEASE(loading->tweaks.arena.memory, loading->expectations);
    dr_tweaks_close(&loading->tweaks);
    dr_tweaks_close(&loading->found);
}

static director_status load_once(const dr_script_setup *setup, dr_loading *loading,
                                 dr_script **loaded, dr_fault *fault) {
    director_status status = open_script(setup, loaded);
    if (status != DIRECTOR_OK)
        return status;
    dr_script *script = *loaded;
    script->loading = loading;
    dr_sandbox_use_chunks(script->sandbox, setup->compiled);
    bool succeeded = dr_sandbox_protect(script->sandbox, load_everything, NULL, setup->load_budget);
    dr_sandbox_use_chunks(script->sandbox, NULL);
    script->setup.compiled = NULL;
    script->setup.dropped = NULL;
    script->loading = NULL;
    script->mode = DR_RUNNING;
    if (succeeded && setup->lint)
        succeeded =
            dr_sandbox_protect(script->sandbox, dr_remember_hidden_state, NULL, DR_UNCOUNTED);
    if (setup->context->memory.failed || !dr_open_accounts(script))
        return DIRECTOR_OUT_OF_MEMORY;
    if (succeeded)
        return DIRECTOR_OK;
    *fault = *dr_sandbox_fault(script->sandbox);
    fault->line = dr_locate_mistake(setup->files, setup->file_count, fault->file, fault->line,
                                    fault->message);
    return DIRECTOR_SCRIPT_ERROR;
}

static void remove_spent_tweaks(dr_tweaks *live, const dr_loading *loading) {
    for (uint32_t i = live->list.count; i > 0; i--) {
        dr_definition_count count = loading->counts[loading->first_live + i - 1];
        if (loading->dropped[loading->first_live + i - 1] ||
            (count.made > 0 && count.replaced == count.made))
            DR_REMOVE(live->list, i - 1);
    }
}

director_status dr_script_load(const dr_script_setup *setup, dr_tweaks *tweaks, dr_script **script,
                               dr_fault *fault) {
    dr_memory *memory = &setup->context->memory;
    dr_loading first, second = {.tweaks = {{memory}}, .found = {{memory}}};
    *script = NULL;
    director_status status = begin_loading(&first, memory, &second.found, tweaks)
                                 ? load_once(setup, &first, script, fault)
                                 : DIRECTOR_OUT_OF_MEMORY;
    if (status == DIRECTOR_OK)
        remove_spent_tweaks(tweaks, &first);
    if (status == DIRECTOR_OK && first.found.list.count > 0) {
        dr_script_setup quietly = *setup;
        quietly.silent = true;
        dr_script_close(*script);
        *script = NULL;
        status = begin_loading(&second, memory, &first.found, tweaks)
                     ? load_once(&quietly, &second, script, fault)
                     : DIRECTOR_OUT_OF_MEMORY;
        if (status == DIRECTOR_OK)
            remove_spent_tweaks(tweaks, &second);
    }
    if (status == DIRECTOR_OK) {
        (*script)->setup.silent = setup->silent;
        dr_match_start((*script)->match);
    } else {
        dr_script_close(*script);
        *script = NULL;
    }
    end_loading(&first);
    end_loading(&second);
    return status;
}

dr_match *dr_script_match(const dr_script *script) {
    return script->match;
}

const dr_fault *dr_script_fault(const dr_script *script) {
    return dr_sandbox_fault(script->sandbox);
}
