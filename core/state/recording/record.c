#include "core/state/recording/record.h"

#include <math.h>
#include <string.h>

/* clang-format off */
#define FIELD(label, kind, member) {label, kind, offsetof(dr_flat_input, member)}
#define REAL(label, member) FIELD(label, DR_RECORD_AS_REAL, member)
#define FLAG(label) FIELD(label, DR_RECORD_AS_FLAG, input.on)
#define NAME(label) FIELD(label, DR_RECORD_AS_KEY, input.name)
#define PLAYER(label) FIELD(label, DR_RECORD_AS_PLAYER, input.player)
#define VALUE(label, kind) FIELD(label, kind, input.with.value)
#define CELL(axis) FIELD(#axis, DR_RECORD_AS_INDEX, input.with.change.cell.axis)
#define AGENT FIELD("agent", DR_RECORD_AS_AGENT, input.agent)
#define POINT REAL("x", input.position.x), REAL("y", input.position.y), REAL("z", input.position.z)
#define VIEW PLAYER("player"), REAL("cone", view.cone), REAL("width", view.width), \
             REAL("height", view.height), REAL("offset_x", view.offset_x), REAL("offset_y", view.offset_y)
#define ANSWER FIELD("check", DR_RECORD_AS_AGENT, input.with.answer.check), \
               FIELD("verdict", DR_RECORD_AS_INDEX, input.with.answer.verdict), POINT, REAL("radius", input.number)

static const dr_record_layout layouts[] = {
    [DR_RECORD_CONFIG] = {"config", .fields = {{"config", DR_RECORD_AS_VALUE}}},
    [DR_RECORD_NAME] = {"name", .fields = {{"key", DR_RECORD_AS_INDEX}, {"name", DR_RECORD_AS_TEXT}}},
    [DR_RECORD_END] = {"end", .fields = {{"hash", DR_RECORD_AS_LAST_HASH}}},
    [DR_RECORD_QUERY] = {"query"},
    [DR_RECORD_STEP] = {"step", .fields = {{"hash", DR_RECORD_AS_HASH}, {"result", DR_RECORD_AS_RESULT}}},
    [DR_RECORD_COMMANDS] = {"commands", .fields = {{"result", DR_RECORD_AS_RESULT}}},
    [DR_RECORD_VETOES] = {"vetoes", .fields = {{"asked", DR_RECORD_AS_INDEX}, {"bytes", DR_RECORD_AS_BYTES}}},
    [DR_RECORD_ANSWER] = {"answer", .fields = {{"function", DR_RECORD_AS_TEXT}, {"question", DR_RECORD_AS_HASH},
                                               {"succeeded", DR_RECORD_AS_FLAG}, {"value", DR_RECORD_AS_VALUE}}},
    [DR_RECORD_SNAPSHOT] = {"snapshot", .fields = {{"reason", DR_RECORD_AS_TEXT}, {"rules", DR_RECORD_AS_RULES},
                                                   {"level", DR_RECORD_AS_LEVEL}, {"bytes", DR_RECORD_AS_BYTES}}},
    [DR_RECORD_VERDICT] = {"verdict", DR_INPUT_ANSWER, {ANSWER}},
    [DR_RECORD_CHECKED] = {"checked", DR_INPUT_ANSWER, {ANSWER}},
    [DR_RECORD_TICK] = {"tick", DR_INPUT_TICK,
                        {FIELD("dt", DR_RECORD_AS_TIME, input.with.elapsed), FLAG("continues")}},
    [DR_RECORD_PLAYER] = {"player", DR_INPUT_PLAYER,
                          {PLAYER("player"), POINT, REAL("facing", input.number)}},
    [DR_RECORD_ALIVE] = {"alive", DR_INPUT_ALIVE, {PLAYER("player"), FLAG("alive")}},
    [DR_RECORD_VIEW] = {"view", DR_INPUT_VIEW, {VIEW}},
    [DR_RECORD_LEAVE] = {"leave", DR_INPUT_LEAVE, {PLAYER("player")}},
    [DR_RECORD_FACT] = {"fact", DR_INPUT_FACT,
                        {PLAYER("player"), NAME("name"), VALUE("value", DR_RECORD_AS_VALUE)}},
    [DR_RECORD_EVENT] = {"event", DR_INPUT_EVENT,
                         {NAME("name"), PLAYER("player"), AGENT, REAL("amount", input.number),
                          FLAG("has_position"), POINT}},
    [DR_RECORD_POSITIONS] = {"positions", DR_INPUT_POSITIONS, {{"agents", DR_RECORD_AS_MOVES}}},
    [DR_RECORD_KILLED] = {"killed", DR_INPUT_KILLED, {AGENT, PLAYER("by")}},
    [DR_RECORD_REMOVED] = {"removed", DR_INPUT_REMOVED, {AGENT}},
    [DR_RECORD_FAILED] = {"failed", DR_INPUT_FAILED, {AGENT}},
    [DR_RECORD_ADOPT] = {"adopt", DR_INPUT_ADOPT, {NAME("kind"), POINT}},
    [DR_RECORD_CELL] = {"cell", DR_INPUT_CELL,
                        {CELL(x), CELL(y), CELL(floor),
                         FIELD("flags", DR_RECORD_AS_BYTE, input.with.change.flags)}},
    [DR_RECORD_ENABLE] = {"enable", DR_INPUT_ENABLE, {NAME("rule"), FLAG("on")}},
    [DR_RECORD_LEVEL] = {"level", DR_INPUT_LEVEL, {{"level", DR_RECORD_AS_LEVEL}}},
    [DR_RECORD_LOAD] = {"load", DR_INPUT_LOAD, {{"rules", DR_RECORD_AS_RULES}}},
    [DR_RECORD_EVAL] = {"eval", DR_INPUT_EVAL, {VALUE("code", DR_RECORD_AS_TEXT)}},
    [DR_RECORD_SET] = {"set", DR_INPUT_SET, {NAME("name"), VALUE("value", DR_RECORD_AS_VALUE)}},
    [DR_RECORD_RESTORE] = {"restore", DR_INPUT_RESTORE, {VALUE("bytes", DR_RECORD_AS_BYTES)}},
    [DR_RECORD_AGENT_FACT] = {"agent_fact", DR_INPUT_AGENT_FACT,
                              {AGENT, NAME("name"), VALUE("value", DR_RECORD_AS_VALUE)}},
    [DR_RECORD_CHANGE] = {"change", DR_INPUT_CHANGE,
                          {NAME("name"), PLAYER("player"), VALUE("bytes", DR_RECORD_AS_BYTES)}},
    [DR_RECORD_LEVEL_KEEPING] = {"level", DR_INPUT_LEVEL,
                                 {{"level", DR_RECORD_AS_LEVEL}, {"kept", DR_RECORD_AS_VALUE}}},
    [DR_RECORD_MEMORY] = {"memory", DR_INPUT_MEMORY, {VALUE("memory", DR_RECORD_AS_VALUE)}},
    [DR_RECORD_PROFILE] = {"profile", DR_INPUT_PROFILE, {VALUE("profiles", DR_RECORD_AS_VALUE)}},
    [DR_RECORD_RESUME] = {"restore", DR_INPUT_RESUME, {VALUE("bytes", DR_RECORD_AS_BYTES)}},
    [DR_RECORD_PITCHED_VIEW] = {"view", DR_INPUT_VIEW,
                                {VIEW, REAL("pitch", view.pitch), REAL("vertical_cone", view.vertical_cone)}},
    [DR_RECORD_TRY] = {"eval", DR_INPUT_TRY, {VALUE("code", DR_RECORD_AS_TEXT)}},
    [DR_RECORD_ASKED] = {"query", .fields = {{"topic", DR_RECORD_AS_TEXT}, {"argument", DR_RECORD_AS_VALUE}}},
    [DR_RECORD_DEFINE] = {"define", DR_INPUT_DEFINE, {VALUE("code", DR_RECORD_AS_TEXT)}},
};
/* clang-format on */

