// The director, as the game uses it.
#pragma once

#include "game.hpp"

#include <director/director.hpp>
#include <director/live.h>

#include <optional>

struct pacing_options {
    std::string rules;  // a folder
    std::string record; // a file; empty for none
    uint64_t seed = 1;
    int port = 0; // for the console; 0 is any that is free
};

class pacing {
public:
    static constexpr director::player_id player = 1;

    // Gives what went wrong, if anything did.
    std::optional<std::string> start(const pacing_options &options, game &world);
    // Call it once a frame, after the game has moved.
    void update(game &world, double dt);

    director::match &match() { return match_; }
    int port() const { return director_live_port(live_.get()); }

private:
    void follow_level(game &world);
    void report(game &world);
    void carry_out(const director::command &command, game &world);
    bool is_hostile(std::string_view kind);

    director::match match_;
    // After the match, so that it stops first.
    director::handle<director_live, director_live_stop> live_;
    director::level level_;
    int round_ = 0;
};
