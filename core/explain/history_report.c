/* What has been posted, and what each agent has been told. */
#include "core/explain/report.h"

static void put_posted(const dr_match *match, const dr_history *history, dr_time span,
                       dr_buffer *out) {
    dr_begin_table(out, "events");
    for (uint32_t i = 0; i < history->windows.count; i++) {
        const dr_window *window = &history->windows.items[i];
        dr_tally total = dr_history_total(history, window->name, match->clock.now, span);
        dr_begin_table(out, dr_match_name(match, window->name));
        dr_put_number(out, "latest", dr_seconds(window->latest));
        dr_put_integer(out, "count", total.count);
        dr_put_number(out, "sum", total.sum);
        dr_end(out);
    }
    dr_end(out);
}

static void put_told(const dr_match *match, uint32_t index, dr_arena *arena, dr_buffer *out) {
    const dr_population *population = &match->population;
    const dr_attachment *attached =
        dr_attachment_at(&population->attachments, population->agents.details[index].attachment);
    dr_begin_table(out, NULL);
    dr_put_integer(out, "id", (int64_t)population->agents.ids[index]);
    dr_report_facts(match, "facts", dr_agent_facts(population, (int32_t)index), &(dr_facts){0},
                    out);
    if (attached && attached->data.length)
        dr_put_value(out, "data", dr_decode(arena, attached->data.bytes, attached->data.length));
    if (attached && attached->order.length) {
        const director_value *order =
            dr_decode(arena, attached->order.bytes, attached->order.length);
        dr_put_value(out, "order", director_item(order, 0));
        dr_put_value(out, "order_data", director_item(order, 1));
    }
    dr_end(out);
}

void dr_report_history_fields(const dr_match *match, dr_time span, dr_buffer *out) {
    dr_arena arena = {out->memory};
    put_posted(match, &match->events.history, span, out);
    dr_begin_list(out, "players");
    for (uint32_t i = 0; i < match->players.list.count; i++) {
        dr_begin_table(out, NULL);
        dr_put_integer(out, "id", match->players.list.items[i].id);
        put_posted(match, &match->players.list.items[i].history, span, out);
        dr_end(out);
    }
    dr_end(out);
    dr_begin_list(out, "agents");
    for (uint32_t i = 0; i < match->population.agents.count; i++) {
        put_told(match, i, &arena, out);
        dr_arena_reset(&arena);
    }
    dr_end(out);
    dr_arena_release(&arena);
}