const dr_record_layout *dr_record_layout_of(dr_record_type type) {
    return &layouts[type];
}

void dr_record_begin(dr_buffer *out, dr_record_type type) {
    dr_begin_list(out, NULL);
    dr_put_integer(out, NULL, type);
}

static director_value shortest(double real) {
    bool whole = fabs(real) < 1e15 && real == floor(real) && !(real == 0 && signbit(real));
    return whole ? director_integer((int64_t)real) : director_number(real);
}

static director_value field_value(dr_record_field_kind kind, const void *place) {
    switch (kind) {
    case DR_RECORD_AS_FLAG:
        return director_boolean(*(const bool *)place);
    case DR_RECORD_AS_PLAYER:
        return *(const int64_t *)place == DIRECTOR_NOBODY
                   ? director_nil()
                   : director_integer(*(const int64_t *)place);
    case DR_RECORD_AS_TIME:
    case DR_RECORD_AS_AGENT:
        return director_integer(*(const int64_t *)place);
    case DR_RECORD_AS_KEY:
    case DR_RECORD_AS_INDEX:
        return director_integer(*(const int32_t *)place);
    case DR_RECORD_AS_BYTE:
        return director_integer(*(const uint8_t *)place);
    case DR_RECORD_AS_REAL:
        return shortest(*(const double *)place);
    default:
        return *(const director_value *)place;
    }
}

void dr_record_put_input(dr_buffer *out, const dr_input *input) {
    int type = DR_RECORD_TICK;
    while (layouts[type].input != input->type)
        type++;
    if (type == DR_RECORD_VIEW && dr_view_is_pitched(input->with.view))
        type = DR_RECORD_PITCHED_VIEW;
    dr_record_put_as(out, (dr_record_type)type, input);
}

void dr_record_put_as(dr_buffer *out, dr_record_type type, const dr_input *input) {
    dr_flat_input flat = {*input};
    if (input->type == DR_INPUT_VIEW)
        flat.view = *input->with.view;
    dr_record_begin(out, type);
    for (const dr_record_field *field = layouts[type].fields; field->label; field++) {
        director_value value = field_value(field->kind, (const char *)&flat + field->offset);
        dr_put_value(out, NULL, &value);
    }
    dr_end(out);
}

