/* The core's part of the answers in docs/reference/queries.md. A `_fields` function appends to a
 * table that the caller has begun. */
#ifndef DR_REPORT_H
#define DR_REPORT_H

#include "core/match/match.h"

void dr_report_state_fields(const dr_match *match, dr_buffer *out);
void dr_report_totals_fields(const dr_match *match, dr_buffer *out);
/* Counts and sums are of the last `span`. */
void dr_report_history_fields(const dr_match *match, dr_time span, dr_buffer *out);
void dr_report_settings_fields(const dr_match *match, dr_buffer *out);
void dr_report_name_fields(const dr_match *match, dr_buffer *out);
/* Appends to a list that the caller has begun. */
void dr_report_problems(const dr_match *match, director_severity severity, dr_buffer *out);
void dr_report_problem(const director_log_entry *entry, const char *rule, dr_buffer *out);
void dr_report_place(dr_place place, dr_buffer *out);
/* The host's facts over the defaults. */
void dr_report_facts(const dr_match *match, const char *key, const dr_facts *facts,
                     const dr_facts *defaults, dr_buffer *out);
void dr_report_log(const dr_match *match, uint64_t after, dr_buffer *out);
/* This runs rules, so it is given a copy of the match. */
void dr_report_agenda(dr_match *copy, dr_buffer *out);

const char *dr_rule_type_name(const dr_rule *rule);
/* Appends the list of notices, under `key` if that is not NULL. */
void dr_report_notices(const dr_match *match, const char *key, dr_buffer *out);

#endif
