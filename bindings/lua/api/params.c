/* director.params: values that can be tweaked while the match runs. */
#include "bindings/lua/api/objects.h"
#include "bindings/lua/declaring.h"
#include "bindings/lua/sandbox/plain_data.h"

#include <math.h>

static bool is_numeric(const director_value *value) {
    return value->type == DIRECTOR_INTEGER || value->type == DIRECTOR_NUMBER;
}

static bool suits(const dr_param *param, const director_value *value) {
    if (!is_numeric(&param->initial))
        return value->type == param->initial.type;
    double number = director_as_number(value, NAN);
    return !isnan(number) && !(number < param->min) && !(number > param->max);
}

static const char *describe_misfit(const dr_option_reading *reading, const dr_param *param,
                                   const director_value *value, char *text, size_t capacity) {
    char expected[96] = "a number", got[80];
    if (!is_numeric(&param->initial))
        dr_format(expected, sizeof expected, "%s",
                  param->initial.type == DIRECTOR_STRING ? "a string" : "true or false");
    else if (!isnan(param->min) || !isnan(param->max))
        dr_format(expected, sizeof expected, "a number from %g to %g",
                  isnan(param->min) ? -INFINITY : param->min,
                  isnan(param->max) ? INFINITY : param->max);
    dr_lua_push(reading->lua, value);
    dr_format(text, capacity, "%s: the value must be %s, got %s", reading->what, expected,
              dr_describe_briefly(reading->lua, -1, got, sizeof got));
    lua_pop(reading->lua, 1);
    return text;
}

/* The last tweak's value, or else the default. */
static const director_value *starting_value(const dr_option_reading *reading,
                                            const dr_param *param) {
    lua_State *lua = reading->lua;
    char misfit[512];
    if (!suits(param, &param->initial))
        dr_raise(lua, "%s",
                 describe_misfit(reading, param, &param->initial, misfit, sizeof misfit));
    const dr_tweak *tweak;
    while ((tweak = dr_take_tweak(dr_script_of(lua), param->is.name)) != NULL &&
           !suits(param, &tweak->value))
        dr_refuse_tweak(lua, tweak,
                        describe_misfit(reading, param, &tweak->value, misfit, sizeof misfit));
    return tweak ? &tweak->value : &param->initial;
}

static void read_initial(const dr_option_reading *reading, const dr_option *option, void *field) {
    lua_State *lua = reading->lua;
    (void)option;
    if (!lua_isboolean(lua, -1) && !lua_isstring(lua, -1))
        dr_reject(reading, "the default", "a number, a boolean or a string");
    const director_value *value = dr_plain_value(lua, -1, reading->what);
    dr_allocated(lua, dr_copy_value(&dr_match_of(lua)->declarations, value, field) ? field : NULL);
}

/* Its name and its definition are on top of the stack. */
static void declare_param(lua_State *lua) {
    static const dr_option options[] = {
        DR_OPTION(dr_param, "[1]", initial, .read_native = read_initial),
        DR_OPTION(dr_param, "min", min, DR_AS_NUMBER, DR_BETWEEN(-DR_LARGE, DR_LARGE)),
        DR_OPTION(dr_param, "max", max, DR_AS_NUMBER, DR_BETWEEN(-DR_LARGE, DR_LARGE)),
        DR_OPTION(dr_param, "step", step, DR_AS_NUMBER, DR_BETWEEN(1e-9, DR_LARGE)),
        DR_OPTION(dr_param, "help", help, DR_AS_TEXT),
        {0}};
    dr_script *script = dr_script_of(lua);
    dr_param param = {dr_name_here(lua, -2, "director.params"), .min = NAN, .max = NAN,
                      .step = NAN};
    dr_option_reading reading = dr_reading_of(lua, "param \"%s\"", lua_tostring(lua, -2));
    if (lua_istable(lua, -1))
        dr_read_options(&reading, -1, options, &param);
    else
        read_initial(&reading, NULL, &param.initial);
    if (param.initial.type == DIRECTOR_NIL)
        dr_raise(lua, "%s needs a default, as in { 5, min = 0, max = 10 }", reading.what);
    const director_value *value = starting_value(&reading, &param);
    dr_allocated(lua,
                 dr_copy_value(&script->match->declarations, value, &param.value) ? script : NULL);
    dr_param *declared = DR_DECLARE(&reading, &param.is, script->params);
    param.read_while_loading = declared->read_while_loading;
    *declared = param;
    lua_pushvalue(lua, -2);
    lua_pushinteger(lua, declared - script->params.items);
    lua_rawset(lua, lua_upvalueindex(2));
}

static int declare_params(lua_State *lua) {
    dr_while_loading(lua, "director.params");
    lua_settop(lua, 1);
    if (!lua_istable(lua, 1))
        dr_raise(lua, "director.params needs a table of names and defaults");
    int count = dr_sandbox_push_keys(lua, 1);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(lua, 2, i);
        lua_pushvalue(lua, -1);
        lua_gettable(lua, 1);
        declare_param(lua);
        lua_settop(lua, 2);
    }
    lua_pushvalue(lua, lua_upvalueindex(1));
    return 1;
}

static int get_param(lua_State *lua, int index) {
    dr_script *script = dr_script_of(lua);
    dr_param *param = &script->params.items[index];
    if (script->mode == DR_LOADING)
        param->read_while_loading = true;
    dr_lua_push(lua, &param->value);
    return 1;
}

void dr_open_params(lua_State *lua) {
    static const dr_object_class params = {"params", "param", .get = get_param};
    dr_push_object(lua, &params);
    lua_getiuservalue(lua, -1, 1);
    lua_pushcclosure(lua, declare_params, 2);
    lua_setfield(lua, -2, "params");
}

bool dr_script_can_set_param(dr_script *script, director_key name, const director_value *value) {
    const dr_param *param = DR_FIND(script->params, name);
    return param && !param->read_while_loading && value->type != DIRECTOR_STRING &&
           suits(param, value);
}

void dr_script_set_param(dr_script *script, director_key name, const director_value *value) {
    dr_param *param = DR_FIND(script->params, name);
    param->value = *value;
}