static bool is_between(const director_value *value, int64_t least, int64_t most) {
    return value->type == DIRECTOR_INTEGER && value->as.integer >= least &&
           value->as.integer <= most;
}

static bool is_list_of_files(const director_value *value) {
    for (size_t i = 0; i < director_item_count(value); i++)
        if (value->as.items[i].type != DIRECTOR_STRING)
            return false;
    return value->type == DIRECTOR_LIST && value->count % 2 == 0;
}

static bool fits(dr_record_field_kind kind, const director_value *value) {
    switch (kind) {
    case DR_RECORD_AS_FLAG:
        return value->type == DIRECTOR_BOOLEAN;
    case DR_RECORD_AS_TIME:
        return is_between(value, 0, DR_NEVER);
    case DR_RECORD_AS_PLAYER:
    case DR_RECORD_AS_HASH:
        return value->type == DIRECTOR_NIL || value->type == DIRECTOR_INTEGER;
    case DR_RECORD_AS_AGENT:
        return value->type == DIRECTOR_INTEGER;
    case DR_RECORD_AS_KEY:
    case DR_RECORD_AS_INDEX:
        return is_between(value, 0, INT32_MAX);
    case DR_RECORD_AS_BYTE:
        return is_between(value, 0, UINT8_MAX);
    case DR_RECORD_AS_REAL:
        return value->type == DIRECTOR_INTEGER || value->type == DIRECTOR_NUMBER;
    case DR_RECORD_AS_VALUE:
        return !dr_value_fault(value);
    case DR_RECORD_AS_RULES:
        return is_list_of_files(value);
    case DR_RECORD_AS_LEVEL:
        return value->type == DIRECTOR_NIL || value->type == DIRECTOR_STRING;
    default:
        return value->type == DIRECTOR_STRING;
    }
}

bool dr_record_read(const director_value *value, dr_record *record) {
    const director_value *type = director_item(value, 0);
    if (!type || !is_between(type, 0, DR_COUNT_OF(layouts) - 1) || !layouts[type->as.integer].name)
        return false;
    *record = (dr_record){(dr_record_type)type->as.integer, type + 1};
    const dr_record_field *fields = layouts[record->type].fields;
    for (uint32_t i = 0; fields[i].label; i++) {
        const director_value *field = director_item(value, i + 1);
        bool is_result = fields[i].kind == DR_RECORD_AS_RESULT;
        if (is_result || fields[i].kind == DR_RECORD_AS_LAST_HASH) {
            record->result = field;
            return !field || field->type == (is_result ? DIRECTOR_TABLE : DIRECTOR_INTEGER);
        }
        if (!field || !fits(fields[i].kind, field))
            return false;
    }
    return true;
}

static void store(dr_record_field_kind kind, const director_value *value, void *place) {
    if (kind == DR_RECORD_AS_FLAG)
        *(bool *)place = value->as.boolean;
    else if (kind == DR_RECORD_AS_TIME || kind == DR_RECORD_AS_PLAYER || kind == DR_RECORD_AS_AGENT)
        *(int64_t *)place = director_as_integer(value, DIRECTOR_NOBODY);
    else if (kind == DR_RECORD_AS_KEY || kind == DR_RECORD_AS_INDEX)
        *(int32_t *)place = (int32_t)value->as.integer;
    else if (kind == DR_RECORD_AS_BYTE)
        *(uint8_t *)place = (uint8_t)value->as.integer;
    else if (kind == DR_RECORD_AS_REAL)
        *(double *)place = director_as_number(value, 0);
    else if (kind < DR_RECORD_AS_HASH)
        *(director_value *)place = *value;
}

void dr_record_get_input(dr_record record, dr_flat_input *flat) {
    const dr_record_field *fields = layouts[record.type].fields;
    *flat = (dr_flat_input){{layouts[record.type].input}, {sizeof flat->view}};
    for (size_t i = 0; fields[i].label; i++)
        store(fields[i].kind, &record.fields[i], (char *)flat + fields[i].offset);
    if (flat->input.type == DR_INPUT_VIEW)
        flat->input.with.view = &flat->view;
}

static uint64_t hash_value(uint64_t hash, const director_value *value) {
    uint64_t word = value->count;
    if (value->type == DIRECTOR_STRING)
        return dr_hash(hash, value->as.string, value->count);
    if (value->type == DIRECTOR_BOOLEAN)
        word = value->as.boolean;
    else if (value->type == DIRECTOR_INTEGER || value->type == DIRECTOR_NUMBER)
        memcpy(&word, &value->as, sizeof word);
    size_t children =
        value->type == DIRECTOR_TABLE ? 2 * (size_t)value->count : director_item_count(value);
    for (size_t i = 0; i < children; i++)
        hash = hash_value(hash, &value->as.items[i]);
    return dr_mix(hash + word + value->type);
}

uint32_t dr_question_hash(const char *name, const director_value *arguments) {
    return (uint32_t)hash_value(dr_hash(0, name, strlen(name)), arguments);
}
