#include "tests/unit/sandbox/scripts.h"

#define KEYS                                                                         \
    "local function keys(t) local list = {} for k in pairs(t) do list[#list + 1] = " \
    "tostring(k) end return table.concat(list, ' ') end "

TEST(scripts_have_only_the_allowlist) {
    assert_gives(KEYS "return keys(_G)",
                 "_G _VERSION assert error getmetatable ipairs math next pairs pcall print "
                 "rawequal rawget rawlen rawset require seal select setmetatable string table "
                 "tonumber tostring type utf8 xpcall");
    assert_gives("seal() return io, os, load, string.dump, ('').dump, math.randomseed",
                 "nil nil nil nil nil nil");
    assert_fails("io.open('x')", "(global 'io'): scripts cannot use files");
}

TEST(libraries_cannot_be_changed) {
    assert_fails("math.pi = 3", "rules.lua:1: math is read-only: cannot assign \"pi\"");
    assert_fails("rawset(string, 'rep', 1)", "string is read-only");
    assert_fails("table.insert(table, 1)", "table is read-only");
    assert_fails("table.move({1}, 1, 1, 1, math)", "math is read-only");
    assert_fails("setmetatable(math, nil)", "protected metatable");
    assert_fails("setmetatable({}, math)", "cannot be a metatable");
    assert_fails("pairs = nil", "\"pairs\": it is built in");
    assert_gives("return getmetatable(''), getmetatable(math), getmetatable(_G)",
                 "nil false false");
    assert_fails("local _, t = pairs(math) t.pi = 3", "math is read-only");
}

TEST(sealed_globals_are_read_only_and_strict) {
    assert_gives("count = 1 count = count + 1 return count, missing", "2 nil");
    assert_fails("count = 1 seal() count = 2", "cannot assign the global \"count\"");
    assert_fails("seal() rawset(_G, 'x', 1)", "cannot assign the global \"x\"");
    assert_fails("count = 1 seal() return cuont", "\"cuont\" (did you mean \"count\"?)");
    assert_fails("seal() return math.flor(1)", "no field \"flor\" (did you mean \"floor\"?)");
    assert_gives("count = 1 none = nil seal() return rawget(_G, 'count'), rawget(_G, 'x'), none",
                 "1 nil nil");
}

static int view(lua_State *lua) {
    dr_sandbox_make_read_only(lua, "knobs");
    return 1;
}

TEST(a_view_can_be_read_walked_and_called) {
    rig test = {0};
    rig_open(&test);
    rig_define(&test, "view", view);
    rig_run(&test, "knobs = view {'a', 'b', health = 3}");
    assert_string_equal(rig_run(&test, KEYS "return knobs.health, #knobs, keys(knobs), "
                                            "table.concat(knobs), next(knobs)"),
                        "3 2 1 2 health ab 1 a");
    assert_contains(rig_run(&test, "return knobs.helth"), "did you mean \"health\"");
    assert_contains(rig_run(&test, "table.sort(knobs)"), "knobs is read-only");
    assert_string_equal(rig_run(&test, "return view(setmetatable({}, {__call = "
                                       "function(_, x) return x + 1 end}))(1)"),
                        "2");
    rig_close(&test);
}

TEST(no_table_becomes_weak_or_finalized) {
    assert_fails("setmetatable({}, {__gc = false})", "finalizers");
    assert_fails("setmetatable({}, {__mode = 'k'})", "weak tables");
    assert_fails("local m = {} setmetatable({}, m) m.__mode = 'v'", "weak tables");
    assert_fails("local m = {} setmetatable({}, m) rawset(m, '__mode', 'v')", "weak tables");
    assert_fails("local m = {} setmetatable({}, m) setmetatable(m, nil) m.__mode = 'v'", "weak");
    assert_fails("local m = setmetatable({}, {}) setmetatable({}, m) m.__mode = 'v'", "weak");
    assert_fails("local m = {} setmetatable(m, m) m.__mode = 'v'", "weak");
    assert_fails("local m = {} setmetatable({}, m) "
                 "setmetatable({}, {__newindex = m}).__mode = 'v'",
                 "weak");
}

