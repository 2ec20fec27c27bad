// A match for C++. Part of <director/director.hpp>.
#ifndef DIRECTOR_MATCH_HPP
#define DIRECTOR_MATCH_HPP

#include <director/callbacks.hpp>
#include <director/level.hpp>

namespace director {

using command = director_command;
using player_id = director_player_id;
using agent_id = director_agent_id;

inline constexpr player_id nobody = DIRECTOR_NOBODY;
inline constexpr player_id world = DIRECTOR_WORLD;

// director_config with its defaults, and hooks that may capture. They replace the C hooks.
struct config : detail::initialised<director_config, director_config_init> {
    log_function on_log;
    veto_function on_veto;
    check_function on_check;
};

// An answer to a deferred check. It begins as an acceptance.
using check_answer = detail::initialised<director_answer, director_answer_init>;

// The last tick's commands, valid until the next.
class command_range {
public:
    explicit command_range(const director_match *source) noexcept : match_(source) {}
    std::size_t size() const noexcept { return director_command_count(match_); }
    bool empty() const noexcept { return size() == 0; }
    const command &operator[](std::size_t index) const noexcept {
        return *director_command_at(match_, index);
    }
    detail::index_iterator<command_range> begin() const noexcept { return {*this, 0}; }
    detail::index_iterator<command_range> end() const noexcept { return {*this, size()}; }

private:
    const director_match *match_;
};

// Movable, not copyable. It must not be destroyed or assigned to from one of its own callbacks.
class match {
    using name = detail::c_string;

public:
    // Test the result: it is false if the config was refused, and the log hook is told why.
    explicit match(config settings = config()) : callbacks_(std::make_unique<detail::callbacks>()) {
        callbacks_->log = std::move(settings.on_log);
        detail::hook(callbacks_->log, settings.log, settings.log_user);
        if (settings.on_veto) {
            callbacks_->veto = std::move(settings.on_veto);
            settings.veto = detail::callbacks::call_veto;
            settings.veto_user = callbacks_.get();
        }
        if (settings.on_check) {
            callbacks_->check = std::move(settings.on_check);
            settings.check = detail::callbacks::call_check;
            settings.check_user = callbacks_.get();
        }
        director_match *made = nullptr;
        created_ = director_create(&settings, &made);
        match_.reset(made);
    }
    // A match that something else owns, such as a service. It refuses set_function and record,
    // since their callables would not last as long as the match.
    static match borrow(director_match *theirs) noexcept { return match(theirs, borrowed()); }
    match(match &&other) noexcept = default;
    // The old handle goes before the callbacks that it points to.
    match &operator=(match &&other) noexcept {
        match_ = std::move(other.match_);
        callbacks_ = std::move(other.callbacks_);
        created_ = other.created_;
        return *this;
    }

    explicit operator bool() const noexcept { return match_ != nullptr; }
    director_match *get() const noexcept { return match_.get(); }
    // Why the last call failed, or why the match could not be made.
    std::string_view message() const noexcept {
        return created_ ? view(director_message(get())) : created_.text();
    }

    // ---- Rules and level ----

    status load(const rules &set) noexcept { return director_load(get(), set.get()); }
    status load_path(std::string_view path) { return director_load_path(get(), name(path)); }
    status load_script(std::string_view file, std::string_view text) {
        return director_load_script(get(), name(file), text.empty() ? "" : text.data(),
                                    text.size());
    }
    // The set must stay as it is while the job lasts. The job is false on failure.
    load_job begin_load(const rules &set) noexcept {
        director_load_job *job = nullptr;
        director_load_begin(get(), set.get(), &job);
        return load_job(job);
    }
    status finish_load(load_job &job) noexcept { return director_load_finish(get(), job.get()); }
    status set_level(const level &next) noexcept { return director_set_level(get(), next.get()); }
    level get_level() const noexcept {
        return level(director_level_retain(director_get_level(get())));
    }
    status set_cell(int32_t x, int32_t y, int32_t floor, uint8_t flags) noexcept {
        return director_set_cell(get(), x, y, floor, flags);
    }
    status set_link(const char *link_name, bool open) noexcept {
        return director_set_link(get(), link_name, open);
    }
    uint8_t get_cell(int32_t x, int32_t y, int32_t floor = 0) const noexcept {
        return director_get_cell(get(), x, y, floor);
    }
    void get_cells(const grid_cell &first, uint8_t *flags, std::size_t count) const noexcept {
        director_get_cells(get(), first[0], first[1], first[2], flags, count);
    }

