// What each mode asks of the player.
#include "game.hpp"

#include <algorithm>

namespace {

constexpr double starting_seconds = 6, mining_seconds = 6, ore_in_a_vein = 10,
                 regrowth_seconds = 90;

bool within_reach(const game &world, vector place) {
    return distance(world.player.position, place) < game::reach;
}

void start_generators(game &world, const controls &input, double dt) {
    for (actor *generator : world.actors(role::generator)) {
        if (!input.use || generator->charge >= 1 || !within_reach(world, generator->position))
            continue;
        generator->charge += dt / starting_seconds;
        if (generator->charge < 1)
            continue;
        world.generators_online++;
        world.post("generator_on");
        world.scatter(generator->position, 30, generator->species);
        world.announce("Generator online");
    }
    if (world.generators_online > 0 && world.all_generators_online() &&
        within_reach(world, world.home)) {
        world.announce("You got out");
        world.ending = 3;
    }
}

void mine(game &world, const controls &input, double dt) {
    for (vein &rock : world.veins) {
        if (!input.use || !within_reach(world, rock.position)) {
            rock.ore = std::min(1.0, rock.ore + dt / regrowth_seconds);
            continue;
        }
        world.player.weapon_in_hand = false;
        const int before = static_cast<int>(rock.ore * ore_in_a_vein);
        rock.ore = std::max(0.0, rock.ore - dt / mining_seconds);
        if (static_cast<int>(rock.ore * ore_in_a_vein) < before) {
            world.player.resources++;
            world.player.swing = 0.18;
            world.scatter(rock.position, 6, nullptr);
        }
    }
}

void tend_wounds(game &world, const controls &input) {
    player &hero = world.player;
    if (input.use && hero.cooldown <= 0 && within_reach(world, world.home) &&
        hero.resources >= game::bandage_price) {
        hero.resources -= game::bandage_price;
        hero.bandages += 3;
        hero.cooldown = 1;
        world.post("craft");
    }
    if (input.heal && hero.bandages > 0 && hero.health < 100) {
        hero.bandages--;
        hero.health = std::min(100, hero.health + 15);
        world.post("consume");
    }
}

void turn_the_day(game &world) {
    const bool night =
        std::fmod(world.time, game::day_seconds + game::night_seconds) >= game::day_seconds;
    if (night == world.night)
        return;
    world.night = night;
    world.post(night ? "nightfall" : "dawn");
}

} // namespace

void pursue_goals(game &world, const controls &input, double dt) {
    if (world.mode == mode::shooter) {
        start_generators(world, input, dt);
        return;
    }
    if (input.swap)
        world.player.weapon_in_hand = !world.player.weapon_in_hand;
    mine(world, input, dt);
    tend_wounds(world, input);
    turn_the_day(world);
}

std::string describe_goal(const game &world) {
    if (world.mode == mode::survival) {
        const double cycle = game::day_seconds + game::night_seconds;
        const double left =
            (world.night ? cycle : game::day_seconds) - std::fmod(world.time, cycle);
        const std::string seconds = std::to_string(static_cast<int>(left) + 1) + " s";
        return world.night ? "Last the night: dawn in " + seconds
                           : "Mine, and craft at the camp: night in " + seconds;
    }
    if (world.generators_online > 0 && world.all_generators_online())
        return "Get to the exit";
    return "Start the generators: " + std::to_string(world.generators_online) + " of " +
           std::to_string(world.actors(role::generator).size());
}
