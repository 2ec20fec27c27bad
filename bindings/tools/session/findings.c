#include "bindings/tools/session/findings.h"

#include "bindings/tools/cli/output/diagnostics.h"
#include "core/base/codec.h"

#include <string.h>

enum { MAX_FINDINGS = 1000 };

void cli_findings_open(cli_findings *findings, const char *rules, bool prints) {
    *findings = (cli_findings){.rules = rules, .prints = prints, .memory = dr_memory_from(NULL)};
    findings->text.memory = &findings->memory;
}

void cli_findings_close(cli_findings *findings) {
    DR_RELEASE(&findings->memory, findings->entries);
    dr_arena_release(&findings->text);
}

/* Whether it is new. */
static bool keep(cli_findings *findings, const director_log_entry *entry) {
    char path[CLI_MAX_PATH];
    cli_real_path(findings->rules, entry->file, path);
    for (size_t i = 0; i < findings->entries.count; i++) {
        const director_log_entry *kept = &findings->entries.items[i];
        if (kept->line == entry->line && strcmp(kept->file, path) == 0 &&
            strcmp(kept->message, entry->message) == 0)
            return false;
    }
    ++*(entry->severity == DIRECTOR_LOG_ERROR ? &findings->errors : &findings->warnings);
    if (findings->entries.count == MAX_FINDINGS)
        return false;
    director_log_entry copy = {.severity = entry->severity, .line = entry->line};
    copy.file = dr_arena_copy(&findings->text, path, strlen(path));
    copy.message = dr_arena_copy(&findings->text, entry->message, strlen(entry->message));
    if (copy.file && copy.message && DR_PUSH(&findings->memory, findings->entries))
        findings->entries.items[findings->entries.count - 1] = copy;
    return true;
}

void cli_findings_hear(void *user, const director_log_entry *entry) {
    cli_findings *findings = user;
    bool shown = findings->prints || entry->time == 0;
    if (entry->severity >= DIRECTOR_LOG_WARNING ? keep(findings, entry) : shown)
        cli_log((void *)findings->rules, entry);
}

void cli_findings_watch(cli_findings *findings, cli_setup *setup) {
    setup->config.lint = true;
    setup->config.log = cli_findings_hear;
    setup->config.log_user = findings;
}

void cli_findings_add(cli_findings *findings, const char *message, bool already_reported) {
    char file[CLI_MAX_PATH];
    director_log_entry entry = cli_parse_message(message, file);
    if (keep(findings, &entry) && !already_reported)
        cli_report(findings->rules, &entry);
}

void cli_findings_lint(cli_findings *findings, const cli_game *game) {
    const director_value *lint = NULL;
    if (game->sim)
        dr_sim_lint(game->sim, cli_findings_hear, findings);
    if (director_query(game->match, "lint", NULL, &lint) != DIRECTOR_OK) {
        cli_findings_add(findings, director_message(game->match), false);
        return;
    }
    for (size_t i = 0; i < director_item_count(lint); i++) {
        const director_value *item = director_item(lint, i);
        director_log_entry entry = {
            .severity = DIRECTOR_LOG_WARNING,
            .file = director_as_string(director_field(item, "file"), ""),
            .line = (int)director_as_integer(director_field(item, "line"), 0),
            .message = director_as_string(director_field(item, "message"), ""),
        };
        cli_findings_hear(findings, &entry);
    }
}

static void put_list(const cli_findings *findings, dr_buffer *out, const char *key,
                     director_severity severity) {
    dr_begin_list(out, key);
    for (size_t i = 0; i < findings->entries.count; i++) {
        const director_log_entry *entry = &findings->entries.items[i];
        if (entry->severity != severity)
            continue;
        dr_begin_table(out, NULL);
        dr_put_string(out, "file", entry->file);
        dr_put_integer(out, "line", entry->line);
        dr_put_string(out, "message", entry->message);
        dr_end(out);
    }
    dr_end(out);
}

void cli_findings_put(const cli_findings *findings, dr_buffer *out) {
    put_list(findings, out, "errors", DIRECTOR_LOG_ERROR);
    put_list(findings, out, "warnings", DIRECTOR_LOG_WARNING);
}
