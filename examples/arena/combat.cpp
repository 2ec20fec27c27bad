// Shots, swings and bites, and how enemies close in.
#include "game.hpp"

#include <algorithm>

namespace {

constexpr double bullet_speed = 26, bullet_damage = 50, shot_seconds = 0.2, swing_seconds = 0.45;

// Even the largest enemy squeezes through a doorway.
double girth(const actor &enemy) {
    return std::min(enemy.species->radius, 0.35);
}

void wound(game &world, actor &enemy, double damage, vector push) {
    enemy.health -= damage;
    enemy.flash = 0.08;
    enemy.position = world.ground.slide(
        enemy.position, push * (70 / std::max(70.0, enemy.species->health)), girth(enemy));
    world.scatter(enemy.position, enemy.health > 0 ? 4 : 22, enemy.species);
    if (enemy.health > 0)
        return;
    world.kills++;
    if (world.between(0, 1) < 0.4)
        world.player.ammo += 6;
    world.happenings.push_back({happening::killed, {}, 0, enemy.id});
    enemy.id = 0;
}

void shoot(game &world) {
    player &hero = world.player;
    const vector direction = vector::at_angle(hero.facing + world.between(-0.04, 0.04));
    world.bullets.push_back({hero.position + direction * 0.3, direction * bullet_speed, 0.42});
    hero.ammo--;
    hero.cooldown = shot_seconds;
}

void swing(game &world) {
    player &hero = world.player;
    hero.cooldown = swing_seconds;
    hero.swing = 0.18;
    for (actor *enemy : world.actors(role::enemy)) {
        const vector toward = enemy->position - hero.position;
        if (toward.length() < game::reach + enemy->species->radius &&
            toward.unit().dot(vector::at_angle(hero.facing)) > 0.4 &&
            world.ground.sees(hero.position, enemy->position))
            wound(world, *enemy, hero.weapon_in_hand ? 35 : 20, toward.unit() * 0.6);
    }
}

void fly(game &world, bullet &shot, double dt) {
    shot.position = shot.position + shot.velocity * dt;
    shot.life -= dt;
    const cell hit = world.ground.at(shot.position);
    if (hit.blocked && hit.opaque) {
        world.scatter(shot.position - shot.velocity * dt, 3, nullptr);
        shot.life = 0;
        return;
    }
    for (actor *enemy : world.actors(role::enemy)) {
        if (distance(enemy->position, shot.position) < enemy->species->radius + 0.12) {
            wound(world, *enemy, bullet_damage, shot.velocity.unit() * 0.15);
            if (enemy->id) // a bullet goes on through what it kills
                shot.life = 0;
            return;
        }
    }
}

void bite(game &world, actor &enemy) {
    player &hero = world.player;
    enemy.cooldown = 1;
    hero.health = std::max(0, hero.health - static_cast<int>(enemy.species->bite));
    hero.flash = 0.25;
    if (enemy.species->name == "raider" && hero.resources > 0)
        hero.resources--;
    world.post("damage", enemy.species->bite);
    if (hero.health == 0) {
        world.announce("You died");
        world.ending = 3;
    }
}

vector away_from_others(const actor &enemy, const std::vector<actor *> &others) {
    vector push;
    for (const actor *other : others) {
        const vector apart = enemy.position - other->position;
        if (apart.length() < enemy.species->radius + other->species->radius + 0.1)
            push = push + apart.unit();
    }
    return push.unit();
}

} // namespace

void fight(game &world, const controls &input, double dt) {
    player &hero = world.player;
    hero.cooldown -= dt;
    hero.swing -= dt;
    if (hero.cooldown <= 0 && input.attack && world.mode == mode::shooter && hero.ammo > 0)
        shoot(world);
    else if (hero.cooldown <= 0 && (input.attack || input.melee))
        swing(world);

    auto &shots = world.bullets;
    for (bullet &shot : shots)
        fly(world, shot, dt);
    const auto spent = [](const bullet &shot) { return shot.life <= 0; };
    shots.erase(std::remove_if(shots.begin(), shots.end(), spent), shots.end());
}

void move_enemies(game &world, double dt) {
    const terrain &ground = world.ground;
    world.to_player.aim(ground, world.player.position);
    const std::vector<actor *> enemies = world.actors(role::enemy);
    for (actor *enemy : enemies) {
        const species &sort = *enemy->species;
        const vector toward = world.player.position - enemy->position;
        const bool in_reach = toward.length() < sort.radius + game::player_radius + 0.25;
        const vector heading =
            in_reach ? vector{} : world.to_player.heading(ground, enemy->position);
        const vector stride = heading + away_from_others(*enemy, enemies) * 0.6;
        enemy->position = ground.slide(enemy->position, stride * (sort.speed * dt), girth(*enemy));
        enemy->facing = (enemy->facing + (in_reach ? toward.unit() : heading) * (12 * dt)).unit();
        // It must be in reach for a moment before it bites, so that a quick player can get away.
        enemy->cooldown = std::max(enemy->cooldown - dt, in_reach ? 0 : 0.25);
        enemy->flash -= dt;
        if (in_reach && enemy->cooldown <= 0 && world.player.health > 0)
            bite(world, *enemy);
    }
}