TEST(classes_work_as_in_lua) {
    assert_gives("local Base = {} local early = setmetatable({}, Base) Base.__index = Base "
                 "function Base:name() return 'base' end "
                 "local Derived = setmetatable({}, Base) Derived.__index = Derived "
                 "local object = setmetatable({}, Derived) function Base:late() return 1 end "
                 "function Derived.__add() return 2 end "
                 "return early:name(), object:name(), object:late(), object + 1, "
                 "getmetatable(object) == Derived, getmetatable(Derived) == Base, "
                 "getmetatable(Base)",
                 "base base 1 2 true true nil");
    assert_gives("local seen local m = setmetatable({}, {__newindex = function(_, k, v) "
                 "seen = k .. v end}) setmetatable({}, m) m.a = 'b' return seen, m.a",
                 "ab nil");
}

TEST(keys_come_in_a_fixed_order) {
    assert_gives(KEYS "return keys {b = 1, a = 1, B = 1, ab = 1, [true] = 1, [false] = 1, 1, 2, "
                      "[1.5] = 1, [-3] = 1, [2 ^ 63] = 1, [math.maxinteger] = 1, ['10'] = 1}",
                 "-3 1 1.5 2 9223372036854775807 9.2233720368548e+18 10 B a ab b false true");
    assert_gives("local t = {b = 2, a = 1} return next(t), next(t, 'a'), next(t, 'b'), next({})",
                 "a b nil nil");
    assert_fails("for _ in pairs {[{}] = 1} do end", "have no fixed order");
    assert_fails("next {[print] = 1, 2}", "have no fixed order");
}

TEST(a_table_can_be_edited_during_traversal) {
    assert_gives("local t, s = {a = 1, b = 2, c = 3, d = 4}, '' for k, v in pairs(t) do "
                 "t[k] = nil t.b = nil t.d = t.d and 9 s = s .. k .. v end return s, next(t)",
                 "a1c3d9 nil");
    assert_gives("local t, s = {a = 1, b = 2}, '' for i in pairs(t) do for j in pairs(t) do "
                 "s = s .. i .. j end end return s",
                 "aaabbabb");
    assert_gives(KEYS "local t = {a = 1, c = 1} for _ in pairs(t) do break end t.b = 1 "
                      "return keys(t), next(t, (next(t)))",
                 "a b c b 1");
}

TEST(a_long_traversal_sorts_once_whatever_goes_on_inside_it) {
    assert_gives("local t, n = {}, 0 for i = 1, 500 do t['k' .. i] = i end "
                 "for _ in next, t do n = n + 1 "
                 "for _ = 1, 20 do for _ in pairs {1, 2} do break end end end return n",
                 "500");
    assert_gives("local t = {} for _ = 1, 40 do t = {a = t, b = {}} end "
                 "local function size(x) local n = 1 for _, v in pairs(x) do n = n + size(v) end "
                 "return n end return size(t)",
                 "81");
}

TEST(sorting_is_stable_and_survives_any_comparison) {
    assert_gives("local t = {} for i = 1, 1000 do t[i] = {math.random(9), i} end "
                 "table.sort(t, function(a, b) return a[1] < b[1] end) for i = 2, #t do "
                 "local a, b = t[i - 1], t[i] assert(a[1] < b[1] or a[1] == b[1] and a[2] < b[2]) "
                 "end return #t",
                 "1000");
    assert_gives("local t = {1, 2, 3} table.sort(t, function() return true end) "
                 "return t[1] + t[2] + t[3]",
                 "6");
    assert_gives("local t = {2, 1, 'x'} return pcall(table.sort, t), table.concat(t)", "false 21x");
}