    // ---- A world that streams ----

    status set_level(const level &next, const agent_id *kept, std::size_t count) noexcept {
        return director_set_level_keeping(get(), next.get(), kept, count);
    }
    level get_original_level() const noexcept {
        return level(director_level_retain(director_get_original_level(get())));
    }
    status set_cells(const director_patch &cells) noexcept {
        return director_set_cells(get(), &cells);
    }
    status move_grid(int32_t x, int32_t y) noexcept { return director_move_grid(get(), x, y); }
    status recompute_flow() noexcept { return director_recompute_flow(get()); }
    status set_area(const char *area, bool open) noexcept {
        return director_set_area(get(), area, open);
    }
    status set_tile(const char *tile, const level &contents) noexcept {
        return director_set_tile(get(), tile, contents.get());
    }
    status reshape_area(const char *area, const level &contents) noexcept {
        return director_reshape_area(get(), area, contents.get());
    }
    status set_spots(const director_spot *spots, std::size_t count) noexcept {
        return director_set_spots(get(), spots, count);
    }
    status remove_spots(const director_spot_id *ids, std::size_t count) noexcept {
        return director_remove_spots(get(), ids, count);
    }
    status clear_spots() noexcept { return director_clear_spots(get()); }
    status set_walks(player_id player, const director_spot_id *ids, const double *walks,
                     std::size_t count) noexcept {
        return director_set_walks(get(), player, ids, walks, count);
    }
    // Null past the end.
    const director_spot *spot_at(std::size_t index) const noexcept {
        return director_spot_at(get(), index);
    }

    // ---- Navigation ----

    status kind_mover(std::string_view kind, director_mover &body) const {
        return director_kind_mover(get(), name(kind), &body);
    }
    double spacing() const noexcept { return director_spacing(get()); }
    uint8_t flags_at(const world_point &at) const noexcept {
        return director_flags_at(get(), at.data());
    }
    // The nearest place to stand; empty if there is none near.
    std::optional<world_point> ground(world_point at, const mover &body = mover()) const noexcept {
        return detail::given(director_ground(get(), &body, at.data(), at.data()) == DIRECTOR_OK,
                             at);
    }
    bool sees(const world_point &from, const world_point &to) const noexcept {
        return director_sees(get(), from.data(), to.data());
    }
    bool can_walk_straight(const world_point &from, const world_point &to,
                           const mover &body = mover()) const noexcept {
        return director_can_walk_straight(get(), &body, from.data(), to.data());
    }
    status find_route(const world_point &from, const world_point &to, uint32_t budget, route &found,
                      const mover &body = mover()) const noexcept {
        return director_find_route(get(), &body, from.data(), to.data(), budget, found.get());
    }
    status set_door(const world_point &at, bool open) noexcept {
        return director_set_door(get(), at.data(), open);
    }

    // ---- Host functions ----

    // Rules call it as director.host.NAME(...). If it throws, the rule fails with what() as the
    // message. An empty function removes it.
    status set_function(std::string_view called, host_function function) {
        if (!*this || !callbacks_)
            return DIRECTOR_INVALID_ARGUMENT;
        auto &kept = callbacks_->functions[std::string(called)];
        auto bound = std::make_unique<detail::bound_function>();
        bound->function = std::move(function);
        director_function call = bound->function ? detail::bound_function::call : nullptr;
        const status result = director_set_function(get(), name(called), call, bound.get());
        if (result)
            kept = std::move(bound);
        return result;
    }

    // ---- Players, facts and events ----

