/* Runs the same calls on our matcher and on Lua's own, and compares all that they give. */
#include "tests/unit/sandbox/scripts.h"

#include <lualib.h>
#include <string.h>

static const char comparison[] =
    "local function pick(list) return list[math.random(#list)] end\n"
    "local function join(list, most)\n"
    "  local parts = {}\n"
    "  for i = 1, math.random(0, most) do parts[i] = pick(list) end\n"
    "  return table.concat(parts)\n"
    "end\n"
    "local letters = {'a', 'a', 'a', 'b', 'b', 'A', '1', ' ', '(', ')', ']', '-', '^', '%', '\\0', "
    "'\\200'}\n"
    "local pieces = {'a', 'a', 'b', '.', '.', '*', '+', '-', '?', '.-', 'a*', '(', ')', '()', "
    "'(.)', '(a*)', '(.-)', '%a', '%A', '%d', '%s', '%w', '%p', '%l', '%u', '%x', '%c', '%G', "
    "'%z', '%', '%%', '%1', '%2', '%0', '^', '$', '[ab]', '[^a]', '[a-b]', '[%d-]', '[]]', '[^]]', "
    "'[a-%%]', '[', '[^', ']', '%b()', '%baa', '%b', '%f[%w]', '%f[^a]', '%f', '\\0', '\\200'}\n"
    "local replacements = {'', 'x', '%0', '<%1>', '%2', '%%', '%', '%a', 5, {a = 1, b = false}, "
    "{a = {}}, function(a, b) return b or a == 'a' and 'y' end}\n"
    "local function all(library, ...)\n"
    "  local found, step = {}, library.gmatch(...)\n"
    "  repeat local one = table.concat({step()}, ',') found[#found + 1] = one until #found == 14\n"
    "  return table.concat(found, ';')\n"
    "end\n"
    "local matched = 0\n"
    "local function outcome(ok, first, ...)\n"
    "  if not ok then return (first:gsub('^.-:%d+: ', ''):sub(1, 21)) end\n"
    "  matched = matched + (first and 1 or 0)\n"
    "  return tostring(first) .. '|' .. table.concat({...}, '|')\n"
    "end\n"
    "local function same(name, ours, theirs, subject, pattern)\n"
    "  if ours ~= theirs then\n"
    "    error(('%s(%q, %q): %q, not %q'):format(name, subject, pattern, ours, theirs))\n"
    "  end\n"
    "end\n"
    "local stock = stock()\n"
    "local function try(name, ...)\n"
    "  same(name, outcome(pcall(string[name], ...)), outcome(pcall(stock[name], ...)), ...)\n"
    "end\n"
    "for _ = 1, 20000 do\n"
    "  local s, p = join(letters, 10), join(pieces, 5)\n"
    "  local start = math.random(2) == 1 and math.random(-12, 12) or nil\n"
    "  try('find', s, p, start, math.random(8) == 1)\n"
    "  try('match', s, p, start)\n"
    "  try('gsub', s, p, pick(replacements), start)\n"
    "  same('gmatch', outcome(pcall(all, string, s, p, start)), "
    "outcome(pcall(all, stock, s, p, start)), s, p)\n"
    "end\n"
    "return matched > 60000";

TEST(random_patterns_match_as_in_lua) {
    rig test = {.random = {1}, .budget = 2000000000};
    rig_open(&test);
    rig_define(&test, "stock", luaopen_string);
    assert_string_equal(rig_run(&test, comparison), "true");
    rig_close(&test);
}

TEST(ordinary_patterns_fit_a_rule) {
    rig test = {.budget = 100000};
    rig_open(&test);
    assert_string_equal(rig_run(&test, "return ('  two words '):match('^%s*(.-)%s*$'), "
                                       "select(2, ('word '):rep(1000):gsub('%w+', '%0!'))"),
                        "two words 1000");
    rig_close(&test);
}

TEST(an_iterator_can_be_called_again_after_an_error) {
    assert_gives("local step = ('a'):rep(300):gmatch(('a?'):rep(300)) pcall(step) "
                 "return pcall(step)",
                 "false pattern too complex");
    assert_fails("string.find('a', ('()'):rep(33))", "too many captures");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_patterns_match_as_in_lua),
        cmocka_unit_test(ordinary_patterns_fit_a_rule),
        cmocka_unit_test(an_iterator_can_be_called_again_after_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
