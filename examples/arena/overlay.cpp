// What the director is thinking, drawn from its queries alone.
#include "drawing.hpp"

#include <algorithm>

namespace {

constexpr double graph_seconds = 120, margin = 20;
constexpr double left = canvas::width - overlay::panel_width + margin;
constexpr double inner_width = overlay::panel_width - 2 * margin;

colour phase_colour(std::string_view phase, director::value phases) {
    constexpr colour tones[] = {green, amber, red, blue, violet, white};
    for (size_t i = 0; i < phases.size(); i++)
        if (phases[i].as_string() == phase)
            return tones[i % std::size(tones)];
    return grey;
}

std::string whole(director::value number) {
    return std::to_string(std::lround(number.as_number()));
}

void draw_row(canvas &screen, double &y, std::string_view name, std::string_view figure,
              colour tone) {
    screen.text({left, y}, name.substr(0, 20), tone);
    screen.text({left + inner_width - 2.0 * canvas::letter_width * figure.size(), y}, figure, tone);
    y += 21;
}

void draw_heading(canvas &screen, double &y, std::string_view name, std::string_view figure = "") {
    screen.box({left, y + 4}, {inner_width, 1}, grey.faded(0.3));
    y += 16;
    draw_row(screen, y, name, figure, grey);
}

void draw_population(canvas &screen, double &y, director::value state, size_t hostiles) {
    draw_heading(screen, y, "population", std::to_string(hostiles));
    for (const director::value queue : state["queues"])
        draw_row(screen, y, queue["name"].as_string(),
                 whole(queue["alive"]) + " of " + whole(queue["cap"]), white);
}

void draw_rules(canvas &screen, double &y, director::value state, std::string_view type) {
    const bool rates = type == "intensity";
    draw_heading(screen, y, type, rates ? "points" : "fired");
    for (const director::value rule : state["rules"]) {
        const director::value figure = rule[rates ? "output" : "fired"];
        if (rule["type"].as_string() == type && y < canvas::height - 50)
            draw_row(screen, y, rule["name"].as_string(),
                     rule["enabled"].as_boolean() ? whole(figure) : "off",
                     figure.as_number() > 0 ? white : grey.faded(0.6));
    }
}

void draw_spawn_cells(canvas &screen, const camera &view, director::value area) {
    const director::value rows = area["rows"];
    for (size_t y = 0; y < rows.size(); y++) {
        const std::string_view row = rows[y].as_string();
        for (size_t x = 0; x < row.size(); x++) {
            const vector corner = {area["x"].as_number() + x, area["y"].as_number() + y};
            if (row[x] == '+')
                screen.box(view.pixel(corner) + vector{1, 1}, {view.scale - 2, view.scale - 2},
                           green.faded(0.2));
        }
    }
}

void draw_rings(canvas &screen, const camera &view, director::value area) {
    for (const auto &[name, tone] :
         {std::pair{"min", amber}, {"radius", green}, {"despawn", grey}}) {
        const double radius = area[name].as_number() * view.scale;
        screen.arc(view.centre, radius, 1.5, tone.faded(0.55));
        screen.centred_text(view.centre + vector::at_angle(-2.5) * radius, name, tone, 1);
    }
}

} // namespace

void overlay::sample(const director::match &match) {
    if (!history_.empty() && match.time() < history_.back().time)
        history_.clear(); // a save was restored
    if (history_.empty() || match.time() >= history_.back().time + 0.45)
        history_.push_back(
            {match.time(), match.intensity(), match.alive(), std::string(match.phase())});
    while (history_.front().time < match.time() - graph_seconds)
        history_.pop_front();
}

void overlay::draw_graph(canvas &screen, vector corner, director::value phases) const {
    constexpr double height = 110;
    screen.box(corner, {inner_width, height}, black.faded(0.5));
    size_t most = 10;
    for (const moment &then : history_)
        most = std::max(most, then.population);
    const auto at = [&](const moment &then, double share) {
        const double age = (history_.back().time - then.time) / graph_seconds;
        return corner + vector{inner_width * (1 - age), height * (1 - share)};
    };
    for (size_t i = 1; i < history_.size(); i++) {
        const moment &before = history_[i - 1], &after = history_[i];
        const double span = at(after, 0).x - at(before, 0).x,
                     crowd = 0.6 * before.population / most;
        const colour tone = phase_colour(before.phase, phases);
        screen.box(at(before, 1), {span, height}, tone.faded(0.16));
        screen.box(at(before, 0), {span, 4}, tone);
        screen.box(at(before, crowd), {span, height * crowd}, tone.faded(0.4));
    }
    for (size_t i = 1; i < history_.size(); i++)
        screen.line(at(history_[i - 1], history_[i - 1].intensity / 100),
                    at(history_[i], history_[i].intensity / 100), 2, white);
    screen.text(corner + vector{0, height + 10}, "2 minutes: intensity (line), population (bars)",
                grey, 1);
}

void overlay::draw(canvas &screen, const camera &view, director::match &match, int port) const {
    // An answer lasts only until the next query.
    draw_spawn_cells(screen, view, match.query("area"));
    draw_rings(screen, view, match.query("settings")["area"]);
    const director::value state = match.query("state");

    screen.box({left - margin, 0}, {panel_width, canvas::height}, {14, 17, 25});
    screen.text({left, margin}, match.phase(), phase_colour(match.phase(), state["phases"]), 4);
    double y = 64;
    draw_row(screen, y, match.paused() ? "paused" : "in phase", whole(state["phase_time"]) + " s",
             grey);
    draw_row(screen, y, "intensity", whole(state["intensity"]), white);
    draw_graph(screen, {left, y + 4}, state["phases"]);
    y += 140;
    draw_population(screen, y, state, match.alive());
    draw_rules(screen, y, state, "intensity");
    draw_rules(screen, y, state, "behaviour");
    screen.text({left, canvas::height - 30}, "green cells: where an enemy may appear now", green,
                1);
    screen.text({left, canvas::height - 18}, "director console --connect " + std::to_string(port),
                grey, 1);
}

void overlay::draw_error(canvas &screen, director::match &match) {
    const director::value error = match.query("state")["errors"][0];
    if (error.is_nil())
        return;
    const std::string words = std::string(error["file"].as_string()) + ":" + whole(error["line"]) +
                              ": " + std::string(error["message"].as_string());
    constexpr size_t columns = 100;
    screen.box({0, 70}, {canvas::width, 56}, {110, 20, 28, 235});
    for (size_t row = 0; row < 2 && row * columns < words.size(); row++)
        screen.text({margin, 80.0 + 22 * row}, words.substr(row * columns, columns), white);
}
