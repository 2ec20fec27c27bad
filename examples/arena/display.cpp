// What the player is told: health, supplies, the goal and the keys.
#include "drawing.hpp"

namespace {

constexpr colour backing = {8, 10, 16, 200};

void draw_supplies(canvas &screen, const game &world) {
    const player &hero = world.player;
    const auto count = [](const char *label, int number) { return label + std::to_string(number); };
    screen.box({20, 15}, {200, 16}, grey.faded(0.25));
    screen.box({20, 15}, {2.0 * hero.health, 16}, red.mixed(green, hero.health / 60.0));
    screen.text({236, 16},
                world.mode == mode::shooter
                    ? count("ammo ", hero.ammo) + count("  kills ", world.kills)
                    : count("ore ", hero.resources) + count("  bandages ", hero.bandages),
                white);
}

void draw_pointer(canvas &screen, const camera &view, vector goal, colour tone) {
    const vector toward = goal - view.target;
    if (toward.length() < view.light * 0.6)
        return;
    const vector at = view.centre + toward.unit() * (view.scale * 2.2), ahead = toward.unit() * 8;
    screen.line(at + ahead, at + ahead.sideways(), 2, tone.faded(0.7));
    screen.line(at + ahead, at - ahead.sideways(), 2, tone.faded(0.7));
}

void draw_pointers(canvas &screen, const camera &view, const game &world) {
    for (const actor *generator : world.actors(role::generator))
        if (generator->charge < 1)
            draw_pointer(screen, view, generator->position, amber);
    if (world.all_generators_online())
        draw_pointer(screen, view, world.home, world.mode == mode::shooter ? green : amber);
}

const char *prompt(const game &world) {
    const auto near = [&](vector place) {
        return distance(place, world.player.position) < game::reach;
    };
    for (const actor *generator : world.actors(role::generator))
        if (generator->charge < 1 && near(generator->position))
            return "hold E to start it";
    for (const vein &rock : world.veins)
        if (near(rock.position))
            return rock.ore < 0.1 ? "mined out" : "hold E to mine";
    return world.mode == mode::survival && near(world.home) ? "E: 3 bandages for 10 ore" : "";
}

} // namespace

void draw_display(canvas &screen, const camera &view, const game &world) {
    const double width = view.centre.x * 2;
    if (world.player.flash > 0)
        screen.box({}, {width, canvas::height}, red.faded(world.player.flash * 0.4));
    draw_pointers(screen, view, world);
    screen.centred_text(view.centre + vector{0, 60}, prompt(world), white);

    screen.box({}, {width, 70}, backing);
    draw_supplies(screen, world);
    screen.text({20, 44}, describe_goal(world), amber);
    screen.box({0, canvas::height - 32}, {width, 32}, backing);
    screen.centred_text(
        {view.centre.x, canvas::height - 23},
        world.mode == mode::shooter
            ? "WASD move  click fire  space shove  E use  P pause  tab director"
            : "WASD move  click hit  Q sword  F bandage  E use  P pause  tab director",
        grey);
    screen.centred_text({view.centre.x, 130}, world.banner, white.faded(world.banner_seconds), 5);
}
