// The ground and everything on it.
#include "drawing.hpp"

#include <algorithm>

namespace {

struct palette {
    colour floor, wall, wall_top, water, thicket, lamp;
};

constexpr palette station = {{25, 30, 41}, {44, 53, 72}, {72, 86, 114},
                             {20, 52, 74}, {46, 48, 56}, {255, 226, 170, 96}};
constexpr palette woods = {{30, 50, 36}, {54, 62, 62}, {94, 104, 100},
                           {28, 66, 96}, {26, 78, 44}, {255, 240, 170, 80}};

colour colour_of(const species *sort) {
    static const std::map<std::string_view, colour> colours = {
        {"walker", red},           {"boss", violet},
        {"wolf", {225, 150, 110}}, {"shade", violet},
        {"raider", red},           {"medkit", green},
        {"ammo", amber},           {"berries", {240, 100, 170}},
        {"supplies", green},       {"generator", amber},
        {"enemy", {255, 130, 40}}};
    const auto found = sort ? colours.find(sort->name) : colours.end();
    return found == colours.end() ? white : found->second;
}

// Calls `draw` with the corner, in pixels, and the centre, in cells, of each cell on the screen.
template <class Draw> void each_cell(const camera &view, const terrain &ground, Draw draw) {
    const vector first = view.point({0, 0}), last = view.point({canvas::width, canvas::height});
    for (int y = std::max(0, static_cast<int>(first.y)); y < ground.height && y <= last.y; y++)
        for (int x = std::max(0, static_cast<int>(first.x)); x < ground.width && x <= last.x; x++)
            draw(view.pixel(vector{1.0 * x, 1.0 * y}), vector{x + 0.5, y + 0.5});
}

// A fixed 0 to 1 for each cell, so that the ground is not flat.
double grain(vector place) {
    const double noise = std::sin(place.x * 91.7 + place.y * 47.3) * 4375.85;
    return noise - std::floor(noise);
}

void draw_floor(canvas &screen, const camera &view, const game &world, const palette &tones) {
    const vector size = {view.scale, view.scale};
    each_cell(view, world.ground, [&](vector corner, vector place) {
        if (world.ground.at(place).blocked) {
            screen.box(corner, size, tones.water);
            const double ripple = std::sin(world.time * 1.5 + grain(place) * tau);
            screen.box(corner + vector{0.3 + 0.1 * ripple, 0.2 + 0.6 * grain(place)} * view.scale,
                       {view.scale * 0.4, 2}, blue.faded(0.25));
            return;
        }
        screen.box(corner, size, tones.floor.mixed(black, 0.16 * grain(place)));
        if (world.mode == mode::shooter)
            screen.box(corner, {2, 2}, tones.wall_top);
        else if (grain(place) > 0.7)
            screen.box(corner + size * (grain(place) * 3 - 2.1), {2, 5}, green.faded(0.2));
    });
}

void draw_walls(canvas &screen, const camera &view, const game &world, const palette &tones) {
    const terrain &ground = world.ground;
    each_cell(view, ground, [&](vector corner, vector place) {
        if (!ground.at(place).opaque)
            return;
        if (!ground.at(place).blocked) {
            screen.polygon(view.pixel(place), view.scale * 0.66, 7, grain(place) * tau,
                           tones.thicket.mixed(black, 0.3 * grain(place)));
            return;
        }
        screen.box(corner, {view.scale, view.scale}, tones.wall);
        if (!ground.at(place + vector{0, -1}).opaque)
            screen.box(corner, {view.scale, 3}, tones.wall_top);
        if (!ground.at(place + vector{-1, 0}).opaque)
            screen.box(corner, {2, view.scale}, tones.wall_top);
        if (!ground.at(place + vector{0, 1}).opaque)
            screen.box(corner + vector{0, 0.8} * view.scale, vector{1, 0.2} * view.scale,
                       black.faded(0.4));
    });
}

void draw_lamplight(canvas &screen, const camera &view, const game &world, colour lamp) {
    const vector from = world.player.position;
    std::vector<std::pair<vector, colour>> rim;
    for (int ray = 0; ray < 720; ray++) {
        const vector direction = vector::at_angle(tau * (ray + 0.5) / 720);
        const double reached = world.ground.sight(from, direction, view.light);
        rim.emplace_back(view.pixel(from + direction * reached),
                         lamp.faded(1 - reached / view.light));
    }
    screen.fan(view.pixel(from), lamp, rim);
}

void draw_places(canvas &screen, const camera &view, const game &world) {
    const double unit = view.scale;
    for (const vein &rock : world.veins) {
        const vector at = view.pixel(rock.position);
        screen.polygon(at, unit * 0.5, 5, grain(rock.position) * tau, {84, 90, 100});
        screen.glow(at, unit * 1.2, blue.faded(0.35 * rock.ore));
        screen.polygon(at, unit * 0.3 * rock.ore, 6, 0, blue);
    }
    const vector home = view.pixel(world.home);
    if (world.mode == mode::survival) {
        screen.glow(home, unit * (3.4 + 0.15 * std::sin(world.time * 11)), amber.faded(0.45));
        screen.arc(home, unit * 0.55, 5, grey);
        screen.polygon(home, unit * 0.38, 3, world.time * 3, {255, 120, 40});
        screen.polygon(home, unit * 0.24, 3, -world.time * 5, amber);
    } else {
        const colour sign = world.all_generators_online() ? green : grey;
        screen.glow(home, unit * 2, sign.faded(0.4));
        screen.arc(home, unit * 0.9, 3, sign);
        screen.centred_text(home - vector{0, 3}, "exit", sign, 1);
    }
}

void draw_generator(canvas &screen, vector at, double unit, const actor &generator, double time) {
    const bool online = generator.charge >= 1;
    const colour lamp = online ? green : amber;
    screen.glow(at, unit * (online ? 3 : 1.6), lamp.faded(0.4));
    screen.polygon(at, unit * 0.72, 4, tau / 8, {90, 100, 122});
    screen.disc(at, unit * 0.4, {20, 24, 32});
    screen.polygon(at, unit * 0.34, 3, online ? time * 9 : generator.charge * 20, lamp);
    if (!online && generator.charge > 0)
        screen.arc(at, unit * 0.95, 4, lamp, -tau / 4, tau * generator.charge);
}

void draw_pickup(canvas &screen, vector at, double unit, const species &sort) {
    const colour tone = colour_of(&sort);
    screen.glow(at, unit * 0.9, tone.faded(0.35));
    for (int i = -1; i <= 1; i++) {
        if (sort.bullets)
            screen.box(at + vector{0.18 * i - 0.06, -0.22} * unit, vector{0.12, 0.44} * unit, tone);
        else if (sort.name == "berries")
            screen.disc(at + vector::at_angle(tau * i / 3) * (0.16 * unit), unit * 0.13, tone);
        else if (i != 0)
            screen.line(at - vector::at_angle(tau * (i + 1) / 8) * (0.28 * unit),
                        at + vector::at_angle(tau * (i + 1) / 8) * (0.28 * unit), unit * 0.2, tone);
    }
}

// Enemies are seen only by lamplight, which ends where the director's spawns begin.
void draw_enemy(canvas &screen, const camera &view, const game &world, const actor &enemy) {
    const vector from = world.player.position, at = view.pixel(enemy.position);
    double seen =
        world.ground.sees(from, enemy.position) ? view.light - distance(from, enemy.position) : 0;
    seen = std::clamp(seen / 2, view.sees_all ? 0.6 : 0.0, 1.0);
    const species &sort = *enemy.species;
    const double radius = sort.radius * view.scale;
    const colour tone = (enemy.flash > 0 ? white : colour_of(&sort)).faded(seen);
    screen.glow(at, radius * 2.6, tone.faded(0.3));
    screen.polygon(at, radius * 1.2,
                   sort.name == "wolf"   ? 3
                   : sort.name == "boss" ? 8
                                         : 5,
                   enemy.facing.angle(), tone);
    for (const double side : {-0.3, 0.3})
        screen.disc(at + (enemy.facing * 0.35 + enemy.facing.sideways() * side) * radius,
                    radius * 0.18, black.faded(seen));
    if (enemy.health < sort.health)
        screen.box(at - vector{radius, radius * 1.2 + 6},
                   {2 * radius * enemy.health / sort.health, 3}, white.faded(seen));
}

void draw_player(canvas &screen, const camera &view, const game &world) {
    const player &hero = world.player;
    const vector at = view.pixel(hero.position), ahead = vector::at_angle(hero.facing) * view.scale;
    if (hero.health == 0) {
        screen.disc(at, view.scale * game::player_radius, grey);
        return;
    }
    if (hero.swing > 0)
        screen.arc(at, view.scale * (game::reach - hero.swing * 3), 4, white.faded(hero.swing * 6),
                   hero.facing - 1.1, 2.2);
    screen.line(at, at + ahead * (hero.weapon_in_hand ? 1.05 : 0.7), view.scale * 0.14, white);
    if (world.mode == mode::survival && !hero.weapon_in_hand)
        screen.arc(at, view.scale * 0.7, 4, grey, hero.facing - 0.4, 0.8);
    screen.disc(at, view.scale * (game::player_radius + 0.07), white);
    screen.disc(at, view.scale * game::player_radius, hero.flash > 0 ? red : colour{50, 140, 240});
}

void draw_flying_things(canvas &screen, const camera &view, const game &world) {
    for (const bullet &shot : world.bullets) {
        screen.glow(view.pixel(shot.position), view.scale * 0.6, amber.faded(0.5));
        screen.line(view.pixel(shot.position - shot.velocity * 0.02), view.pixel(shot.position), 3,
                    {255, 240, 190});
    }
    for (const spark &each : world.sparks)
        screen.box(view.pixel(each.position), {3, 3}, colour_of(each.source).faded(each.life * 3));
}

} // namespace

void draw_scene(canvas &screen, const camera &view, const game &world) {
    const palette &tones = world.mode == mode::shooter ? station : woods;
    screen.clear({10, 12, 18});
    draw_floor(screen, view, world, tones);
    if (world.night)
        screen.box({}, {canvas::width, canvas::height}, {4, 6, 30, 170});
    draw_lamplight(screen, view, world, tones.lamp);
    draw_walls(screen, view, world, tones);
    draw_places(screen, view, world);
    for (const actor *generator : world.actors(role::generator))
        draw_generator(screen, view.pixel(generator->position), view.scale, *generator, world.time);
    for (const actor *pickup : world.actors(role::pickup))
        draw_pickup(screen, view.pixel(pickup->position), view.scale, *pickup->species);
    for (const actor *enemy : world.actors(role::enemy))
        draw_enemy(screen, view, world, *enemy);
    draw_player(screen, view, world);
    draw_flying_things(screen, view, world);
}
