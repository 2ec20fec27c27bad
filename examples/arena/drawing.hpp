// The three layers of the picture: the scene, the player's display and the director's overlay.
#pragma once

#include "canvas.hpp"
#include "game.hpp"

#include <director/director.hpp>

#include <deque>

struct camera {
    vector target;     // cells
    vector centre;     // pixels: where the target is drawn
    double scale = 36; // pixels a cell
    double light = 10; // cells: how far the player sees
    bool sees_all = false;

    vector pixel(vector point) const { return centre + (point - target) * scale; }
    vector point(vector at) const { return target + (at - centre) * (1 / scale); }
};

void draw_scene(canvas &screen, const camera &view, const game &world);
void draw_display(canvas &screen, const camera &view, const game &world);

class overlay {
public:
    static constexpr int panel_width = 380;

    // Call it every frame, so that the graph has a past when it is opened.
    void sample(const director::match &match);
    void draw(canvas &screen, const camera &view, director::match &match, int port) const;
    // The first error in the rules, which is shown even while the overlay is closed.
    static void draw_error(canvas &screen, director::match &match);

private:
    struct moment {
        double time, intensity;
        size_t population;
        std::string phase;
    };
    void draw_graph(canvas &screen, vector corner, director::value phases) const;

    std::deque<moment> history_;
};
