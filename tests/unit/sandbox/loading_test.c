#include "tests/unit/sandbox/scripts.h"

#include <string.h>

static const char *const modules[] = {
    "lib.once", "runs = (runs or 0) + 1 return {name = ...}",
    "empty",    "",
    "a",        "require 'b'",
    "b",        "\nrequire 'a'",
    "typo",     "\n\nx = = 1",
    "failing",  "\nerror('no')",
    "std.rule", "local function check() error('bad option') end return function() check() end",
    NULL};

static void assert_with_modules(const char *code, const char *part) {
    rig test = {.modules = modules};
    rig_open(&test);
    assert_contains(rig_run(&test, code), part);
    assert_contains(rig_run(&test, code), part);
    rig_close(&test);
}

TEST(a_module_runs_once) {
    assert_with_modules("return require('lib.once') == require('lib/once'), "
                        "require('lib.once').name, runs, require('empty')",
                        "true lib.once 1 true");
}

TEST(a_module_that_fails_says_where_each_time) {
    assert_with_modules("require 'a'",
                        "b.lua:2: modules require each other in a cycle: a -> b -> a");
    assert_with_modules("require 'typo'", "typo.lua:3: unexpected symbol near '='");
    assert_with_modules("require 'failing'", "failing.lua:2: no");
    assert_with_modules("require 'x.y'",
                        "rules.lua:1: module \"x.y\" not found: looked for x/y.lua");
    assert_with_modules("require 'a.lua'", "leave out the \".lua\"");
}

TEST(module_names_stay_inside_the_folder) {
    static const char *const names[] = {"../a", "/a",     "a/../b", "a..b",
                                        "C:a",  "a\\\\b", "a\\0",   ""};
    for (size_t i = 0; i < DR_COUNT_OF(names); i++) {
        char code[64];
        dr_format(code, sizeof code, "require '%s'", names[i]);
        assert_with_modules(code, "bad module name");
    }
}

TEST(an_error_in_the_library_is_blamed_on_its_caller) {
    rig test = {.modules = modules};
    rig_open(&test);
    assert_string_equal(rig_run(&test, "local rule = require 'std.rule'\nrule()"),
                        "rules.lua:2: bad option");
    assert_string_equal(rig_fault(&test)->traceback, "std.rule.lua:1: in function 'check'\n"
                                                     "std.rule.lua:1: in function 'rule'\n"
                                                     "rules.lua:2: in the main chunk");
    rig_close(&test);
}

TEST(an_error_keeps_the_place_that_it_names) {
    assert_gives("local function f() error('x', 2) end\nf()", "rules.lua:2: x");
    assert_gives("local _, e = pcall(function() error('x') end)\nerror(e, 0)", "rules.lua:1: x");
    assert_gives("error('at 10:30: late', 0)", "rules.lua:1: at 10:30: late");
    assert_gives("error {message = 'x'}", "rules.lua:1: x");
    assert_fails("error(setmetatable({}, {__tostring = function() while true do end end}))",
                 "rules.lua:1: error raised with a table value");
}

TEST(paths_of_any_length_are_whole) {
    char path[200] = "", expected[256];
    rig test = {.path = path};
    rig_open(&test);
    for (size_t length = 1; length < sizeof path; length++) {
        path[length - 1] = (char)('a' + length % 26);
        dr_format(expected, sizeof expected, "%s:2: x", path);
        assert_string_equal(rig_run(&test, "\nerror('x')"), expected);
        assert_contains(rig_fault(&test)->traceback, path);
        dr_format(expected, sizeof expected, "%s:2: unexpected symbol near '='", path);
        assert_string_equal(rig_run(&test, "\n="), expected);
    }
    rig_close(&test);
}

TEST(files_load_as_editors_save_them) {
    assert_gives("\xEF\xBB\xBF#!/usr/bin/lua\r\nlocal x\r\nerror('x')\r\n", "rules.lua:3: x");
    assert_gives("-- \xE2\x80\x9Cquoted\xE2\x80\x9D\nreturn #'\xC2\xA0', #[[\xE9]]", "2 1");
}

