#include "tests/unit/support/testing.h"

#include "core/base/buffer.h"

#include <director/json.h>

#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <string.h>

static void append(void *user, const char *bytes, size_t length) {
    strncat(user, bytes, length);
}

static const char *written(director_value value) {
    static char text[1024];
    text[0] = '\0';
    assert_int_equal(director_json_write(&value, append, text), DIRECTOR_OK);
    return text;
}

static director_json *parsed(const char *text) {
    director_json *json;
    assert_int_equal(director_json_parse(text, strlen(text), NULL, &json, NULL, 0), DIRECTOR_OK);
    return json;
}

static void assert_rewritten(const char *text, const char *expected) {
    director_json *json = parsed(text);
    assert_string_equal(written(*director_json_root(json)), expected);
    director_json_destroy(json);
}

TEST(values_keep_their_types_and_order) {
    assert_rewritten("\xEF\xBB\xBF {\"b\": [1, 2.0, -3e2], \"a\": [7, \"x\", [8], null, true]}\r\n",
                     "{\"b\":[1,2.0,-300.0],\"a\":[7,\"x\",[8],null,true]}");
    assert_rewritten("[[], {}, [0], 0]", "[[],{},[0],0]");
    assert_rewritten("\"\\ud83d\\ude00\\/\\n\\u00E9\"", "\"\xF0\x9F\x98\x80/\\n\xC3\xA9\"");
}

TEST(integers_are_exact_to_64_bits) {
    assert_rewritten("[9223372036854775807,-9223372036854775808,9223372036854775808]",
                     "[9223372036854775807,-9223372036854775808,9.223372036854776e+18]");
}

TEST(every_double_survives_a_round_trip) {
    uint64_t bits = 1;
    for (int i = 0; i < 20000; i++) {
        double number;
        bits = bits * 6364136223846793005U + 1442695040888963407U;
        memcpy(&number, &bits, sizeof number);
        if (!isfinite(number))
            continue;
        director_json *json = parsed(written(director_number(number)));
        assert_int_equal(director_json_root(json)->type, DIRECTOR_NUMBER);
        assert_memory_equal(&director_json_root(json)->as.number, &number, sizeof number);
        director_json_destroy(json);
    }
    assert_string_equal(written(director_number(0.1)), "0.1");
}

TEST(numbers_ignore_a_locale_with_a_decimal_comma) {
    if (!setlocale(LC_NUMERIC, "de_DE.UTF-8"))
        skip_because("the locale de_DE.UTF-8 is not installed");
    assert_rewritten("[1.5,2.25e-7]", "[1.5,2.25e-07]");
    (void)setlocale(LC_NUMERIC, "C");
}

TEST(text_that_is_not_json_is_refused_with_its_place) {
    static const char *const cases[][2] = {
        {"{} junk", "1:4: more text after the value"},
        {"nullx", "1:5: more text after the value"},
        {"", "1:1: the text ends too soon"},
        {"[1,\n 2", "2:3: the text ends too soon"},
        {"[1,]", "1:4: expected a value"},
        {"{\"\xC3\xA9\":1,}", "1:8: a comma before '}'"},
        {"{a:1}", "1:2: expected a key"},
        {"[01]", "1:2: a number that is malformed"},
        {"1.", "1:1: a number that is malformed"},
        {"1e999", "too large"},
        {"\"a\\uZZZZ\"", "1:3: unknown escape"},
        {"\"\\ud800\"", "surrogate"},
        {"\"a\nb\"", "1:3: a line break"},
        {"\"caf\xE9\"", "1:5: the text is not UTF-8"},
        {"\"\xC0\x80\"", "not UTF-8"},
    };
    for (size_t i = 0; i < DR_COUNT_OF(cases); i++) {
        director_json *json;
        char message[100];
        assert_int_equal(director_json_parse(cases[i][0], strlen(cases[i][0]), NULL, &json, message,
                                             sizeof message),
                         DIRECTOR_BAD_DATA);
        assert_null(json);
        assert_contains(message, cases[i][1]);
    }
}

TEST(an_escaped_nul_does_not_cut_its_string) {
    director_json *json = parsed("\"a\\u0000b\"");
    assert_true(director_json_holds_nul(json));
    assert_string_equal(written(*director_json_root(json)), "\"a\\u0000b\"");
    director_json_destroy(json);
    json = parsed("\"a\\\\u0000b\"");
    assert_false(director_json_holds_nul(json));
    director_json_destroy(json);
}

TEST(what_json_cannot_say_is_still_written_as_json) {
    director_value pairs[] = {director_integer(3), director_number(NAN), director_string("\xE9\1"),
                              director_number(INFINITY)};
    assert_string_equal(written(director_table(pairs, 2)), "{\"3\":null,\"\\ufffd\\u0001\":null}");
}

