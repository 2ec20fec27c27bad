/* The engine for behaviour rules and modules. */
#ifndef DR_BEHAVIOUR_H
#define DR_BEHAVIOUR_H

#include "core/rules/rule.h"

void dr_behaviour_step(dr_match *match);
void dr_modules_step(dr_match *match);
/* DR_READY if the rule would fire when triggered, luck aside. It runs `when`. */
dr_verdict dr_behaviour_consider(dr_match *match, dr_rule *rule, const dr_event *event);
/* The flow at which the rule triggers; NaN if it has none. */
double dr_behaviour_flow_mark(const dr_match *match, const dr_rule *rule);
/* Until its timer is due; DR_NEVER if it has none. */
dr_time dr_behaviour_timer_left(const dr_rule *rule);

#endif
