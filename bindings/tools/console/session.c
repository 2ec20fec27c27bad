#include "bindings/tools/console/session.h"

#include "bindings/tools/console/commands.h"
#include "bindings/tools/console/editor.h"

#include <string.h>

const char *console_text(const director_value *table, const char *key) {
    return director_as_string(director_field(table, key), "");
}

double console_number(const director_value *table, const char *key) {
    return director_as_number(director_field(table, key), 0);
}

bool console_flag(const director_value *table, const char *key) {
    return director_as_boolean(director_field(table, key), false);
}

void console_print(const char *text) {
    size_t length = strlen(text);
    if (length > 0)
        printf("%s%s", text, text[length - 1] == '\n' ? "" : "\n");
}

void console_print_value(const director_value *value) {
    if (!value || value->type == DIRECTOR_NIL) {
        fputs("nil", stdout);
    } else if (value->type == DIRECTOR_NUMBER) {
        printf("%.6g", value->as.number);
    } else if (value->type == DIRECTOR_LIST) {
        for (uint32_t i = 0; i < value->count; i++) {
            fputs(i ? ", " : "{", stdout);
            console_print_value(&value->as.items[i]);
        }
        fputs(value->count ? "}" : "{}", stdout);
    } else if (value->type == DIRECTOR_TABLE) {
        for (uint32_t i = 0; i < value->count; i++) {
            printf("%s%s = ", i ? ", " : "{", value->as.items[2 * i].as.string);
            console_print_value(&value->as.items[2 * i + 1]);
        }
        fputs(value->count ? "}" : "{}", stdout);
    } else {
        (void)director_json_write(value, director_json_to_file, stdout);
    }
}

void console_report(console *self, director_severity severity, const director_value *entry) {
    director_log_entry line = {.severity = severity,
                               .file = console_text(entry, "file"),
                               .line = (int)console_number(entry, "line"),
                               .message = console_text(entry, "message"),
                               .traceback = console_text(entry, "traceback")};
    fflush(stdout);
    if (severity == DIRECTOR_LOG_ERROR && !line.file[0])
        cli_report_message(self->rules, line.message);
    else
        cli_report(self->rules, &line);
}

bool console_fail(console *self, const char *format, ...) {
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    dr_format_list(message, sizeof message, format, arguments);
    va_end(arguments);
    fflush(stdout);
    cli_report_message(self->rules, message);
    self->failed = true;
    return false;
}

const director_value *console_call(console *self, const char *method, const dr_buffer *params) {
    const director_value *result = cli_call(self->connection, method, params);
    if (!result && !cli_connection_lost(self->connection))
        console_fail(self, "%s", cli_call_error(self->connection));
    return result;
}

const director_value *console_query(console *self, const char *topic,
                                    const director_value *argument) {
    dr_buffer *params = cli_params(self->connection);
    dr_put_string(params, "topic", topic);
    if (argument)
        dr_put_value(params, "argument", argument);
    return console_call(self, "query", params);
}

bool console_is_open(const console *self) {
    return !self->over && !self->loop.terminated && !cli_connection_lost(self->connection);
}

static const director_value *evaluate(console *self, const char *code) {
    dr_buffer *params = cli_params(self->connection);
    dr_put_string(params, "code", code);
    dr_put_boolean(params, "readable", true);
    return cli_call(self->connection, "eval", params);
}

static bool ends_with(const char *text, const char *end) {
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* No further line can close a quoted string, unless this one's end is escaped. */
static bool is_unfinished(const char *line, const char *error) {
    if (ends_with(error, "unfinished string near <eof>"))
        return ends_with(line, "\\") || ends_with(line, "\\z");
    return ends_with(error, "<eof>");
}

/* What a newcomer tries before knowing of the colon. */
static bool is_bare_command(const char *line) {
    return strcmp(line, "help") == 0 || strcmp(line, "quit") == 0 || strcmp(line, "exit") == 0;
}

/* The command that a line begins with, if it would be one with a colon before it. */
static const console_command *command_without_colon(const char *line) {
    char word[32];
    line += strspn(line, " \t");
    dr_format(word, sizeof word, "%.*s", (int)strcspn(line, " \t"), line);
    return console_find_command(word);
}

static void enter_lua(console *self, const char *line) {
    dr_buffer *statement = &self->statement;
    const console_command *meant = statement->length ? NULL : command_without_colon(line);
    dr_buffer_format(statement, "%s%s", statement->length ? "\n" : "", line);
    const director_value *result = evaluate(self, dr_buffer_text(statement));
    const char *error = cli_call_error(self->connection);
    if (!result && is_unfinished(line, error))
        return;
    dr_buffer_truncate(statement, 0);
    if (!result && !cli_connection_lost(self->connection)) {
        if (meant && !strchr(error, '\n'))
            console_fail(self, "%s (did you mean :%s? Commands begin with a colon)", error,
                         meant->name);
        else
            console_fail(self, "%s", error);
    }
    console_print(console_text(result, "output"));
    console_print(console_text(result, "text"));
}

void console_enter(console *self, const char *line) {
    const char *start = line + strspn(line, " \t");
    if (self->statement.length == 0 && is_bare_command(start))
        console_run_command(self, start[0] == 'h' ? "help" : "quit");
    else if (self->statement.length > 0 || (start[0] && (start[0] != ':' || start[1] == ':')))
        enter_lua(self, line);
    else if (start[0])
        console_run_command(self, start + 1);
    if (self->statement.length == 0)
        console_update_watches(self);
    fflush(stdout);
}

void console_update_watches(console *self) {
    self->watched_at = uv_now(&self->loop.uv);
    for (console_watch *watch = self->watches;
         watch < self->watches + self->watch_count && console_is_open(self); watch++) {
        const director_value *result = evaluate(self, dr_buffer_text(&watch->code));
        const char *text = result ? console_text(result, "text") : cli_call_error(self->connection);
        if (self->loop.interrupted || strcmp(text, dr_buffer_text(&watch->shown)) == 0)
            continue;
        dr_buffer_truncate(&watch->shown, 0);
        dr_buffer_add(&watch->shown, text);
        console_editor_hide(self->editor);
        printf("%s%s =%s %s\n", cli_style(stdout, CLI_CYAN), dr_buffer_text(&watch->code),
               cli_style(stdout, CLI_PLAIN), text);
    }
}