    status set_player(player_id player, double x, double y, double z = 0,
                      double facing = 0) noexcept {
        return director_set_player(get(), player, x, y, z, facing);
    }
    status set_alive(player_id player, bool is_alive) noexcept {
        return director_set_alive(get(), player, is_alive);
    }
    status set_view(player_id player, const director_view &seen) noexcept {
        return director_set_view(get(), player, &seen);
    }
    status clear_view(player_id player) noexcept {
        return director_set_view(get(), player, nullptr);
    }
    // x, y, z and facing. False if there is no such player.
    bool get_player(player_id player, double (&pose)[4]) const noexcept {
        return director_get_player(get(), player, pose);
    }
    status remove_player(player_id player) noexcept {
        return director_remove_player(get(), player);
    }
    // 0 on failure.
    director_key resolve(std::string_view fact_or_event) {
        director_key key = 0;
        return director_resolve(get(), name(fact_or_event), &key) == DIRECTOR_OK ? key : 0;
    }
    status set_fact(player_id player, std::string_view fact, value content) {
        return director_set_fact(get(), player, name(fact), content.get());
    }
    status set_fact(player_id player, director_key fact, value content) noexcept {
        return director_set_fact_by_key(get(), player, fact, content.get());
    }
    status post(const director_event &happened) noexcept { return director_post(get(), &happened); }
    status post(std::string_view happened, player_id player = nobody, double amount = 1) {
        return director_post_event(get(), name(happened), player, amount);
    }

    // ---- Agents ----

    status move_agents(const director_positions &moved) noexcept {
        return director_move_agents(get(), &moved);
    }
    status move_agent(agent_id agent, double x, double y, double z = 0) noexcept {
        return director_move_agent(get(), agent, x, y, z);
    }
    status set_agent_fact(agent_id agent, std::string_view fact, value content) {
        return director_set_agent_fact(get(), agent, name(fact), content.get());
    }
    status set_agent_facts(std::string_view fact, const agent_id *agents,
                           const director_value *values, std::size_t count) {
        return director_set_agent_facts(get(), name(fact), agents, values, count);
    }
    status agent_killed(agent_id agent, player_id by = nobody) noexcept {
        return director_agent_killed(get(), agent, by);
    }
    status agent_removed(agent_id agent) noexcept { return director_agent_removed(get(), agent); }
    status agent_failed(agent_id agent) noexcept { return director_agent_failed(get(), agent); }
    status adopt(std::string_view kind, double x, double y, double z, agent_id &agent,
                 uint32_t *slot = nullptr) {
        return director_adopt(get(), name(kind), x, y, z, &agent, slot);
    }
    status answer_check(uint64_t check, const director_answer &given) noexcept {
        return director_answer_check(get(), check, &given);
    }
    status rehearse(bool on) noexcept { return director_rehearse(get(), on); }

    // ---- The frame ----

    status tick(double dt) noexcept { return director_tick(get(), dt); }
    command_range commands() const noexcept { return command_range(get()); }
    double time() const noexcept { return director_time(get()); }
    double dropped_time() const noexcept { return director_dropped_time(get()); }
    std::string_view phase() const noexcept { return view(director_phase(get())); }
    double intensity() const noexcept { return director_intensity(get()); }
    double intensity(player_id player) const noexcept {
        return director_player_intensity(get(), player);
    }
    std::size_t players_alive() const noexcept { return director_players_alive(get()); }
    std::size_t alive() const noexcept { return director_alive(get(), nullptr); }
    std::size_t alive(std::string_view kind_queue_or_tag) const {
        const name text(kind_queue_or_tag);
        return text ? director_alive(get(), text) : 0;
    }

    // ---- Saving and recording ----

    status save(std::string &bytes) {
        const void *saved = nullptr;
        std::size_t length = 0;
        const status result = director_save(get(), &saved, &length);
        if (result)
            bytes.assign(static_cast<const char *>(saved), length);
        return result;
    }
    status restore(std::string_view bytes) noexcept {
        return director_restore(get(), bytes.data(), bytes.size());
    }
    status rewind(std::string_view bytes) noexcept {
        return director_rewind(get(), bytes.data(), bytes.size());
    }
    status save_file(std::string_view path) { return director_save_file(get(), name(path)); }
    status restore_file(std::string_view path) { return director_restore_file(get(), name(path)); }
    status hash(uint64_t &digest) noexcept { return director_hash(get(), &digest); }

