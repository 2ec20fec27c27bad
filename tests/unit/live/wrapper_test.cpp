// The C++ wrappers of levels, the service and live reload.
#include <director/live.hpp>

#include <stdexcept>

extern "C" {
#include "tests/unit/support/testing.h"
}

static std::string request(std::string_view method, std::string_view params) {
    return R"({"jsonrpc":"2.0","id":1,"method":")" + std::string(method) + R"(","params":)" +
           std::string(params) + "}\n";
}

TEST(a_level_and_a_memory_survive_json) {
    std::string text, message;
    const auto level = director::read_level_memory("level.txt", "S..E");
    assert_true(director::write_level(level, text) == DIRECTOR_OK);
    assert_int_equal(director::read_level_memory("level.json", text).hash(), level.hash());
    assert_false(director::read_level("no_such.tmx", {}, &message).get());
    assert_contains(message.c_str(), "no_such.tmx");

    director::match first, second;
    first.set_memory(director::json::parse(R"({"wins":3})").root());
    text.clear();
    assert_true(director::write_memory_text(first, text) == DIRECTOR_OK);
    assert_true(director::read_memory_text(second, text) == DIRECTOR_OK);
    text.clear();
    director::write_json(second.memory(), text);
    assert_string_equal(text.c_str(), R"({"wins":3})");
    assert_false(director::json::parse("[1,", &message).get());
    assert_contains(message.c_str(), "1:");
}

TEST(a_moved_service_runs_the_hosts_method_and_contains_its_exception) {
    director::service first;
    assert_non_null(first.open());
    first.add_method("join", "id:integer", [](director::call call) {
        if (call.param("id").as_integer() == 0)
            throw std::runtime_error("nobody is 0");
        call.get_match().set_player(call.param("id").as_integer(), 0, 0);
        return call.reply(call.get_match().players_alive());
    });
    director::service service = std::move(first);
    std::string heard;
    director::client client(service, [&](std::string_view line) { heard = line; });
    client.receive(request("join", R"({"id":4})"));
    assert_contains(heard.c_str(), R"("result":1)");
    client.receive(request("join", R"({"id":0})"));
    assert_contains(heard.c_str(), "nobody is 0");
}

TEST(a_slow_answer_is_left_to_a_job) {
    director::service service;
    director::match match = director::match::borrow(service.open()->match);
    match.load_script("rules.lua", "director.kind('walker')");
    match.set_player(1, 0, 0);
    std::string heard;
    director::client client(service, [&](std::string_view line) { heard = line; });
    const std::string line = request("query", R"({"topic":"area"})");
    assert_int_equal(client.take(line), line.size());
    int jobs = 0;
    for (director::service_job job; client.work(job) != DIRECTOR_LINE_ANSWERED; jobs += job ? 1 : 0)
        job.run();
    assert_int_equal(jobs, 1);
    director::query_job query = match.begin_query("area");
    assert_contains(heard.c_str(),
                    std::string(query.run().field("rows")[0].as_string("?")).c_str());
}

TEST(a_tweak_that_needs_a_load_is_left_to_a_job) {
    director::match match;
    director::load_job job;
    director::value result;
    assert_true(match.begin_eval("1 + 1", job, &result) == DIRECTOR_OK && !job);
    assert_true(match.begin_eval("director.params { n = 1 }", job) == DIRECTOR_OK && job);
    job.prepare();
    assert_true(match.finish_load(job) == DIRECTOR_OK);
    assert_true(match.begin_set("n", 2, job) == DIRECTOR_OK && !job);
    assert_true(match.begin_set("area.radius", "far", job) == DIRECTOR_OK && job);
    assert_true(match.finish_load(job) == DIRECTOR_SCRIPT_ERROR);
    director::level level;
    assert_true(director::read_level_as_declared({}, "rules", level) == DIRECTOR_OK && !level);
}

TEST(live_reload_tells_its_hook_and_lends_its_service) {
    director::match match;
    match.load_path(SOURCE_DIR "/examples/shooter");
    int reloads = 0;
    director::live_config config;
    config.rules = SOURCE_DIR "/examples/shooter";
    config.port = DIRECTOR_NO_PORT;
    config.on_reload = [&](const director_reload &reload) { reloads += reload.ok; };
    director::live live(match, config);
    assert_true(live && live.port() == DIRECTOR_NO_PORT);
    assert_true(live.get_service().reload(1, DIRECTOR_RELOAD_RULES) == DIRECTOR_OK);
    assert_int_equal(reloads, 1);
    director::service_job job = live.get_service().begin_reload(1, DIRECTOR_RELOAD_RULES);
    do
        job.run();
    while (live.get_service().continue_reload(job));
    assert_int_equal(reloads, 2);

    std::string message;
    config.port = 70000;
    director::match other;
    const director::live refused(other, config, &message);
    assert_false(refused || refused.get_service());
    assert_contains(message.c_str(), "port");
}

int main() {
    const CMUnitTest tests[] = {
        cmocka_unit_test(a_level_and_a_memory_survive_json),
        cmocka_unit_test(a_moved_service_runs_the_hosts_method_and_contains_its_exception),
        cmocka_unit_test(a_slow_answer_is_left_to_a_job),
        cmocka_unit_test(a_tweak_that_needs_a_load_is_left_to_a_job),
        cmocka_unit_test(live_reload_tells_its_hook_and_lends_its_service),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
