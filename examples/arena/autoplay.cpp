#include "autoplay.hpp"

#include <utility>

namespace {

// The nearest actor within `range` that `suits`, or null.
template <class Suits>
const actor *nearest(const game &world, role wanted, double range, Suits suits) {
    const actor *best = nullptr;
    for (const actor *each : world.actors(wanted)) {
        const double away = distance(each->position, world.player.position);
        if (away < range && suits(*each)) {
            best = each;
            range = away;
        }
    }
    return best;
}

} // namespace

vector autoplay::choose_goal(const game &world) {
    const auto in_view = [&](const actor &pickup) {
        return world.wants(*pickup.species) &&
               world.ground.sees(world.player.position, pickup.position);
    };
    if (const actor *pickup = nearest(world, role::pickup, 8, in_view))
        return pickup->position;
    for (const actor *generator : world.actors(role::generator))
        if (generator->charge < 1)
            return generator->position;
    if (world.veins.empty() || world.night)
        return world.home;
    if (world.veins[vein_ % world.veins.size()].ore < 0.1)
        vein_++;
    return world.veins[vein_ % world.veins.size()].position;
}

controls autoplay::decide(const game &world) {
    if (std::exchange(round_, world.round) != world.round)
        to_goal_ = {};
    const player &hero = world.player;
    const vector goal = choose_goal(world);
    to_goal_.aim(world.ground, goal);

    controls input;
    const double away = distance(hero.position, goal);
    input.walk = away > 0.7 ? to_goal_.heading(world.ground, hero.position) : vector{};
    input.aim = (away > 0.7 ? input.walk : goal - hero.position).angle();
    input.heal = hero.health <= 60;

    const bool armed = world.mode == mode::shooter && hero.ammo > 0;
    const actor *threat = nearest(world, role::enemy, armed ? 5 : 2.2, [&](const actor &enemy) {
        return world.ground.sees(hero.position, enemy.position);
    });
    input.use = !threat && away < 1;
    if (threat) {
        const vector toward = threat->position - hero.position;
        input.aim = toward.angle();
        input.walk = armed && toward.length() < 2.5 ? toward * -1 : vector{};
        input.attack = true;
        input.swap = !hero.weapon_in_hand;
    }
    return input;
}
