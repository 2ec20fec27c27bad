/* The commands that change the rules. */
#include "bindings/cli/console/commands.h"

static void set_to(console *self, const char *name, const char *word) {
    director_value value;
    if (!console_read_value(self, word, &value))
        return;
    dr_fields params = {0};
    dr_fields_text(&params, "name", name);
    dr_fields_put(&params, "value", value);
    bool taken_back = value.type == DIRECTOR_NIL;
    if (!console_call(self, "set", &params))
        return;
    if (taken_back)
        printf("%s is as the files have it\n", name);
    else
        printf("%s = %s\n", name, word + strspn(word, "= \t"));
}

static void set(console *self, const console_words *words) {
    set_to(self, words->items[0], words->items[1]);
}

static void unset(console *self, const console_words *words) {
    set_to(self, words->items[0], "nil");
}

static void switch_rule(console *self, const char *name, bool on) {
    dr_fields params = {0};
    dr_fields_text(&params, "name", name);
    dr_fields_put(&params, "on", director_boolean(on));
    if (console_call(self, "enable", &params))
        printf("%s is %s\n", name, on ? "on" : "off");
}

static void enable(console *self, const console_words *words) {
    switch_rule(self, words->items[0], true);
}

static void disable(console *self, const console_words *words) {
    switch_rule(self, words->items[0], false);
}

static void diff(console *self, const console_words *words) {
    (void)words;
    const director_value *answer = console_query(self, "diff", NULL);
    const char *text = console_text(answer, "text");
    if (answer)
        console_print(text[0] ? text : "-- nothing has been tweaked");
}

/* The outcome is printed by the notification, as for a save. */
static void reload(console *self, const console_words *words) {
    (void)words;
    self->failed |= !console_flag(console_call(self, "reload", NULL), "ok");
}

const console_command console_tweak_commands[] = {
    {"set", "NAME VALUE", 2, 2, true, "params settings", "set a param or any setting", set},
    {"unset", "NAME", 1, 1, false, "params settings", "take a :set back", unset},
    {"enable", "RULE", 1, 1, false, "rules", "switch a rule on", enable},
    {"disable", "RULE", 1, 1, false, "rules", "switch a rule off", disable},
    {"diff", "", 0, 0, false, "", "the live tweaks, as Lua to paste into a file", diff},
    {"reload", "", 0, 0, false, "", "read the files again now", reload},
    {0},
};