    // director.memory, or one player's profile. What is read lasts until the next call that gives a
    // value, and is nil on failure.
    status set_memory(value data) noexcept {
        return director_set_memory(get(), nullptr, &data.get());
    }
    status set_memory(std::string_view profile, value data) {
        const name text(profile);
        return director_set_memory(get(), text ? static_cast<const char *>(text) : "", &data.get());
    }
    value memory() noexcept { return memory_of(nullptr); }
    value memory(std::string_view profile) {
        const name text(profile);
        return memory_of(text ? static_cast<const char *>(text) : "");
    }

    // The function is called until the recording stops or the match is destroyed.
    status record(writer_function write) {
        if (!callbacks_ || !write)
            return DIRECTOR_INVALID_ARGUMENT;
        auto kept = std::make_unique<writer_function>(std::move(write));
        const status result = director_record(get(), detail::callbacks::call_writer, kept.get());
        if (result)
            callbacks_->writer = std::move(kept);
        return result;
    }
    status record_file(std::string_view path) { return director_record_file(get(), name(path)); }
    status record_stop() noexcept { return director_record_stop(get()); }
    bool is_recording() const noexcept { return director_is_recording(get()); }

    // ---- Asking and tweaking. Values last until the next call that gives one. ----

    // Nil on failure.
    value query(std::string_view topic, value argument = value()) {
        const director_value *answer = nullptr;
        const director_value *given = argument.is_nil() ? nullptr : &argument.get();
        return director_query(get(), name(topic), given, &answer) == DIRECTOR_OK ? answer : nullptr;
    }
    // The job is false on failure.
    query_job begin_query(std::string_view topic, value argument = value()) {
        director_query_job *job = nullptr;
        director_query_begin(get(), name(topic), argument.is_nil() ? nullptr : &argument.get(),
                             &job);
        return query_job(job);
    }
    status eval(std::string_view code, value *result = nullptr) {
        const director_value *answer = nullptr;
        const status outcome = director_eval(get(), name(code), &answer);
        if (result)
            *result = answer;
        return outcome;
    }
    status set(std::string_view setting, value content) {
        return director_set(get(), name(setting), content.get());
    }
    // As those two, but what needs the rules to be loaded again is left to `job`, for finish_load.
    status begin_eval(std::string_view code, load_job &job, value *result = nullptr) {
        const director_value *answer = nullptr;
        director_load_job *begun = nullptr;
        const status outcome = director_eval_begin(get(), name(code), &answer, &begun);
        job = load_job(begun);
        if (result)
            *result = answer;
        return outcome;
    }
    status begin_set(std::string_view setting, value content, load_job &job) {
        director_load_job *begun = nullptr;
        const status outcome = director_set_begin(get(), name(setting), content.get(), &begun);
        job = load_job(begun);
        return outcome;
    }
    status enable(std::string_view rule, bool on = true) {
        return director_enable(get(), name(rule), on);
    }
    // Null removes the observer.
    status observe(const director_observer *listener) noexcept {
        return director_observe(get(), listener);
    }
    status pause(bool on = true) noexcept { return director_pause(get(), on); }
    bool paused() const noexcept { return director_paused(get()); }
    status step(uint32_t steps = 1) noexcept { return director_step(get(), steps); }
    status set_speed(double speed) noexcept { return director_set_speed(get(), speed); }
    status add_notice(std::string_view kind, const std::string &message) {
        return director_add_notice(get(), name(kind), message.c_str());
    }
    status break_on(std::string_view rule_or_phase, bool on = true) {
        return director_break_on(get(), name(rule_or_phase), on);
    }

private:
    struct borrowed {};
    struct closer {
        bool is_borrowed;
        void operator()(director_match *closed) const noexcept {
            director_destroy(is_borrowed ? nullptr : closed);
        }
    };

    match(director_match *theirs, borrowed) noexcept : match_(theirs, closer{true}) {}

    value memory_of(const char *profile) noexcept {
        const director_value *data = nullptr;
        return director_get_memory(get(), profile, &data) == DIRECTOR_OK ? data : nullptr;
    }

    std::unique_ptr<detail::callbacks> callbacks_;
    std::unique_ptr<director_match, closer> match_{nullptr, closer{false}};
    status created_;
};

} // namespace director

#endif