TEST(depth_is_bounded_both_ways) {
    char text[2 * DIRECTOR_JSON_DEPTH + 8] = "";
    director_value loop = {DIRECTOR_LIST, 1, .as.items = &loop};
    assert_int_equal(director_json_write(&loop, append, text), DIRECTOR_OVER_LIMIT);
    director_json *json = parsed(text);
    director_json_destroy(json);
    memset(text, '[', sizeof text);
    assert_int_equal(director_json_parse(text, sizeof text, NULL, &json, NULL, 0),
                     DIRECTOR_OVER_LIMIT);
}

/* Long enough to be parsed in pieces, and with `depth` 20 so deep that no container is whole. */
static void write_long_text(dr_buffer *text, int depth) {
    for (int i = 0; i < depth; i++)
        dr_buffer_add(text, i % 2 ? "{\"k\\\"]\":" : "[");
    for (int i = 0; i < 600; i++)
        dr_buffer_format(text,
                         "%s{\"\":[%d,2.5],\"}\\\\\":[[],{},null,true,%d,\"[,\\n\",\"\\u0000\"]}",
                         i ? "," : "[", i, -i);
    dr_buffer_add(text, ",false]");
    for (int i = depth; i-- > 0;)
        dr_buffer_add(text, i % 2 ? ",\"last\":7}" : "]");
}

static void append_to_buffer(void *buffer, const char *bytes, size_t length) {
    dr_buffer_append(buffer, bytes, length);
}

TEST(a_long_text_is_read_as_a_short_one_is) {
    dr_memory memory = dr_memory_from(NULL);
    for (int depth = 0; depth <= 20; depth += 2) {
        dr_buffer text = {&memory}, again = {&memory};
        write_long_text(&text, depth);
        director_json *json = parsed(text.bytes);
        director_json_write(director_json_root(json), append_to_buffer, &again);
        assert_string_equal(again.bytes, text.bytes);
        director_json_destroy(json);
        dr_buffer_release(&text);
        dr_buffer_release(&again);
    }
}

static void refuse_each_allocation(const char *text) {
    test_heap heap = {.refused = 1};
    for (size_t from = 1; heap.refused; from++) {
        heap = (test_heap){.refuse_from = from, .refuse_count = 1};
        director_allocator allocator = test_allocator(&heap);
        director_json *json;
        director_status status =
            director_json_parse(text, strlen(text), &allocator, &json, NULL, 0);
        assert_int_equal(status, heap.refused ? DIRECTOR_OUT_OF_MEMORY : DIRECTOR_OK);
        director_json_destroy(json);
        assert_int_equal(heap.bytes, 0);
    }
}

TEST(each_refused_allocation_is_reported_and_leaks_nothing) {
    dr_memory memory = dr_memory_from(NULL);
    dr_buffer text = {&memory};
    write_long_text(&text, 2);
    refuse_each_allocation("{\"a\": [1, 2, 3, 4, 5], \"b\": [\"c\", {\"d\": 1.5}]}");
    refuse_each_allocation(text.bytes);
    dr_buffer_release(&text);
}

static void *parse_many(void *sum) {
    for (int i = 0; i < 1000; i++) {
        director_json *json;
        (void)director_json_parse("{\"n\":2}", 7, NULL, &json, NULL, 0);
        *(int64_t *)sum += director_as_integer(director_field(director_json_root(json), "n"), 0);
        director_json_destroy(json);
    }
    return NULL;
}

TEST(threads_can_parse_at_once) {
    pthread_t other;
    int64_t sums[2] = {0};
    assert_int_equal(pthread_create(&other, NULL, parse_many, &sums[0]), 0);
    parse_many(&sums[1]);
    pthread_join(other, NULL);
    assert_int_equal(sums[0] + sums[1], 4000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_keep_their_types_and_order),
        cmocka_unit_test(integers_are_exact_to_64_bits),
        cmocka_unit_test(every_double_survives_a_round_trip),
        cmocka_unit_test(numbers_ignore_a_locale_with_a_decimal_comma),
        cmocka_unit_test(text_that_is_not_json_is_refused_with_its_place),
        cmocka_unit_test(an_escaped_nul_does_not_cut_its_string),
        cmocka_unit_test(what_json_cannot_say_is_still_written_as_json),
        cmocka_unit_test(depth_is_bounded_both_ways),
        cmocka_unit_test(a_long_text_is_read_as_a_short_one_is),
        cmocka_unit_test(each_refused_allocation_is_reported_and_leaks_nothing),
        cmocka_unit_test(threads_can_parse_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
