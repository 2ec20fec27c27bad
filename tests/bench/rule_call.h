/* What one more rule costs, against calling the same function with nothing around it. */
#ifndef BENCH_RULE_CALL_H
#define BENCH_RULE_CALL_H

typedef struct rule_call_figures {
    double rule, bare_call; /* nanoseconds */
} rule_call_figures;

rule_call_figures measure_rule_call(void);

#endif