TEST(a_character_that_only_looks_right_is_named) {
    assert_fails("\r\nx = \xE2\x80\x9Chi\xE2\x80\x9D", "rules.lua:2: smart quote in code");
    assert_fails("x = \"hi\xE2\x80\x9D\n", "rules.lua:1: a smart quote does not end a string");
    assert_fails("x = \x93hi\x94", "smart quote");
    assert_fails("--[[\n\xE2\x80\x9C]]\nlocal\xC2\xA0x", "rules.lua:3: non-breaking space");
    assert_fails("x = 1 \xE2\x80\x93 2", "typographic dash");
    assert_gives("x = '\xE2\x80\x9C' = -- \xC2\xA0", "rules.lua:1: unexpected symbol near '='");
    assert_gives("=\nx = \xC2\xA0", "rules.lua:1: unexpected symbol near '='");
}

TEST(what_is_not_source_text_is_named) {
    rig test = {0};
    rig_open(&test);
    assert_false(rig_run_bytes(&test, "\xFF\xFEx\0=\0", 6));
    assert_contains(test.result, "rules.lua:1: the file is saved as UTF-16");
    assert_false(rig_run_bytes(&test, "\0x\0=", 4));
    assert_contains(test.result, "UTF-16");
    assert_false(rig_run_bytes(&test, "\0\0\0\0", 4));
    assert_contains(test.result, "NUL byte");
    assert_contains(rig_run(&test, "\x1BLuaT"), "bytecode");
    assert_contains(rig_run(&test, "\xEF\xBB\xBF\x1BLuaT"), "binary chunk");
    rig_close(&test);
}

TEST(unfinished_input_ends_in_eof) {
    assert_gives("if x then", "rules.lua:1: 'end' expected near <eof>");
    assert_fails("x = [[\xE2\x80\x9C", "near <eof>");
}

static const char *run_repeated(const char *head, const char *part, size_t count) {
    static char result[256];
    dr_memory memory = dr_memory_from(NULL);
    dr_buffer code = {.memory = &memory};
    dr_buffer_add(&code, head);
    while (count--)
        dr_buffer_add(&code, part);
    dr_format(result, sizeof result, "%s", run_alone(code.bytes));
    dr_buffer_release(&code);
    return result;
}

TEST(source_that_would_overwhelm_lua_is_refused) {
    assert_contains(run_repeated("", "-- sixteen bytes", 140000), "larger than 2 MB");
    assert_contains(run_repeated("", "-- sixteen bytes", 130000),
                    "rules.lua:1: exceeded its budget");
    assert_contains(run_repeated("return _G", "._G", 100000), "more than 200 fields");
    assert_contains(run_repeated("return _G", "--[[]]['_G']", 300), "more than 200 fields");
    assert_contains(run_repeated("return ", "(", 1000),
                    "rules.lua:1: the code is nested too deeply");
    assert_string_equal(run_repeated("local t = {} ", "t.x = t t.x[1] = 1.5 ", 1000), "");
}

static int fail_on_line_two(lua_State *lua) {
    assert_true(dr_sandbox_compile(lua, "rules.lua", "\nerror()", 8));
    lua_call(lua, 0, 0);
    return 0;
}

TEST(a_pinned_handler_stays_and_still_places_errors) {
    rig test = {0};
    rig_open(&test);
    dr_sandbox_pin_handler(test.sandbox);
    for (int i = 0; i < 2; i++) {
        rig_define(&test, "fail", fail_on_line_two);
        assert_false(dr_sandbox_protect(test.sandbox, fail_on_line_two, NULL, BUDGET));
        assert_int_equal(rig_fault(&test)->line, 2);
        assert_int_equal(lua_gettop(dr_sandbox_lua(test.sandbox)), 1);
    }
    rig_close(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pinned_handler_stays_and_still_places_errors),
        cmocka_unit_test(a_module_runs_once),
        cmocka_unit_test(a_module_that_fails_says_where_each_time),
        cmocka_unit_test(module_names_stay_inside_the_folder),
        cmocka_unit_test(an_error_in_the_library_is_blamed_on_its_caller),
        cmocka_unit_test(an_error_keeps_the_place_that_it_names),
        cmocka_unit_test(paths_of_any_length_are_whole),
        cmocka_unit_test(files_load_as_editors_save_them),
        cmocka_unit_test(a_character_that_only_looks_right_is_named),
        cmocka_unit_test(what_is_not_source_text_is_named),
        cmocka_unit_test(unfinished_input_ends_in_eof),
        cmocka_unit_test(source_that_would_overwhelm_lua_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
