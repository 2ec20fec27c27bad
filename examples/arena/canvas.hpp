// Shapes and text, in pixels, on a window or an image in memory.
#pragma once

#include "vector.hpp"

#define SDL_MAIN_HANDLED
#include <SDL.h>

#include <string>
#include <string_view>
#include <vector>

struct colour {
    Uint8 red, green, blue, alpha = 255;

    // `opacity` is held to 0 to 1.
    colour faded(double opacity) const;
    colour mixed(colour other, double share) const;
};

constexpr colour black = {0, 0, 0}, white = {235, 240, 245}, grey = {140, 152, 170};
constexpr colour red = {240, 84, 84}, amber = {255, 190, 70}, green = {96, 220, 140};
constexpr colour blue = {96, 176, 255}, violet = {200, 130, 255};

class canvas {
public:
    static constexpr int width = 1280, height = 720;
    static constexpr int letter_width = 6; // at size 1, with the gap after it

    // On failure it is false, and SDL_GetError says why.
    explicit canvas(bool windowed);
    ~canvas();
    canvas(const canvas &) = delete;
    canvas &operator=(const canvas &) = delete;
    explicit operator bool() const { return renderer_ != nullptr; }

    void clear(colour fill);
    void present();
    bool save_bmp(const std::string &path);
    vector mouse() const;

    void box(vector corner, vector size, colour fill);
    void line(vector from, vector to, double thickness, colour fill);
    // A shape that is all in view of its centre, shaded from there to each point of its rim.
    void fan(vector centre, colour inner, const std::vector<std::pair<vector, colour>> &rim);
    void polygon(vector centre, double radius, int sides, double angle, colour fill);
    void disc(vector centre, double radius, colour fill) { polygon(centre, radius, 24, 0, fill); }
    void glow(vector centre, double radius, colour fill);
    void arc(vector centre, double radius, double thickness, colour fill, double from = 0,
             double turn = tau);
    // Capitals, digits and punctuation, 7 * size pixels high.
    void text(vector corner, std::string_view words, colour fill, int size = 2);
    void centred_text(vector top, std::string_view words, colour fill, int size = 2);

private:
    SDL_Window *window_ = nullptr;
    SDL_Surface *image_ = nullptr;
    SDL_Renderer *renderer_ = nullptr;
};
