/* The errors and warnings of a run: each is reported once, as it is found, and kept for JSON. */
#ifndef CLI_FINDINGS_H
#define CLI_FINDINGS_H

#include "bindings/tools/session/setup.h"

typedef struct cli_findings {
    const char *rules; /* the RULES operand */
    bool prints;       /* also show what scripts print */
    dr_memory memory;
    dr_arena text;
    DR_ARRAY(director_log_entry) entries; /* with real paths */
    size_t errors, warnings;
} cli_findings;

/* The struct must stay where it is. What is printed while loading shows even without `prints`. */
void cli_findings_open(cli_findings *findings, const char *rules, bool prints);
void cli_findings_close(cli_findings *findings);

/* Makes the setup's matches log here, and watch for state that a save would lose. */
void cli_findings_watch(cli_findings *findings, cli_setup *setup);
/* A log hook, with the findings as its `user`. */
void cli_findings_hear(void *user, const director_log_entry *entry);
/* Takes an error that may begin with "file:line: ". */
void cli_findings_add(cli_findings *findings, const char *message, bool already_reported);
/* Takes the warnings that a match and its bots give only when asked. */
void cli_findings_lint(cli_findings *findings, const cli_game *game);
/* Appends the fields "errors" and "warnings": lists of {file, line, message}. */
void cli_findings_put(const cli_findings *findings, dr_buffer *out);

#endif