TEST(the_table_functions_work_as_in_lua) {
    assert_gives("local t = {1, 2} table.insert(t, 3) table.insert(t, 1, 0) "
                 "return table.remove(t, 2), table.remove(t), table.remove({}), "
                 "table.concat(t, ', '), table.concat(table.move({1, 2, 3}, 1, 2, 2), '', 2), "
                 "table.pack(1, nil).n, table.unpack({1, 2, 3}, 2)",
                 "1 3 nil 0, 2 12 2 2 3");
    assert_gives("return table.concat(table.move({1, 2, 3}, 2, 3, 1)), "
                 "table.concat(table.move({1, 2}, 1, 2, 2, {0})), #table.move({}, 1, 0, 1)",
                 "233 012 0");
    assert_fails("table.move({}, 1, 2, math.maxinteger)", "wrap around");
    assert_fails("table.move({}, -1, math.maxinteger, 1)", "too many elements");
    assert_fails("table.insert({}, 3, 1)", "bad argument #2 to 'insert' (position out of bounds)");
    assert_fails("table.concat({1, {}})", "invalid value (table) at index 2");
}

TEST(text_has_no_addresses_and_one_nan) {
    assert_gives("return tostring({}), tostring(print), ('%s %5s %d%%'):format({}, true, 3)",
                 "table function table  true 3%");
    assert_gives("local n = 0 / 0 return tostring(n), tostring(-n), ('%f %g'):format(n, -n), "
                 "table.concat {n, -n}",
                 "nan nan nan nan nannan");
    assert_fails("return ('%-10p'):format({})", "'%p' is not available");
    assert_fails("return ('%d'):format('x')", "bad argument #1 to 'format'");
    assert_fails("return ('%'):format(1)", "invalid conversion");
}

TEST(print_gives_the_hook_one_line) {
    rig test = {0};
    rig_open(&test);
    rig_run(&test,
            "print(1, 2.0, nil, setmetatable({}, {__tostring = function() return 'x' end}))");
    assert_string_equal(test.printed, "1\t2.0\tnil\tx");
    rig_close(&test);
}

TEST(errors_can_be_caught) {
    assert_gives("return pcall(error, 'x', 0)", "false x");
    assert_gives("return pcall(math.max, 1, 2)", "true 2");
    assert_gives("return xpcall(error, string.upper, 'x', 0)", "false X");
    assert_gives("return xpcall(select, print, 2, 'a', 'b', 'c')", "true b c");
}

TEST(random_numbers_come_from_the_hook) {
    rig test = {.random = {7}};
    dr_random twin = test.random;
    char expected[64];
    rig_open(&test);
    double unit = dr_random_unit(&twin);
    dr_format(expected, sizeof expected, "%.14g %d", unit, 10 + (int)dr_random_below(&twin, 11));
    assert_string_equal(rig_run(&test, "return math.random(), math.random(10, 20)"), expected);
    assert_string_equal(rig_run(&test, "return math.type(math.random(0)), "
                                       "math.type(math.random(math.mininteger, math.maxinteger))"),
                        "integer integer");
    assert_contains(rig_run(&test, "math.random(2, 1)"), "interval is empty");
    rig_close(&test);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scripts_have_only_the_allowlist),
        cmocka_unit_test(libraries_cannot_be_changed),
        cmocka_unit_test(sealed_globals_are_read_only_and_strict),
        cmocka_unit_test(a_view_can_be_read_walked_and_called),
        cmocka_unit_test(no_table_becomes_weak_or_finalized),
        cmocka_unit_test(classes_work_as_in_lua),
        cmocka_unit_test(keys_come_in_a_fixed_order),
        cmocka_unit_test(a_table_can_be_edited_during_traversal),
        cmocka_unit_test(a_long_traversal_sorts_once_whatever_goes_on_inside_it),
        cmocka_unit_test(sorting_is_stable_and_survives_any_comparison),
        cmocka_unit_test(the_table_functions_work_as_in_lua),
        cmocka_unit_test(text_has_no_addresses_and_one_nan),
        cmocka_unit_test(print_gives_the_hook_one_line),
        cmocka_unit_test(errors_can_be_caught),
        cmocka_unit_test(random_numbers_come_from_the_hook),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
