// The game itself. It knows nothing of the director: pacing.cpp joins the two.
#pragma once

#include "terrain.hpp"

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <string_view>

enum class mode { shooter, survival };
enum class role { enemy, pickup, generator };

struct species {
    std::string_view name;
    ::role role;
    double radius, health, speed, bite; // cells, points, cells a second, points a bite
    int heals, bullets, bandages;       // what a pickup gives
};

// A kind that the game has never heard of plays as a plain enemy or a small medkit.
const species &species_of(std::string_view kind, bool hostile);

// An enemy, a pickup or a generator.
struct actor {
    uint64_t id = 0; // 0 while its slot in the pool is free
    const ::species *species = nullptr;
    vector position, facing;
    double health = 0, cooldown = 0, flash = 0;
    double charge = 0; // of a generator, 0 to 1
};

struct player {
    vector position;
    double facing = 0;
    int health = 100, ammo = 60, resources = 0, bandages = 2;
    bool weapon_in_hand = false;
    double cooldown = 0, swing = 0, flash = 0;
};

struct controls {
    vector walk;
    double aim = 0;
    bool attack = false, melee = false, use = false, swap = false, heal = false;
};

struct bullet {
    vector position, velocity;
    double life;
};

struct spark {
    vector position, velocity;
    double life;
    const ::species *source; // null for dust
};

struct vein {
    vector position;
    double ore = 1; // 0 to 1; it grows back
};

// Something that took place in the last frame.
struct happening {
    enum { event, killed, taken } type;
    std::string_view name;
    double amount;
    uint64_t agent;
};

struct game {
    game(::mode chosen, uint64_t seed) : mode(chosen), random(seed) {}

    static constexpr double player_radius = 0.32, reach = 1.7, day_seconds = 100,
                            night_seconds = 50;
    static constexpr int bandage_price = 10;

    ::mode mode;
    terrain ground;
    vector start, home; // home is the shooter's exit, or the survivor's camp
    std::vector<vein> veins;

    ::player player;
    std::map<std::string, std::vector<actor>, std::less<>> pools; // by kind, then by slot
    std::vector<bullet> bullets;
    std::vector<spark> sparks;
    std::vector<happening> happenings;

    double time = 0;   // seconds into the round
    double ending = 0; // seconds until the next round, once this one is won or lost
    int round = 1, kills = 0, generators_online = 0;
    bool night = false;
    std::string banner;
    double banner_seconds = 0;
    route to_player;
    std::mt19937_64 random;

    void update(const controls &input, double dt);
    void begin_round();
    void announce(std::string words);

    bool is_open(vector point) const { return !ground.at(point).blocked; }
    actor &slot(std::string_view kind, uint32_t index);
    std::vector<actor *> actors(role wanted);
    std::vector<const actor *> actors(role wanted) const;
    bool wants(const species &pickup) const;
    bool all_generators_online() const;

    void post(std::string_view event, double amount = 1);
    void scatter(vector at, int count, const species *source);
    double between(double least, double most);
};

// combat.cpp
void fight(game &world, const controls &input, double dt);
void move_enemies(game &world, double dt);
// goals.cpp
void pursue_goals(game &world, const controls &input, double dt);
std::string describe_goal(const game &world);
